//! The feature files and the steps that every contender gets.

pub const FILES: usize = 200;
const NOUNS: &str = "clerk buyer seller driver owner guest admin agent vendor auditor baker porter \
                     tenant broker courier manager student teacher doctor farmer";
const VERBS: &str = "holds orders returns counts stores ships prices checks packs lists \
                     sells weighs moves labels audits";

/// The keyword and the first words of each definition, of up to 300.
fn definitions(count: usize) -> Vec<(&'static str, String)> {
    let verbs = || VERBS.split(' ').take(count / NOUNS.split(' ').count());
    let starts =
        NOUNS.split(' ').flat_map(|noun| verbs().map(move |verb| format!("the {noun} {verb}")));
    ["given", "given", "when", "then", "then"].into_iter().cycle().zip(starts).collect()
}

/// Ten scenarios of five steps. `ending` gives the rest of a step from its definition and scenario.
fn feature_over(count: usize, file: usize, ending: impl Fn(usize, usize) -> String) -> String {
    let definitions = definitions(count);
    let mut text = format!("Feature: Feature {file}\n");
    for scenario in 0..10 {
        text += &format!("\n  Scenario: Case {scenario} of file {file} works\n");
        for (step, keyword) in ["Given", "And", "When", "Then", "And"].iter().enumerate() {
            let index = (file * 7 + scenario * 3 + step * 11) % (count / 5) * 5 + step;
            let (_, start) = &definitions[index];
            text += &format!("    {keyword} {start} {}\n", ending(index, scenario));
        }
    }
    text
}

pub fn feature(file: usize) -> String {
    feature_over(200, file, |index, scenario| {
        format!("{scenario} items named \"item {file}\" in bay{}", index % 5)
    })
}

pub fn each_definition(write: impl Fn(usize, &str, &str) -> String) -> String {
    let definitions = definitions(200).into_iter().enumerate();
    definitions.map(|(index, (keyword, start))| write(index, keyword, &start) + "\n").collect()
}

pub const PARAMETERS: &str = "{int} items named {string} in {word}";
pub const ARGUMENTS: &str = "n: i64, _a: String, _b: String";

pub fn cucumber_suite(folder: &str, steps: &str) -> String {
    format!(
        "use cucumber::*;\n#[derive(Debug, Default, World)] struct W(i64);\n{steps}\n\
         fn main() {{ futures::executor::block_on(W::run({folder:?})); }}"
    )
}

/// Regular expressions as suites write them, each with a text that it matches. The last two are
/// not plain, so the engine has to compile them.
const REGEXES: [(&str, &str); 7] = [
    (r#"^@ (\d+) items named "([^"]*)" in (\w+)$"#, r#"3 items named "nut" in bay1"#),
    (r"^@ (-?\d+) (red|green|blue) items? for (.+)$", "3 green items for the shop"),
    (r#"@ (\d+) items at "(.*)" in (\S+)"#, r#"3 items at "noon" in bay1"#),
    (r"^@ (?:exactly |about )?(\d+) items in ([a-z]+) (\d{4})$", "about 3 items in may 2024"),
    (r"^@ (\d+) items from '([^']+)' to '([^']+)'$", "3 items from 'here' to 'there'"),
    (r"^@ (\d+) items at (\d+(?:\.\d+)?) (EUR|USD)$", "3 items at 1.50 EUR"),
    (r"^@ (\d+) items(?: of (\w+))? on (\d+-\d+)$", "3 items of oak on 12-31"),
];

pub fn regex_feature(file: usize) -> String {
    feature_over(300, file, |index, _| REGEXES[index % REGEXES.len()].1.into())
}

/// `edit` changes the body of the first step.
pub fn regex_suite(edit: usize) -> String {
    let step = |(index, (keyword, start)): (usize, (&str, String))| {
        let regex = REGEXES[index % REGEXES.len()].0.replace('@', &start);
        let more = if index == 0 { edit } else { 0 };
        format!(
            "#[{keyword}(regex = {regex:?})]\n\
             fn s{index}(w: &mut W, {ARGUMENTS}) {{ w.0 += n + {more} }}\n"
        )
    };
    let steps: String = definitions(300).into_iter().enumerate().map(step).collect();
    cucumber_suite("regex", &steps)
}

pub fn waiting_feature(file: usize) -> String {
    let scenario = |n| format!("Scenario: Waits {n}\nWhen a service takes 200 ms\n");
    format!("Feature: Feature {file}\n{}", (0..8).map(scenario).collect::<String>())
}

pub const WAITING_SUITE: &str = r#"
    use cucumber::*;
    #[derive(Debug, Default, World)] struct W;
    #[when(expr = "a service takes {int} ms")]
    async fn waits(_: &mut W, millis: u64) {
        tokio::time::sleep(std::time::Duration::from_millis(millis)).await;
    }
    fn main() { tokio::runtime::Runtime::new().unwrap().block_on(W::run("wait")); }"#;
