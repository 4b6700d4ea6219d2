//! Reaching a server, and staying connected.

mod dial;
mod dial_error;
mod last_server;
mod link;
mod link_task;
mod offline;
mod redial;
mod remote;
mod seat;
mod tls;
mod trace;

pub(crate) use self::last_server::LastServer;
pub(crate) use self::link::Link;
pub(crate) use self::link_task::LinkEvent;
pub(crate) use self::offline::OfflineServer;
pub(crate) use self::remote::{Remote, fixed_name, login_name};
