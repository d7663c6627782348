//! Writes the graph of a type as columns of a header: its own, and a rule for each type that
//! recurses or that is too large to repeat.

use std::collections::HashMap;

use super::graph::{Child, Graph, Node, ROOT};
use super::names;
use crate::sample::header::{MAX_DEPTH, Remark};
use crate::sample::kinds;
use crate::step::Request;
use crate::text::json::is_json;

/// A generator this long is written once, as a rule, if it is needed twice.
const MAX_REPEATED_BYTES: usize = 200;
/// A generator this deep becomes a rule, which leaves room for the format of a date inside it.
const MAX_INLINE_DEPTH: usize = MAX_DEPTH - 7;

pub(super) struct Printed {
    /// Each column has its name and its generator. The first is the type's own.
    pub columns: Vec<(String, String)>,
}

pub(super) fn print(
    graph: &Graph,
    column: &str,
    is_row: bool,
    nested_length: Option<usize>,
) -> Result<Printed, Remark> {
    let mut printer = Printer {
        graph,
        length: nested_length.map(|max| format!("len=0..={max}")),
        columns: vec![(column.to_owned(), String::new())],
        known: HashMap::new(),
        open: Vec::new(),
    };
    let root = graph.unwrapped(ROOT);
    let own = if is_row {
        printer.rows(root)?
    } else {
        if is_word(column)
            && kinds::named(column).is_none()
            && !column.starts_with(|c: char| c.is_ascii_digit())
        {
            printer.known.insert(ROOT, Text { text: column.to_owned(), depth: 0 });
        }
        let Text { text, .. } = printer.body(ROOT)?;
        // On its own, a string needs its quotes and an absent value its `null`.
        let is_json = matches!(
            root.request,
            Request::Sequence | Request::Map | Request::Tuple(_) | Request::Struct(_)
        );
        if (is_json && root.generator.is_none()) || text == "json" {
            text
        } else {
            format!("json({text})")
        }
    };
    printer.columns[0].1 = own;
    Ok(Printed { columns: printer.columns })
}

#[derive(Clone)]
struct Text {
    text: String,
    /// Its calls are nested this deep.
    depth: usize,
}

impl Text {
    fn word(text: impl Into<String>) -> Self {
        Self { text: text.into(), depth: 0 }
    }

    fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        let (texts, depths): (Vec<_>, Vec<_>) =
            arguments.into_iter().map(|it| (it.text, it.depth)).unzip();
        let depth = depths.into_iter().max().unwrap_or(0) + 1;
        Self { text: format!("{function}({})", texts.join(", ")), depth }
    }
}

struct Printer<'a> {
    graph: &'a Graph,
    /// If this is set, it is the option that bounds each list and text inside the type.
    length: Option<String>,
    columns: Vec<(String, String)>,
    /// This maps each node that is already printed to its generator, or to the name of its rule.
    known: HashMap<usize, Text>,
    /// These nodes are being written, the outermost first.
    open: Vec<usize>,
}

