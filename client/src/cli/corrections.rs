//! Command lines as people really type them. What has one meaning is corrected, and the rest gets
//! the command that was probably meant.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use ttt_grader::run::is_source_file;

fn is_source(word: &str) -> bool {
    is_source_file(Path::new(word))
}

fn is_address(word: &str) -> bool {
    let looks_like_one = word.contains(['.', ':']) || word.eq_ignore_ascii_case("localhost");
    looks_like_one && !word.starts_with('-') && !Path::new(word).is_file()
}

/// `words` does not hold the program's own name.
pub(super) fn correct(mut words: Vec<OsString>) -> Vec<OsString> {
    let word = |words: &[OsString], index: usize| Some(words.get(index)?.to_str()?.to_owned());
    if word(&words, 0).is_some_and(|first| is_address(&first) && !is_source(&first)) {
        words.insert(0, "join".into());
    }
    if let [Some(action), Some(host), Some(port)] = [0, 1, 2].map(|index| word(&words, index))
        && ["join", "work", "bot"].contains(&action.as_str())
        && !host.starts_with('-')
        && port.parse::<u16>().is_ok()
    {
        let is_ipv6 = host.matches(':').count() > 1 && !host.starts_with('[');
        words[1] =
            if is_ipv6 { format!("[{host}]:{port}") } else { format!("{host}:{port}") }.into();
        words.remove(2);
    }
    // A file is no server's address.
    if let [Some(action), Some(file)] = [0, 1].map(|index| word(&words, index))
        && action == "work"
        && is_source(&file)
        && Path::new(&file).is_file()
    {
        words.insert(1, "--file".into());
    }
    words
}

/// The words as they must be typed.
fn command(words: &[&str]) -> String {
    let quoted: Vec<String> = words.iter().map(|word| ttt_screen::quoted(word)).collect();
    quoted.join(" ")
}

/// For a command line that could not be understood.
pub(super) fn advice(words: &[OsString], lacks_an_argument: bool) -> Option<String> {
    let words: Vec<&str> = words.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
    let (&first, rest) = words.split_first()?;
    if is_source(first) || Path::new(first).is_file() {
        return Some(format!(
            "{first} is a file, not a command; to grade it, run: ttt check {}",
            ttt_screen::quoted(first)
        ));
    }
    for at in (0..words.len()).filter(|&at| ["--name", "--vs"].contains(&words[at])) {
        let is_part =
            |word: &&&str| !word.starts_with('-') && !is_address(word) && !is_source(word);
        let name: Vec<&str> = words[at + 1..].iter().take_while(is_part).copied().collect();
        if name.len() > 1 {
            let whole_name = name.join(" ");
            let meant =
                command(&[&words[..=at], &[&whole_name], &words[at + 1 + name.len()..]].concat());
            return Some(format!("a name with a space needs quotation marks; run: ttt {meant}"));
        }
    }
    let has_address = rest.iter().any(|word| is_address(word) && !is_source(word));
    let lacks_address = match first {
        "watch" => lacks_an_argument,
        "bot" => {
            !has_address
                && (rest.is_empty() || rest.iter().any(|word| is_source(word) || *word == "--"))
        }
        _ => false,
    };
    let meant = command(&[&[first, "192.0.2.7"], rest].concat());
    (lacks_address && (lacks_an_argument || rest.iter().any(|word| word.contains(['/', '\\']))))
        .then(|| format!("the server's address is missing; give the one on the whiteboard, as in: ttt {meant}"))
}

/// One word too many is usually the second half of a name, a room's word or a path.
pub(super) fn suggest_quotation_marks(error: &mut clap::Error) {
    let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidArg) else { return };
    if error.kind() == ErrorKind::UnknownArgument && !word.starts_with('-') {
        let tip = "a name, a room or a path with a space needs quotation marks";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
}
