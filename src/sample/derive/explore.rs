//! Learns the structure of a type by calling its `Deserialize` with a probe for one path at a time.
//!
//! A field or a variant can be reached directly. An item of a tuple can be reached only after
//! values for the items before it, and a map's value only after a key. So each node gets an
//! *example* value as soon as its children allow, and exploration repeats until nothing is added.

use super::formats::{self, Format};
use super::graph::{Child, Graph, Node};
use super::names::{self, OfUser};
use crate::sample::generator::{GeneratorKey, Generators};
use crate::sample::header::Remark;
use crate::sample::strategies::Strategies;
use crate::step::{Answer, Hop, Reflection, Request, short_type_name};
use crate::text::json::is_json;

/// A user's generator is tried on this many seeds.
const SAMPLES_OF_A_GENERATOR: u64 = 10;
/// A list that accepts this many items is assumed to have no length limit.
const ITEMS_OF_A_LONG_LIST: usize = 101;

pub(super) fn explore(reflection: Reflection, users: &Generators) -> Result<Graph, Remark> {
    let graph = Graph { reflection, nodes: Vec::new(), generators: Generators::default() };
    let mut explorer = Explorer { graph, users };
    let no_answer = || Remark { cause: "its `Deserialize` reads nothing".into(), help: None };
    explorer.node_at(Vec::new(), None, None)?.ok_or_else(no_answer)?;
    while explorer.round()? {}
    let graph = explorer.graph;
    if let Some(endless) = graph.nodes.iter().rfind(|node| node.example.is_none()) {
        return Err(endless.unlearnable("has no value that comes to an end"));
    }
    for (index, node) in graph.nodes.iter().enumerate() {
        if let (Request::Sequence, [item]) = (node.request, &node.children[..]) {
            let item = graph.nodes[item.node].example.as_deref().unwrap_or_default();
            graph.check(index, &format!("[{}]", [item; ITEMS_OF_A_LONG_LIST].join(",")))?;
        }
    }
    Ok(graph)
}

struct Explorer<'a> {
    graph: Graph,
    users: &'a Generators,
}

