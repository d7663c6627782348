//! Quotes a command for the shell that it will be pasted into.

use super::values::variable;

/// Joins `words` into a command for the user's shell.
pub(crate) fn shell_command(words: &[String]) -> String {
    Shell::of_this_system().join(words)
}

#[derive(Clone, Copy)]
enum Shell {
    Posix,
    Powershell,
    Cmd,
}

impl Shell {
    fn of_this_system() -> Self {
        // On Windows, Git Bash sets `MSYSTEM` and `cmd` sets `PROMPT`.
        if !cfg!(windows) || variable("MSYSTEM").is_some() {
            Self::Posix
        } else if variable("PROMPT").is_some() {
            Self::Cmd
        } else {
            Self::Powershell
        }
    }

    fn join(self, words: &[String]) -> String {
        words.iter().map(|word| self.quote(word)).collect::<Vec<_>>().join(" ")
    }

    fn quote(self, word: &str) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '/' | '\\');
        match self {
            Self::Posix => shell_words::quote(word).into_owned(),
            _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
            Self::Powershell => {
                // PowerShell takes typographic quotes for plain ones.
                let doubled =
                    |c| std::iter::repeat_n(c, if matches!(c, '\'' | '‘'..='‛') { 2 } else { 1 });
                format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
            }
            Self::Cmd => for_cmd(word),
        }
    }
}

/// Inside quotes, `cmd` still expands `%`, and backslashes before a quote count in pairs.
fn for_cmd(word: &str) -> String {
    let mut quoted = String::from('"');
    let mut backslashes = 0;
    for c in word.chars() {
        if matches!(c, '"' | '%') {
            quoted.push_str(&"\\".repeat(backslashes));
        }
        match c {
            '"' => quoted.push_str("\"\""),
            '%' => quoted.push_str("\"^%\""),
            c => quoted.push(c),
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    quoted + &"\\".repeat(backslashes) + "\""
}

#[test]
fn each_shell_gets_a_name_as_one_word() {
    let words = ["--exact", r#"a::it's "$5" & 9% off\"#].map(String::from);
    let joined = |shell: Shell| shell.join(&words);
    assert_eq!(shell_words::split(&joined(Shell::Posix)).unwrap(), words);
    assert_eq!(joined(Shell::Powershell), r#"--exact 'a::it''s "$5" & 9% off\'"#);
    assert_eq!(joined(Shell::Cmd), r#"--exact "a::it's ""$5"" & 9"^%" off\\""#);
}
