//! `--input`: the feature files that a glob names, as a line of `.gitignore` would.

use std::path::{self, Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

pub fn feature_files(glob: &str) -> Result<Vec<PathBuf>, String> {
    let typed = Path::new(glob);
    if typed.exists() {
        return Ok(vec![path::absolute(typed).map_err(|error| error.to_string())?]);
    }
    let is_plain = |path: &&Path| !path.to_string_lossy().contains(['*', '?', '[', '{']);
    let base = typed.ancestors().skip(1).find(is_plain).unwrap_or(Path::new(""));
    let rest = slashed(typed.strip_prefix(base).unwrap_or(typed));
    let anywhere = if glob.contains(path::is_separator) { "" } else { "**/" };
    let regex = Regex::new(&regex_of(&format!("{anywhere}{rest}")));
    let regex = regex.map_err(|_| format!("`{glob}` is not a valid glob"))?;
    let base = path::absolute(Path::new(".").join(base)).map_err(|error| error.to_string())?;
    let is_named = |file: &PathBuf| {
        file.extension().is_some_and(|it| it.eq_ignore_ascii_case("feature"))
            && file.strip_prefix(&base).is_ok_and(|it| regex.is_match(&slashed(it)))
    };
    let entries = WalkDir::new(&base).sort_by_file_name().into_iter().flatten();
    let files: Vec<_> = entries.map(walkdir::DirEntry::into_path).filter(is_named).collect();
    if files.is_empty() { Err(format!("no feature file matches `{glob}`")) } else { Ok(files) }
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

fn regex_of(glob: &str) -> String {
    let (mut regex, mut rest) = (String::new(), glob);
    let (mut braces, mut is_in_class) = (0, false);
    while let Some(c) = rest.chars().next() {
        let (typed, meaning) = match c {
            ']' if is_in_class => ("]", "]"),
            '-' if is_in_class => ("-", "-"),
            _ if is_in_class => ("", ""),
            '*' if rest.starts_with("**/") => ("**/", "(?:.*/)?"),
            '*' if rest.starts_with("**") => ("**", ".*"),
            '*' => ("*", "[^/]*"),
            '?' => ("?", "[^/]"),
            '[' if rest.starts_with("[!") => ("[!", "[^"),
            '[' => ("[", "["),
            '{' => ("{", "(?:"),
            ',' if braces > 0 => (",", "|"),
            '}' if braces > 0 => ("}", ")"),
            _ => ("", ""),
        };
        braces += i32::from(typed == "{") - i32::from(typed == "}");
        is_in_class = typed.starts_with('[') || (is_in_class && typed != "]");
        match typed {
            "" => regex.push_str(&format!("\\x{{{:x}}}", u32::from(c))),
            _ => regex.push_str(meaning),
        }
        rest = &rest[typed.len().max(c.len_utf8())..];
    }
    format!("(?is)^{regex}$")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_of_a_glob_has_its_meaning() {
        for (glob, matched, refused) in [
            ("*.feature", "A.feature", "a/b.feature"),
            ("**/b?.feature", "a/a/b1.feature", "a/b/.feature"),
            ("{a,b+}/**", "b+/c/d", "bb/c"),
            ("[!a-c*],é", "d,é", "*,é"),
        ] {
            let regex = Regex::new(&regex_of(glob)).unwrap();
            assert!(regex.is_match(matched) && !regex.is_match(refused), "{glob}");
        }
    }
}
