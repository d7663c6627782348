//! A document as Cucumber's abstract syntax tree, the `gherkinDocument` of Cucumber Messages.
//!
//! Cucumber numbers a node after its children, so the order in which nodes are built matters.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::dialect::Keyword;
use super::document::{Document, Examples, Heading, Row, Scenario, Step, Tag};
use super::step_argument::cell_columns;

#[derive(Serialize)]
pub(crate) struct Ast<'a> {
    uri: &'a str,
    comments: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    feature: Option<SectionNode<'a>>,
    #[serde(skip)]
    pub ids: NodeIds,
}

/// The ids of a tree's nodes, by which pickles refer to them.
#[derive(Default)]
pub(crate) struct NodeIds {
    /// The index is the line. Every node but a tag has its line to itself.
    of_lines: Vec<Option<String>>,
    /// The keys are lines and columns.
    of_tags: BTreeMap<(usize, usize), String>,
}

/// A feature, rule, background, scenario or Examples block. Each has some of the optional fields.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct SectionNode<'a> {
    location: NodeLocation,
    keyword: &'a str,
    name: &'a str,
    description: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    children: Option<Vec<ChildNode<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<StepNode<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    examples: Option<Vec<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table_header: Option<RowNode<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table_body: Option<Vec<RowNode<'a>>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum ChildNode<'a> {
    Rule(SectionNode<'a>),
    Background(SectionNode<'a>),
    Scenario(SectionNode<'a>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StepNode<'a> {
    location: NodeLocation,
    keyword: &'a str,
    keyword_type: &'static str,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    data_table: Option<TableNode<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doc_string: Option<Value>,
    id: String,
}

#[derive(Serialize)]
struct TableNode<'a> {
    location: NodeLocation,
    rows: Vec<RowNode<'a>>,
}

#[derive(Serialize)]
struct RowNode<'a> {
    location: NodeLocation,
    cells: Vec<CellNode<'a>>,
    id: String,
}

#[derive(Serialize)]
struct CellNode<'a> {
    location: NodeLocation,
    value: &'a str,
}

#[derive(Default, Serialize)]
struct NodeLocation {
    line: usize,
    column: usize,
}

impl<'a> Ast<'a> {
    /// A node's id is `id_prefix` and its number.
    pub fn of(document: &'a Document, uri: &'a str, id_prefix: &str) -> Self {
        let comment = |&line: &usize| json!({ "location": { "line": line, "column": 1 }, "text": document.source.line(line) });
        let mut builder = AstBuilder { document, id_prefix, nodes: 0, ids: NodeIds::default() };
        let feature = (document.feature.line > 0).then(|| builder.feature());
        let comments = document.comments.iter().map(comment).collect();
        Self { uri, comments, feature, ids: builder.ids }
    }
}

impl NodeIds {
    /// Returns the id of the rule, background, scenario, Examples block, step or row on `line`.
    pub fn at_line(&self, line: usize) -> Option<&str> {
        self.of_lines.get(line)?.as_deref()
    }

    pub fn of_tag(&self, tag: &Tag) -> Option<&str> {
        self.of_tags.get(&(tag.line, tag.column)).map(String::as_str)
    }
}

struct AstBuilder<'a, 'prefix> {
    document: &'a Document,
    id_prefix: &'prefix str,
    nodes: usize,
    ids: NodeIds,
}

impl<'a> AstBuilder<'a, '_> {
    fn feature(&mut self) -> SectionNode<'a> {
        let document = self.document;
        let mut children = Vec::new();
        children.extend(self.background(&document.background_heading, &document.background));
        let mut scenarios = document.scenarios.iter().peekable();
        while let Some(scenario) = scenarios.next_if(|scenario| scenario.rule.is_none()) {
            children.push(self.scenario(scenario));
        }
        for (index, rule) in document.rules.iter().enumerate() {
            let mut of_rule = Vec::new();
            of_rule.extend(self.background(&rule.background_heading, &rule.background));
            while let Some(scenario) = scenarios.next_if(|scenario| scenario.rule == Some(index)) {
                of_rule.push(self.scenario(scenario));
            }
            let node = SectionNode { children: Some(of_rule), ..self.tagged(&rule.heading) };
            children.push(ChildNode::Rule(node));
        }
        SectionNode {
            tags: Some(self.tags(&document.feature)),
            language: Some(document.dialect.code),
            children: Some(children),
            ..self.heading(&document.feature)
        }
    }

    fn background(
        &mut self,
        heading: &'a Option<Heading>,
        steps: &'a [Step],
    ) -> Option<ChildNode<'a>> {
        let heading = heading.as_ref()?;
        let steps = Some(steps.iter().map(|step| self.step(step)).collect());
        let id = Some(self.id_at(heading.line));
        Some(ChildNode::Background(SectionNode { steps, id, ..self.heading(heading) }))
    }

    fn scenario(&mut self, scenario: &'a Scenario) -> ChildNode<'a> {
        let steps = Some(scenario.steps.iter().map(|step| self.step(step)).collect());
        let examples = Some(scenario.examples.iter().map(|block| self.examples(block)).collect());
        ChildNode::Scenario(SectionNode { steps, examples, ..self.tagged(&scenario.heading) })
    }

    fn examples(&mut self, examples: &'a Examples) -> SectionNode<'a> {
        let mut rows = examples.table.iter().map(|row| self.row(row));
        let table_header = rows.next();
        let table_body = Some(rows.collect());
        SectionNode { table_header, table_body, ..self.tagged(&examples.heading) }
    }

    fn step(&mut self, step: &'a Step) -> StepNode<'a> {
        let keyword_type = match step.keyword {
            Keyword::Given => "Context",
            Keyword::When => "Action",
            Keyword::Then => "Outcome",
            Keyword::And => "Conjunction",
            Keyword::Any => "Unknown",
        };
        let data_table = step.table.first().map(|first| TableNode {
            location: self.location(first.line),
            rows: step.table.iter().map(|row| self.row(row)).collect(),
        });
        let doc_string = step.doc.as_ref().map(|doc| {
            let location = self.location(doc.line);
            let mut node =
                json!({ "location": location, "content": doc.content, "delimiter": doc.delimiter });
            if let Some(media_type) = &doc.media_type {
                node["mediaType"] = media_type.as_str().into();
            }
            node
        });
        StepNode {
            location: self.location(step.line),
            keyword: step.spelling,
            keyword_type,
            text: &step.text,
            data_table,
            doc_string,
            id: self.id_at(step.line),
        }
    }

    fn row(&mut self, row: &'a Row) -> RowNode<'a> {
        let line = row.line;
        let columns = cell_columns(self.document.source.line(line));
        let cell = |(value, column): (&'a String, usize)| CellNode {
            location: NodeLocation { line, column },
            value,
        };
        let cells = row.cells.iter().zip(columns).map(cell).collect();
        RowNode { location: self.location(line), cells, id: self.id_at(line) }
    }

    fn tagged(&mut self, heading: &'a Heading) -> SectionNode<'a> {
        let tags = Some(self.tags(heading));
        SectionNode { tags, id: Some(self.id_at(heading.line)), ..self.heading(heading) }
    }

    fn heading(&self, heading: &'a Heading) -> SectionNode<'a> {
        SectionNode {
            location: self.location(heading.line),
            keyword: heading.keyword,
            name: &heading.title,
            description: &heading.description,
            ..SectionNode::default()
        }
    }

    fn tags(&mut self, heading: &Heading) -> Vec<Value> {
        let node = |Tag { text, line, column }: &Tag| {
            let id = self.next_id();
            self.ids.of_tags.insert((*line, *column), id.clone());
            json!({ "location": { "line": line, "column": column }, "name": text, "id": id })
        };
        heading.tags.iter().map(node).collect()
    }

    fn location(&self, line: usize) -> NodeLocation {
        NodeLocation { line, column: self.document.source.column(line) }
    }

    fn id_at(&mut self, line: usize) -> String {
        let id = self.next_id();
        let of_lines = &mut self.ids.of_lines;
        of_lines.resize(of_lines.len().max(line + 1), None);
        of_lines[line] = Some(id.clone());
        id
    }

    fn next_id(&mut self) -> String {
        let id = format!("{}{}", self.id_prefix, self.nodes);
        self.nodes += 1;
        id
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::{Value, json};

    use super::*;
    use crate::testing::{document_of, files_in, official};

    fn ast(document: &Document, uri: &str) -> (Value, NodeIds) {
        let ast = Ast::of(document, uri, "");
        (serde_json::to_value(&ast).unwrap(), ast.ids)
    }

    #[test]
    #[ignore = "needs the Cucumber project's test data in ../shared"]
    fn the_official_good_files_give_the_official_trees() {
        let files = files_in(&official("gherkin/good"), "feature");
        assert_eq!(files.len(), 50);
        for file in files {
            let wanted = fs::read_to_string(file.with_extension("feature.ast.ndjson")).unwrap();
            let wanted = &wanted.parse::<Value>().unwrap()["gherkinDocument"];
            let document = document_of(&fs::read_to_string(&file).unwrap()).unwrap();
            let found = ast(&document, wanted["uri"].as_str().unwrap()).0;
            assert_eq!(found.to_string(), wanted.to_string(), "{}", file.display());
        }
    }

    #[test]
    fn nodes_have_their_places_descriptions_and_ids() {
        let text =
            "@é @b\nFeature: f\n  One\n  # c\n\n  two\n\n Scenario: s\n  * x\n  | é\\| |  y |";
        let document = document_of(text).unwrap();
        let (tree, ids) = ast(&document, "x");
        let feature = &tree["feature"];
        assert_eq!(feature["description"], "  One\n\n  two");
        assert_eq!(tree["comments"][0]["text"], "  # c");
        assert_eq!(feature["tags"][1]["location"], json!({ "line": 1, "column": 4 }));
        let row = &feature["children"][0]["scenario"]["steps"][0]["dataTable"]["rows"][0];
        assert_eq!(row["cells"][1]["location"], json!({ "line": 10, "column": 12 }));
        assert_eq!([10, 9, 8].map(|line| ids.at_line(line)), ["0", "1", "2"].map(Some));
        assert_eq!(ids.of_tag(&document.feature.tags[1]), Some("4"));
    }
}
