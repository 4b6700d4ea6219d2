//! What crosses the network, and how it is written as bytes.

use std::time::Duration;

pub(crate) mod announcement;
pub(crate) mod codec;
pub(crate) mod greeting;
pub(crate) mod level;
pub(crate) mod lobby;
pub(crate) mod message;
pub(crate) mod name;
pub(crate) mod request;
pub(crate) mod secret;
pub(crate) mod snapshot;
pub(crate) mod standing;
pub(crate) mod text;
pub(crate) mod work;

/// The TCP port of a server whose address names none.
pub const DEFAULT_PORT: u16 = 7333;

/// Either end gives up a link that has been silent for this long.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(15);

/// A client tries to connect again for this long, so the server waits as long after an outage.
pub const RECONNECT_LIMIT: Duration = Duration::from_secs(10 * 60);

/// A line from the instructor stays on a screen for this long.
pub const TIME_TO_SHOW_A_LINE: Duration = Duration::from_secs(120);
