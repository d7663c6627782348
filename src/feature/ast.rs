//! A document as Cucumber's abstract syntax tree, the `gherkinDocument` of Cucumber Messages.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::dialect::Keyword;
use super::document::{Document, Examples, Heading, Row, Scenario, Step, Tag};
use super::step_argument::cell_columns;

pub(crate) struct Ast {
    pub json: Value,
    /// By line and column.
    ids: HashMap<(usize, usize), String>,
}

/// The column of a node that has its line to itself, as all but tags do.
const WHOLE_LINE: usize = 0;

impl Ast {
    /// `next_id` is called once for each node, in the order in which Cucumber numbers them.
    pub fn of(document: &Document, uri: &str, next_id: &mut dyn FnMut() -> String) -> Self {
        let comments = document.comments.iter().map(|&line| {
            json!({ "location": { "line": line, "column": 1 }, "text": document.source.line(line) })
        });
        let mut json = json!({ "uri": uri, "comments": comments.collect::<Value>() });
        let mut builder = Builder { document, next_id, ids: HashMap::new() };
        if document.feature.line > 0 {
            json["feature"] = builder.feature();
        }
        Self { json, ids: builder.ids }
    }

    /// The id of the rule, background, scenario, Examples block, step or row on `line`.
    pub fn id_at(&self, line: usize) -> Option<&str> {
        self.ids.get(&(line, WHOLE_LINE)).map(String::as_str)
    }

    pub fn id_of_tag(&self, tag: &Tag) -> Option<&str> {
        self.ids.get(&(tag.line, tag.column)).map(String::as_str)
    }
}

struct Builder<'a> {
    document: &'a Document,
    next_id: &'a mut dyn FnMut() -> String,
    ids: HashMap<(usize, usize), String>,
}

impl Builder<'_> {
    fn feature(&mut self) -> Value {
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
            let mut node = self.tagged_section(&rule.heading);
            node["children"] = of_rule.into();
            children.push(holding("rule", node));
        }
        let mut node = self.heading(&document.feature);
        node["tags"] = self.tags(&document.feature);
        node["language"] = document.dialect.code.into();
        node["children"] = children.into();
        node
    }

    fn background(&mut self, heading: &Option<Heading>, steps: &[Step]) -> Option<Value> {
        let heading = heading.as_ref()?;
        let mut node = self.heading(heading);
        node["steps"] = steps.iter().map(|step| self.step(step)).collect();
        node["id"] = self.id(heading.line, WHOLE_LINE);
        Some(holding("background", node))
    }

    fn scenario(&mut self, scenario: &Scenario) -> Value {
        let steps = scenario.steps.iter().map(|step| self.step(step)).collect();
        let examples = scenario.examples.iter().map(|block| self.examples(block)).collect();
        let mut node = self.tagged_section(&scenario.heading);
        node["steps"] = steps;
        node["examples"] = examples;
        holding("scenario", node)
    }

    fn examples(&mut self, examples: &Examples) -> Value {
        let mut rows = examples.table.iter().map(|row| self.row(row));
        let (header, body) = (rows.next(), rows.collect());
        let mut node = self.tagged_section(&examples.heading);
        if let Some(header) = header {
            node["tableHeader"] = header;
        }
        node["tableBody"] = body;
        node
    }

    fn step(&mut self, step: &Step) -> Value {
        let keyword_type = match step.keyword {
            Keyword::Given => "Context",
            Keyword::When => "Action",
            Keyword::Then => "Outcome",
            Keyword::And => "Conjunction",
            Keyword::Any => "Unknown",
        };
        let mut node = json!({
            "location": self.location(step.line),
            "keyword": step.spelling,
            "keywordType": keyword_type,
            "text": step.text,
        });
        if let Some(first) = step.table.first() {
            node["dataTable"] = holding("location", self.location(first.line));
            node["dataTable"]["rows"] = step.table.iter().map(|row| self.row(row)).collect();
        }
        if let Some(doc) = &step.doc {
            node["docString"] = json!({
                "location": self.location(doc.line),
                "content": doc.content,
                "delimiter": doc.delimiter,
            });
            if let Some(media_type) = &doc.media_type {
                node["docString"]["mediaType"] = media_type.as_str().into();
            }
        }
        node["id"] = self.id(step.line, WHOLE_LINE);
        node
    }

    fn row(&mut self, row: &Row) -> Value {
        let columns = cell_columns(self.document.source.line(row.line));
        let cells = row.cells.iter().zip(columns).map(|(value, column)| {
            json!({ "location": { "line": row.line, "column": column }, "value": value })
        });
        let mut node = holding("cells", cells.collect());
        node["location"] = self.location(row.line);
        node["id"] = self.id(row.line, WHOLE_LINE);
        node
    }

    fn tagged_section(&mut self, heading: &Heading) -> Value {
        let mut node = self.heading(heading);
        node["tags"] = self.tags(heading);
        node["id"] = self.id(heading.line, WHOLE_LINE);
        node
    }

    fn heading(&self, heading: &Heading) -> Value {
        json!({
            "location": self.location(heading.line),
            "keyword": heading.keyword,
            "name": heading.title,
            "description": heading.description,
        })
    }

    fn tags(&mut self, heading: &Heading) -> Value {
        let node = |Tag { text, line, column }: &Tag| {
            let id = self.id(*line, *column);
            json!({ "location": { "line": line, "column": column }, "name": text, "id": id })
        };
        heading.tags.iter().map(node).collect()
    }

    fn location(&self, line: usize) -> Value {
        json!({ "line": line, "column": self.document.source.column(line) })
    }

    fn id(&mut self, line: usize, column: usize) -> Value {
        let id = (self.next_id)();
        self.ids.insert((line, column), id.clone());
        id.into()
    }
}

/// Unlike `json!`, this moves `value` and does not copy it.
fn holding(key: &str, value: Value) -> Value {
    Value::from_iter([(key, value)])
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing::{document_of, files_in, official};

    fn ast(document: &Document, uri: &str) -> Ast {
        let mut ids = 0..;
        Ast::of(document, uri, &mut || ids.next().unwrap().to_string())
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
            let found = ast(&document, wanted["uri"].as_str().unwrap()).json;
            assert_eq!(found.to_string(), wanted.to_string(), "{}", file.display());
        }
    }

    #[test]
    fn nodes_have_their_places_descriptions_and_ids() {
        let text =
            "@é @b\nFeature: f\n  One\n  # c\n\n  two\n\n Scenario: s\n  * x\n  | é\\| |  y |";
        let document = document_of(text).unwrap();
        let ast = ast(&document, "x");
        let feature = &ast.json["feature"];
        assert_eq!(feature["description"], "  One\n\n  two");
        assert_eq!(ast.json["comments"][0]["text"], "  # c");
        assert_eq!(feature["tags"][1]["location"], json!({ "line": 1, "column": 4 }));
        let row = &feature["children"][0]["scenario"]["steps"][0]["dataTable"]["rows"][0];
        assert_eq!(row["cells"][1]["location"], json!({ "line": 10, "column": 12 }));
        assert_eq!([10, 9, 8].map(|line| ast.id_at(line)), ["0", "1", "2"].map(Some));
        assert_eq!(ast.id_of_tag(&document.feature.tags[1]), Some("4"));
    }
}