impl Explorer<'_> {
    /// Adds each child and each example that can be had, and says whether there were any.
    fn round(&mut self) -> Result<bool, Remark> {
        let mut has_grown = false;
        let mut index = 0;
        while index < self.graph.nodes.len() {
            while self.add_child(index)? {
                has_grown = true;
            }
            has_grown |= self.graph.nodes[index].example.is_none() && self.add_example(index)?;
            index += 1;
        }
        Ok(has_grown)
    }

    fn example_of(&self, child: &Child) -> Option<String> {
        self.graph.nodes[child.node].example.clone()
    }

    /// Explores the next child of a node, and says whether there was one within reach.
    fn add_child(&mut self, index: usize) -> Result<bool, Remark> {
        let node = &self.graph.nodes[index];
        let count = node.children.len();
        let examples =
            || node.children.iter().map(|it| self.example_of(it)).collect::<Option<Vec<_>>>();
        let first_item = Hop::Item { after: Vec::new() };
        let next = match node.request {
            _ if node.generator.is_some() => None,
            Request::Optional if count == 0 => Some((vec![Hop::Inner], "", String::new())),
            // Offering a sequence to a newtype reveals the type that it wraps.
            Request::Newtype if count == 0 => Some((vec![first_item, Hop::Inner], "", ".0".into())),
            Request::Sequence if count == 0 => Some((vec![first_item], "", "[]".into())),
            Request::Tuple(len) if count < len => {
                examples().map(|after| (vec![Hop::Item { after }], "", format!(".{count}")))
            }
            Request::Map if count == 0 => Some((vec![Hop::Key], "", ".keys()".into())),
            Request::Map if count == 1 => {
                examples().map(|key| (vec![Hop::Value { key: key.concat() }], "", "[]".into()))
            }
            Request::Struct(fields) if node.example.is_none() => {
                fields.get(count).map(|name| (vec![Hop::Field(name)], *name, format!(".{name}")))
            }
            Request::Enum(variants) => variants
                .get(count)
                .map(|name| (vec![Hop::Variant(name)], *name, format!("::{name}"))),
            _ => None,
        };
        let Some((hops, name, suffix)) = next else { return Ok(false) };
        let (path, place) = (node.path.clone(), format!("{}{suffix}", node.place));
        let inner_name = node.type_name.and_then(names::argument_of::<Option<()>>);
        for hop in hops {
            let inner_name = inner_name.filter(|_| matches!(hop, Hop::Inner));
            let path = [&path[..], &[hop]].concat();
            let Some(child) = self.node_at(path, Some(place.clone()), inner_name)? else {
                continue;
            };
            if self.graph.nodes[child].request == Request::Identifier {
                let why = "has a `#[serde(flatten)]` field, and so does not tell its fields";
                return Err(self.graph.nodes[index].unlearnable(why));
            }
            self.graph.nodes[index].children.push(Child { name, node: child });
            return Ok(true);
        }
        Err(self.graph.nodes[index].unlearnable("does not tell what it holds"))
    }

    /// Returns the node of the type at the end of `path`, which is added if it is new.
    fn node_at(
        &mut self,
        path: Vec<Hop>,
        place: Option<String>,
        known_name: Option<&'static str>,
    ) -> Result<Option<usize>, Remark> {
        let Answer::Asks { request, declared, visited } = self.graph.probe(&path, None) else {
            return Ok(None);
        };
        let type_name = declared.or(known_name).map(names::without_pointers);
        let is_same = |node: &Node| {
            node.type_name == type_name && node.visited == visited && node.request == request
        };
        // Two fields with `deserialize_with` look alike, so only what can recurse is shared.
        let is_shared = type_name.is_some() && formats::leaf(request).is_none();
        if let Some(known) = self.graph.nodes.iter().position(is_same).filter(|_| is_shared) {
            return Ok(Some(known));
        }
        let place = place.unwrap_or_else(|| short_type_name(type_name.unwrap_or(visited)));
        let (children, generator, example) = Default::default();
        let index = self.graph.nodes.len();
        self.graph.nodes.push(Node {
            path,
            place,
            type_name,
            visited,
            request,
            children,
            generator,
            example,
        });
        if let Some(users) = type_name.and_then(|it| names::generator_of(it, self.users)) {
            self.adopt_generator(index, users)?;
        } else if let Some(format) = type_name.and_then(formats::of_the_standard_library) {
            self.adopt(index, &format);
        } else if let Some(format) = formats::leaf(request) {
            self.adopt_if_taken(index, &format)?;
        }
        Ok(Some(index))
    }

    fn adopt(&mut self, index: usize, format: &Format) {
        let node = &mut self.graph.nodes[index];
        node.generator = Some(format.generator.to_owned());
        node.example = format.taken.first().map(|json| (*json).to_owned());
        node.children.clear();
    }

    /// Gives a node the `plain` format if it accepts that, or else a known format that it accepts.
    fn adopt_if_taken(&mut self, index: usize, plain: &Format) -> Result<(), Remark> {
        let refused = |json: &&'static str| Some((*json, self.graph.refusal(index, json)?));
        match plain.taken.iter().find_map(refused) {
            None => self.adopt(index, plain),
            Some((json, error)) => self.adopt_a_known_format(index, json, &error)?,
        }
        Ok(())
    }

    fn known_format(&self, index: usize) -> Option<&'static Format> {
        let takes = |json: &&str| self.graph.refusal(index, json).is_none();
        formats::KNOWN.iter().find(|it| it.taken.iter().all(takes) && !it.refused.iter().any(takes))
    }

    /// Finds out whether a node that has refused `json` is a date, a decimal or the like.
    fn adopt_a_known_format(
        &mut self,
        index: usize,
        json: &str,
        error: &str,
    ) -> Result<(), Remark> {
        let format =
            self.known_format(index).ok_or_else(|| self.graph.blame(index, json, error))?;
        self.adopt(index, format);
        Ok(())
    }

    /// Gives a node the user's generator, in quotes if that is how the type reads it.
    fn adopt_generator(&mut self, index: usize, users: OfUser) -> Result<(), Remark> {
        let OfUser { name, generator, gives_json } = users;
        let mut strategies = Strategies::default();
        let texts =
            (0..SAMPLES_OF_A_GENERATOR).map(|seed| Ok(strategies.draw(generator, seed, 10)?.text));
        let texts = texts.collect::<Result<Vec<_>, String>>().map_err(|cause| Remark {
            cause: format!("the generator of `{name}` failed: {cause}"),
            help: None,
        })?;
        let name = names::unique(&name, generator, &self.graph.generators);
        self.graph.generators.insert(GeneratorKey::Name(name.clone()), generator.clone());
        let quoted = |text: &String| serde_json::Value::from(&**text).to_string();
        let natural = |text: &String| {
            if generator.gives_strings || !is_json(text) { quoted(text) } else { text.clone() }
        };
        // The text of a `Display` may look like a number, and still be read from a string.
        let spellings: [(String, Vec<_>); 2] = [
            (name.clone(), texts.iter().map(natural).collect()),
            (format!("concat({name})"), texts.iter().map(quoted).collect()),
        ];
        let refusal = |all: &[String]| {
            all.iter().find_map(|it| Some((it.clone(), self.graph.refusal(index, it)?)))
        };
        let is_text = !gives_json && !generator.gives_strings;
        let mut fitting = spellings.iter().filter(|(_, all)| refusal(all).is_none());
        let Some((generator, examples)) =
            (if is_text { fitting.next_back() } else { fitting.next() })
        else {
            let (json, error) = refusal(&spellings[0].1).unwrap_or_default();
            let why = format!("has a generator that gives `{json}`, which it refuses ({error})");
            return Err(self.graph.nodes[index].unlearnable(&why));
        };
        let node = &mut self.graph.nodes[index];
        node.generator = Some(generator.clone());
        node.example = examples.first().cloned();
        Ok(())
    }

    /// Gives a node an example if its children have theirs, and says whether it did.
    fn add_example(&mut self, index: usize) -> Result<bool, Remark> {
        let node = &self.graph.nodes[index];
        let examples = node.children.iter().map(|child| self.example_of(child));
        let all = examples.collect::<Option<Vec<_>>>();
        let entry =
            |child: &Child| Some(format!("{}:{}", quoted(child.name), self.example_of(child)?));
        let example = match (node.request, all) {
            (Request::Optional | Request::NoContent, _) => Some("null".into()),
            (Request::Sequence, _) => Some("[]".into()),
            (Request::Map, _) => Some("{}".into()),
            (Request::Newtype, Some(inner)) => Some(inner.concat()),
            (Request::Tuple(len), Some(all)) if all.len() == len => {
                Some(format!("[{}]", all.join(",")))
            }
            (Request::Struct(_), Some(_)) => {
                let fields = self.without_aliases(node);
                let entries: Vec<_> = fields.iter().filter_map(entry).collect();
                self.graph.nodes[index].children = fields;
                Some(format!("{{{}}}", entries.join(",")))
            }
            (Request::Enum(_), _) => {
                node.children.iter().find_map(|child| match self.graph.nodes[child.node].request {
                    Request::NoContent => Some(quoted(child.name)),
                    _ => Some(format!("{{{}}}", entry(child)?)),
                })
            }
            _ => None,
        };
        let Some(example) = example else { return Ok(false) };
        // A time that is stored as a tuple accepts all zeros but rejects most other values.
        let is_tuple = matches!(self.graph.nodes[index].request, Request::Tuple(_));
        match (
            self.graph.refusal(index, &example),
            is_tuple.then(|| self.known_format(index)).flatten(),
        ) {
            (_, Some(format)) => self.adopt(index, format),
            (None, None) => self.graph.nodes[index].example = Some(example),
            (Some(error), None) => self.adopt_a_known_format(index, &example, &error)?,
        }
        Ok(true)
    }

    /// Removes aliases, which serde lists among the fields. Giving a field twice reveals its real
    /// name in the `duplicate_field` error.
    fn without_aliases(&self, node: &Node) -> Vec<Child> {
        let is_alias = |child: &Child| {
            let twice = Hop::FieldTwice(child.name, self.example_of(child).unwrap_or_default());
            let answer = self.graph.probe(&[&node.path[..], &[twice]].concat(), None);
            matches!(answer, Answer::Duplicate(name) if name != child.name)
        };
        node.children.iter().filter(|child| !is_alias(child)).copied().collect()
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
