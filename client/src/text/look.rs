//! What this terminal can show.

use std::io::{self, IsTerminal};

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub full_screen: bool,
    pub ascii: bool,
    pub colour: bool,
}

impl Look {
    pub(crate) fn detect(plain: bool, ascii: bool, trace: bool) -> Look {
        let capable = io::stdout().is_terminal()
            && variable("TERM").as_deref() != Some("dumb")
            && crate::system::turn_on_escape_codes();
        // A trace on the same terminal would be written over the full screen.
        let is_traced_here = trace && io::stderr().is_terminal();
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        Look {
            full_screen: capable && io::stdin().is_terminal() && !plain && !is_traced_here,
            ascii: ascii || locale.is_some_and(|locale| names_another_charset(&locale)),
            colour: capable && variable("NO_COLOR").is_none(),
        }
    }
}

/// An empty variable counts as unset.
pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// A locale reads `language_TERRITORY.charset@modifier`.
fn names_another_charset(locale: &str) -> bool {
    let charset = locale.split_once('.').map(|(_, rest)| rest.to_lowercase().replace('-', ""));
    charset.is_some_and(|charset| !charset.starts_with("utf8"))
}
