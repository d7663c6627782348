//! A mistake in the input, as rustc would show it: cause, source line, mend.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::page::{BOLD, CYAN, Page, RED, YELLOW, paint, visible};
use crate::diagnostic::{Excerpt, Problem};
use crate::text::shorten;

const MAX_EXCERPT_LENGTH: usize = 160;

pub(crate) fn errors(problems: &[Problem]) -> String {
    let mut page = Page::default();
    page.errors(problems);
    page.finish()
}

pub(crate) fn warning(problem: &Problem) -> String {
    let mut page = Page::default();
    page.problem(YELLOW, "warning", problem);
    page.finish()
}

impl Page {
    pub fn errors(&mut self, problems: &[Problem]) {
        for problem in problems {
            self.gap();
            self.problem(RED, "error", problem);
        }
    }

    fn problem(&mut self, style: Style, level: &str, problem: &Problem) {
        self.labelled(0, style, level, &visible(&problem.message));
        let mut margin = 2;
        if let Some(Excerpt { file, line, text }) = problem.excerpt.as_deref() {
            let text = visible(&shorten(text.trim(), MAX_EXCERPT_LENGTH)).replace('\t', " ");
            let bar = paint(CYAN, '|');
            margin = line.to_string().len() + 1;
            self.add(margin - 1, format!("{} {}:{line}", paint(CYAN, "-->"), visible(file)));
            if !text.is_empty() {
                self.add(margin, &bar);
                self.add(0, format!("{} {bar} {text}", paint(CYAN, line)));
                self.add(margin, format!("{bar} {}", paint(style, "^".repeat(text.width()))));
            }
        }
        for help in &problem.help {
            self.labelled(margin, BOLD, "help", &visible(help));
        }
    }
}
