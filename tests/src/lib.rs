//! The means to test the real binaries over real sockets. Everything waits for an event, and
//! panics with what it saw if the event does not come.

mod authority;
mod binaries;
mod marks;
mod page;
mod player;
mod process;
mod proxy;
mod raw;
mod server;
#[cfg(target_os = "linux")]
mod window;

use std::time::Duration;

pub use self::page::{Page, Upload, look_at_wall};
pub use authority::Authority;
pub use binaries::{Home, binary};
pub use marks::{Marks, on_every_core, solution};
pub use player::Player;
pub use process::{Process, Transcript};
pub use proxy::{Relay, lose_first_move, record};
pub use raw::Raw;
pub use rustix::process::Signal;
pub use server::Server;
#[cfg(target_os = "linux")]
pub use window::Window;

/// Only a failing test waits this long. Marking a search takes minutes on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// Asks until the answer is yes, for the few things that announce nothing.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came to pass that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A path within the repository.
pub fn project_file(path: &str) -> String {
    format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))
}
