//! Words in the commands that ttt prints for someone to type.

/// The word, quoted so that a shell passes it on unchanged.
///
/// Double quotation marks work in every shell, on Windows too, so they come first. They do not
/// protect a `$`, for example, and single ones do.
pub fn quoted(word: &str) -> String {
    let is_separator = |c: char| c == '/' || c == std::path::MAIN_SEPARATOR;
    let is_plain = |c: char| c.is_alphanumeric() || "._-:".contains(c) || is_separator(c);
    let needs_single_marks = |c: char| "$`\"!\\“”".contains(c) && !is_separator(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(needs_single_marks) {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    #[test]
    fn a_shell_reads_each_word_back() {
        let words = [
            "cup", "", "a b", "win$5", "`id`", "it's", "it's $5", "a\"b", "a\\", "*", "~", "#a;b&",
        ];
        for word in words {
            let line = format!("printf '<%s>' {}", super::quoted(word));
            let output = Command::new("sh").args(["-c", &line]).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), format!("<{word}>"));
        }
    }
}
