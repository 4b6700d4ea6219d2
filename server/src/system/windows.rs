//! Windows. Files take their permissions from their folder, and a user's own folder is private.

use std::fs;
use std::io;
use std::path::{Component, Path, Prefix};

use interprocess::local_socket::tokio::{Listener, Stream, prelude::*};
use interprocess::local_socket::{GenericNamespaced, ListenerOptions};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

/// It holds the name of the running server's pipe.
const SOCKET: &str = "ttt.sock";

/// Here it would let a second server share the port. A restart does not need it.
pub(crate) const REUSE_ADDRESS: bool = false;

pub(crate) const SQLITE_WITHOUT_LOCKS: &str = "win32-none";

/// Prepares the process to serve. The future ends when the server is asked to stop.
pub(crate) fn prepare() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = ctrl_c()?;
    let mut other = ctrl_break()?;
    // Windows ends every program in a window that is closed, whatever the program does.
    let mut close = ctrl_close()?;
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = other.recv() => {}, _ = close.recv() => {} }
    })
}

pub(crate) fn is_in_foreground() -> bool {
    true
}

/// Windows has no key that suspends a program.
pub(crate) fn refuse_to_suspend() -> io::Result<()> {
    Ok(())
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(crate) fn make_private(_: &Path) {}

pub(crate) fn private_file_options() -> fs::OpenOptions {
    fs::File::options()
}

/// SQLite's open files cannot be replaced here, so it is enough to see that the file is there.
pub(crate) fn file_identity(path: &Path) -> io::Result<u64> {
    path.metadata().map(|_| 0)
}

/// A mapped drive's real path starts with its server's name.
pub(crate) fn is_on_network(folder: &Path) -> bool {
    let path = folder.canonicalize().unwrap_or_default();
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..))
}

/// The instructor's socket, which is a named pipe.
pub(crate) struct AdminListener(Listener);

impl AdminListener {
    pub(crate) fn bind(folder: &Path) -> io::Result<AdminListener> {
        // The name is random, so that no other user can make a pipe with it first.
        let name = format!("ttt-{:032x}", rand::random::<u128>());
        // This grants all access to the pipe's owner (S-1-3-4), and none to anyone else.
        let only_the_owner =
            SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;S-1-3-4)"))?;
        let options = ListenerOptions::new().name(name.as_str().to_ns_name::<GenericNamespaced>()?);
        let listener = options.security_descriptor(only_the_owner).create_tokio()?;
        fs::write(folder.join(SOCKET), name)?;
        Ok(AdminListener(listener))
    }

    pub(crate) async fn accept(&self) -> io::Result<Stream> {
        self.0.accept().await
    }
}

pub(crate) async fn connect_to_admin(folder: &Path) -> io::Result<Stream> {
    let name = fs::read_to_string(folder.join(SOCKET))?;
    Stream::connect(name.to_ns_name::<GenericNamespaced>()?).await
}

/// No upload is checked on Windows, which cannot confine a program.
pub(crate) fn leave_the_servers_group() {}
