//! A server, and who we are to it.

use std::path::PathBuf;

use ttt_protocol::{Name, Password};
use ttt_screen::Address;

use crate::text::look::variable;

#[derive(Clone)]
pub(crate) struct Remote {
    pub address: Address,
    /// `None` is the login name, numbered if need be.
    pub name: Option<Name>,
    pub password: Option<Password>,
    /// An authority to trust, beside the system's.
    pub ca: Option<PathBuf>,
}

pub(crate) fn login_name() -> Name {
    let mut logins: Vec<String> =
        ["USER", "LOGNAME", "USERNAME"].into_iter().filter_map(variable).collect();
    if let Some(home) = std::env::home_dir()
        && let Some(folder) = home.file_name()
    {
        logins.push(folder.to_string_lossy().into());
    }
    for login in logins {
        let shortened: String = login.chars().take(32).collect();
        if let Ok(name) = shortened.parse::<Name>()
            && !name.is_reserved()
        {
            return name;
        }
    }
    fixed_name("player")
}

pub(crate) fn fixed_name(text: &'static str) -> Name {
    text.parse().expect("the names in the source are valid")
}
