//! Represents a type as a graph, with a node for each type inside it. Recursive types form cycles.

use crate::sample::generator::Generators;
use crate::sample::header::Remark;
use crate::sample::strategies::guarded;
use crate::step::{Answer, Hop, Reflection, Request, short_type_name};
use crate::text::{json, shorten};

/// This is the index of the type itself.
pub(super) const ROOT: usize = 0;

pub(super) struct Graph {
    pub reflection: Reflection,
    pub nodes: Vec<Node>,
    /// These are the user's generators that the nodes name.
    pub generators: Generators,
}

pub(super) struct Node {
    /// These hops lead to the first place at which the type was met.
    pub path: Vec<Hop>,
    /// This is that place as a person would write it, such as `Order.lines[].sku`.
    pub place: String,
    /// This is the full name of the type. The payload of a struct or tuple variant has none.
    pub type_name: Option<&'static str>,
    pub visited: &'static str,
    pub request: Request,
    /// These are its fields, items or variants, as far as they are explored.
    pub children: Vec<Child>,
    /// If this is set, it generates the node's values, and the node has no children to explore.
    pub generator: Option<String>,
    /// This is JSON that the type accepts.
    pub example: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    /// A field or a variant has a name.
    pub name: &'static str,
    pub node: usize,
}

impl Graph {
    /// Probes the type. A panic in its code counts as a refusal.
    pub fn probe(&self, path: &[Hop], json: Option<&str>) -> Answer {
        guarded(|| Ok(self.reflection.probe(path, json))).unwrap_or_else(Answer::Refuses)
    }

    /// Returns the error with which `node` refuses `json`, if it does.
    pub fn refusal(&self, node: usize, json: &str) -> Option<String> {
        match self.probe(&self.nodes[node].path, Some(json)) {
            Answer::Refuses(error) => Some(error),
            _ => None,
        }
    }

    /// Looks through newtypes, which JSON does not show.
    pub fn unwrapped(&self, node: usize) -> &Node {
        let mut node = &self.nodes[node];
        while let (Request::Newtype, None, [inner]) =
            (node.request, &node.generator, &node.children[..])
        {
            node = &self.nodes[inner.node];
        }
        node
    }

    /// Converts a table's row, which is always drawn as an object, to an array if the type is a
    /// tuple.
    pub fn as_its_json(&self, is_row: bool, json: String) -> String {
        let is_tuple = is_row && matches!(self.unwrapped(ROOT).request, Request::Tuple(_));
        let Some(cells) = json::entries(&json).filter(|_| is_tuple) else { return json };
        format!("[{}]", cells.iter().map(|(_, cell)| *cell).collect::<Vec<_>>().join(","))
    }

    /// Fails if `node` refuses `json`, and blames the innermost part that does.
    pub fn check(&self, node: usize, json: &str) -> Result<(), Remark> {
        let Some(error) = self.refusal(node, json) else { return Ok(()) };
        for (child, part) in self.nodes[node].parts_of(json) {
            self.check(child, part)?;
        }
        Err(self.blame(node, json, &error))
    }

    /// Returns the error for a `node` that refuses `json`, though each of its parts takes its own.
    pub fn blame(&self, node: usize, json: &str, error: &str) -> Remark {
        let node = &self.nodes[node];
        let parts: Vec<_> = node.children.iter().map(|it| self.nodes[it.node].request).collect();
        let (json, error) = (shorten(json, 60), shorten(error, 120));
        node.unlearnable(&match (node.request, &parts[..]) {
            (Request::Any, _) => "does not tell what it reads; is it an untagged or an \
                                  internally tagged enum?"
                .into(),
            (Request::Struct(_), [Request::Enum(_), Request::Any]) => {
                "does not tell what its variants hold; is it an adjacently tagged enum?".into()
            }
            _ => format!("validates what it reads: it refuses `{json}` ({error})"),
        })
    }
}

impl Node {
    /// Cuts `json` into what each child reads.
    fn parts_of<'j>(&self, json: &'j str) -> Vec<(usize, &'j str)> {
        let nodes = self.children.iter().map(|child| child.node);
        let entries = json::entries(json).unwrap_or_default().into_iter();
        let items = json::items(json).unwrap_or_default();
        let named = |(key, value): (String, _)| {
            Some((self.children.iter().find(|child| child.name == key)?.node, value))
        };
        match self.request {
            _ if self.generator.is_some() => Vec::new(),
            Request::Optional if json == "null" => Vec::new(),
            Request::Optional | Request::Newtype => nodes.zip([json]).collect(),
            Request::Sequence | Request::Tuple(_) => nodes.cycle().zip(items).collect(),
            Request::Map => nodes.skip(1).cycle().zip(entries.map(|(_, value)| value)).collect(),
            _ => entries.filter_map(named).collect(),
        }
    }

    pub fn short_name(&self) -> String {
        short_type_name(self.type_name.unwrap_or(self.visited))
    }

    /// Returns the error for a type that cannot be learned. `why` follows its name.
    pub fn unlearnable(&self, why: &str) -> Remark {
        let (place, name) = (&self.place, self.short_name());
        let subject = match self.path.is_empty() {
            true => format!("`{name}`"),
            false => format!("`{name}`, at `{place}`,"),
        };
        let help = format!(
            "give `{name}` a generator, as in `.generator(|| strategy.prop_map(Json))`, or state \
             the column's in the header, as with `object(...)` and `either(...)`"
        );
        Remark::new(format!("{subject} {why}"), help)
    }
}
