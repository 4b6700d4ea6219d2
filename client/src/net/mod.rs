//! Reaching a server, and staying connected.

mod address;
mod dial;
mod dial_error;
mod link;
mod link_task;
mod offline;
mod redial;
mod seat;
mod tls;
mod trace;

use std::path::PathBuf;

use ttt_protocol::{Name, Password};

pub(crate) use self::address::Address;
pub(crate) use self::link::Link;
pub(crate) use self::link_task::LinkEvent;
pub(crate) use self::offline::OfflineServer;
use crate::text::look::variable;

/// A server, and who we are to it.
pub(crate) struct Remote {
    pub address: Address,
    /// `None` is the login name, numbered if need be.
    pub name: Option<Name>,
    pub password: Option<Password>,
    /// An authority to trust, beside the system's.
    pub ca: Option<PathBuf>,
}

fn login_name() -> Name {
    let home = || Some(std::env::home_dir()?.file_name()?.to_str()?.to_owned());
    let logins = ["USER", "LOGNAME", "USERNAME"].into_iter().filter_map(variable).chain(home());
    let mut names =
        logins.filter_map(|login| login.chars().take(32).collect::<String>().parse::<Name>().ok());
    names.find(|name| !name.is_reserved()).unwrap_or_else(|| fixed_name("player"))
}

pub(crate) fn fixed_name(text: &'static str) -> Name {
    text.parse().expect("the names in the source are valid")
}
