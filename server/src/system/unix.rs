//! Linux and macOS.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::process::{Signal, geteuid};
use sha2::{Digest, Sha256};
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};

const SOCKET: &str = "ttt.sock";
const MAX_SOCKET_PATH: usize = 100;

/// A restarted server must get its port back at once.
pub(crate) const REUSE_ADDRESS: bool = true;

pub(crate) const SQLITE_WITHOUT_LOCKS: &str = "unix-none";

/// Prepares the process to serve. The future ends when the server is asked to stop.
pub(crate) fn prepare() -> io::Result<impl Future<Output = ()>> {
    // Every player is a file descriptor, and the usual soft limit is 1,024.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    // Once this is caught, a limit on file size is a failed write that we can explain.
    let _ = signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?;
    // A terminal that is closed does not end the lab.
    let _ = signal(SignalKind::hangup())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

/// A worker must live to end the student's program, also if the server's whole group is killed.
pub(crate) fn leave_the_servers_group() {
    let _ = rustix::process::setpgid(None, None);
}

/// Whether the terminal is ours to read. It is not in the background, or once it has been closed.
pub(crate) fn is_in_foreground() -> bool {
    rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|group| group == rustix::process::getpgrp())
}

/// Keeps Ctrl-Z from stopping the server.
pub(crate) fn refuse_to_suspend() -> io::Result<()> {
    // Once tokio has caught a signal, it does nothing for the rest of the process's life.
    signal(SignalKind::from_raw(Signal::TSTP.as_raw())).map(drop)
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Some file systems have no permissions to set, so a failure is no error.
pub(crate) fn make_private(path: &Path) {
    let mode = if path.is_dir() { 0o700 } else { 0o600 };
    let _ = fs::set_permissions(path, Permissions::from_mode(mode));
}

pub(crate) fn private_file_options() -> fs::OpenOptions {
    let mut options = File::options();
    options.mode(0o600);
    options
}

/// It changes if the file is replaced. The file is not opened, because closing it again would
/// drop SQLite's locks.
pub(crate) fn file_identity(path: &Path) -> io::Result<u64> {
    Ok(path.metadata()?.ino())
}

#[cfg(target_os = "linux")]
pub(crate) fn is_on_network(folder: &Path) -> bool {
    // These are the kernel's numbers for NFS, three kinds of SMB, and AFS in two forms.
    let networks = [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x5346_414f, 0x6b41_4653];
    rustix::fs::statfs(folder).is_ok_and(|system| networks.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_on_network(folder: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(folder).is_ok_and(|system| system.f_flags & MNT_LOCAL == 0)
}

/// The instructor's socket. Its file is removed when this is dropped.
pub(crate) struct AdminListener {
    listener: UnixListener,
    path: PathBuf,
}

impl AdminListener {
    /// The caller has locked the folder, so any socket for it is a dead server's.
    pub(crate) fn bind(folder: &Path) -> io::Result<AdminListener> {
        let bind_in = |folder: &Path| -> io::Result<AdminListener> {
            let path = folder.join(SOCKET);
            let _ = fs::remove_file(&path);
            let (short_path, _open) = short_path(folder)?;
            let listener = UnixListener::bind(short_path)?;
            make_private(&path);
            Ok(AdminListener { listener, path })
        };
        bind_in(folder).or_else(|_| {
            let fallback = fallback_folder(folder, geteuid().as_raw())?;
            create_private_folder(&fallback)?;
            check_owner(&fallback, geteuid().as_raw())?;
            bind_in(&fallback)
        })
    }

    pub(crate) async fn accept(&self) -> io::Result<UnixStream> {
        let (stream, _) = self.listener.accept().await?;
        // The socket's permissions are set a moment after it is made, so the caller is checked too.
        if ![geteuid().as_raw(), 0].contains(&stream.peer_cred()?.uid()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(stream)
    }
}

impl Drop for AdminListener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub(crate) async fn connect_to_admin(folder: &Path) -> io::Result<UnixStream> {
    let (path, _open) = short_path(folder)?;
    let outcome = UnixStream::connect(path).await;
    if outcome.is_err() {
        for user in [geteuid().as_raw(), folder.metadata()?.uid()] {
            let fallback = fallback_folder(folder, user)?;
            if check_owner(&fallback, user).is_ok() {
                return UnixStream::connect(fallback.join(SOCKET)).await;
            }
        }
    }
    outcome
}

/// A socket's path must be short. On Linux an open folder has a short path, however deep it is.
fn short_path(folder: &Path) -> io::Result<(PathBuf, Option<File>)> {
    let path = folder.join(SOCKET);
    if path.as_os_str().len() <= MAX_SOCKET_PATH || !cfg!(target_os = "linux") {
        return Ok((path, None));
    }
    let open = File::open(folder)?;
    Ok((format!("/proc/self/fd/{}/{SOCKET}", open.as_raw_fd()).into(), Some(open)))
}

/// Where the socket goes if the data folder cannot hold one, as on exFAT.
fn fallback_folder(folder: &Path, user: u32) -> io::Result<PathBuf> {
    let hash = Sha256::digest(folder.canonicalize()?.as_os_str().as_encoded_bytes());
    let name: String = hash.iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    Ok(format!("/tmp/ttt-{user}-{name}").into())
}

/// Anyone can make a folder in `/tmp`, so one that is there must be checked.
fn check_owner(fallback: &Path, user: u32) -> io::Result<()> {
    let found = fallback.symlink_metadata()?;
    if found.is_dir() && found.uid() == user {
        return Ok(());
    }
    Err(io::Error::other(format!("{} belongs to another user", fallback.display())))
}