impl Printer<'_> {
    fn rows(&mut self, row: &Node) -> Result<String, Remark> {
        if row.generator.is_some()
            || row.children.is_empty()
            || !matches!(row.request, Request::Struct(_) | Request::Tuple(_))
        {
            let cause = format!(
                "`{}` has no fields that could be the columns of a table",
                row.short_name()
            );
            return Err(Remark::new(
                cause,
                "state them in the header, as in `rows(sku: text, qty: 1..=9)`",
            ));
        }
        let cell = |(index, child): (usize, &Child)| {
            let name =
                if child.name.is_empty() { index.to_string() } else { child.name.to_owned() };
            self.labelled(&name, child.node)
        };
        let cells: Vec<_> = row.children.iter().enumerate().map(cell).collect::<Result<_, _>>()?;
        Ok(Text::call("rows", cells).text)
    }

    /// Returns what stands for a node inside another: its generator, or the name of its rule.
    fn mention(&mut self, index: usize) -> Result<Text, Remark> {
        if let Some(known) = self.known.get(&index) {
            return Ok(known.clone());
        }
        let node = &self.graph.nodes[index];
        // A cycle is broken at a named type, if it has one.
        let is_named = matches!(
            node.request,
            Request::Struct(_) | Request::Enum(_) | Request::Newtype | Request::Tuple(_)
        );
        if self.open.contains(&index)
            || (is_named && node.type_name.is_some() && self.recurses(index))
        {
            let rule = self.add_rule(index);
            self.columns[rule].1 = self.body(index)?.text;
        } else {
            let body = self.body(index)?;
            let uses =
                self.graph.nodes.iter().flat_map(|it| &it.children).filter(|it| it.node == index);
            // It may have become a rule while its own parts were written.
            if let Some(rule) = self.known.get(&index) {
                return Ok(rule.clone());
            }
            if body.depth >= MAX_INLINE_DEPTH
                || (uses.count() > 1 && body.text.len() > MAX_REPEATED_BYTES)
            {
                let rule = self.add_rule(index);
                self.columns[rule].1 = body.text;
            } else {
                self.known.insert(index, body);
            }
        }
        Ok(self.known[&index].clone())
    }

    /// Says whether a node leads back to itself, other than through a rule.
    fn recurses(&self, index: usize) -> bool {
        let mut is_reached = vec![false; self.graph.nodes.len()];
        let mut pending = vec![index];
        while let Some(next) = pending.pop() {
            for &Child { node, .. } in &self.graph.nodes[next].children {
                if !self.known.contains_key(&node)
                    && !std::mem::replace(&mut is_reached[node], true)
                {
                    pending.push(node);
                }
            }
        }
        is_reached[index]
    }

    /// Adds a column for a node, named after its type, and returns the index of that.
    fn add_rule(&mut self, index: usize) -> usize {
        let mut name = self.graph.nodes[index].short_name();
        name.retain(|c| c.is_alphanumeric() || c == '_');
        let is_taken = |name: &str| {
            kinds::named(name).is_some()
                || self.columns.iter().any(|(known, _)| known == name)
                || self.graph.generators.by_name().any(|(known, _)| known == name)
        };
        while !name.starts_with(char::is_alphabetic) || is_taken(&name) {
            name.insert_str(0, "Of");
        }
        self.known.insert(index, Text::word(&name));
        self.columns.push((name, String::new()));
        self.columns.len() - 1
    }

    fn body(&mut self, index: usize) -> Result<Text, Remark> {
        let node = &self.graph.nodes[index];
        let length = self.length.clone().filter(|_| index != ROOT).map(Text::word);
        if let Some(generator) = &node.generator {
            let is_bounded = matches!(&**generator, "text" | "bytes") && length.is_some();
            return Ok(if is_bounded {
                Text::call(generator, length)
            } else {
                Text::word(generator)
            });
        }
        self.open.push(index);
        let parts = node.children.iter().map(|child| match node.request {
            Request::Struct(_) => self.labelled(child.name, child.node),
            Request::Enum(_) => self.variant(child),
            _ => self.mention(child.node),
        });
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        self.open.pop();
        let is_set = node.type_name.is_some_and(names::is_a_set);
        Ok(match node.request {
            Request::Optional => Text::call("optional", parts),
            Request::Sequence if parts[0].text == "u8" && !is_set && length.is_none() => {
                Text::word("bytes")
            }
            Request::Sequence => {
                let unique = is_set.then(|| Text::word("unique=true"));
                Text::call("list", parts.into_iter().chain(length).chain(unique))
            }
            Request::Tuple(_) => Text::call("tuple", parts),
            Request::Map => Text::call("map", parts.into_iter().chain(length)),
            Request::Struct(_) => Text::call("object", parts),
            Request::Enum(names) if self.are_plain_words(node) => {
                Text::call("one_of", names.iter().map(|name| Text::word(*name)))
            }
            Request::Enum(_) => Text::call("either", parts),
            _ => parts.swap_remove(0),
        })
    }

    fn holds_nothing(&self, variant: &Child) -> bool {
        self.graph.nodes[variant.node].request == Request::NoContent
    }

    fn are_plain_words(&self, of_enum: &Node) -> bool {
        of_enum
            .children
            .iter()
            .all(|it| self.holds_nothing(it) && is_word(it.name) && !is_json(it.name))
    }

    fn variant(&mut self, variant: &Child) -> Result<Text, Remark> {
        if self.holds_nothing(variant) {
            return Ok(Text::word(self.quoted(variant.name, variant.node)?));
        }
        Ok(Text::call("object", [self.labelled(variant.name, variant.node)?]))
    }

    fn labelled(&mut self, name: &str, node: usize) -> Result<Text, Remark> {
        let label = if is_word(name) { name.to_owned() } else { self.quoted(name, node)? };
        let Text { text, depth } = self.mention(node)?;
        Ok(Text { text: format!("{label}: {text}"), depth })
    }

    fn quoted(&self, name: &str, node: usize) -> Result<String, Remark> {
        let quote = ['"', '\''].into_iter().find(|quote| !name.contains(*quote));
        let unspellable =
            || self.graph.nodes[node].unlearnable("has a name with both kinds of quote");
        Ok(format!("{0}{name}{0}", quote.ok_or_else(unspellable)?))
    }
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}
