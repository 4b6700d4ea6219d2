//! The Unix socket in the data folder, through which the instructor's commands reach the server:
//! a line of JSON each way.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};

use crate::command::Command;
use crate::driver::Driver;
use crate::hub::Hub;
use crate::net::listen::ACCEPT_PAUSE;

const SOCKET: &str = "ttt.sock";
const MAX_SOCKET_PATH: usize = 100;
const MAX_REQUEST_BYTES: u64 = 4096;
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Status,
    Obey(Command),
}

/// A socket's path must be short. On Linux an open folder has a short path, however deep it is.
fn at_socket<T>(folder: &Path, action: impl FnOnce(PathBuf) -> io::Result<T>) -> io::Result<T> {
    let path = folder.join(SOCKET);
    if path.as_os_str().len() <= MAX_SOCKET_PATH || !cfg!(target_os = "linux") {
        return action(path);
    }
    let open = File::open(folder)?;
    action(format!("/proc/self/fd/{}/{SOCKET}", open.as_raw_fd()).into())
}

/// The caller has claimed the folder, so any socket there is a dead server's.
pub(super) fn bind(folder: &Path) -> io::Result<UnixListener> {
    remove(folder);
    let listener = at_socket(folder, UnixListener::bind)?;
    fs::set_permissions(folder.join(SOCKET), Permissions::from_mode(0o600))?;
    Ok(listener)
}

pub(super) fn remove(folder: &Path) {
    let _ = fs::remove_file(folder.join(SOCKET));
}

pub(super) async fn serve(listener: UnixListener, driver: Driver) {
    // The socket's permissions are set a moment after it is made, so the caller is checked too.
    let allowed = [rustix::process::geteuid().as_raw(), 0];
    loop {
        match listener.accept().await {
            Ok((stream, _))
                if stream.peer_cred().is_ok_and(|caller| allowed.contains(&caller.uid())) =>
            {
                tokio::spawn(tokio::time::timeout(PATIENCE, answer(stream, driver.clone())));
            }
            Ok(_) => {}
            Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
        }
    }
}

async fn answer(mut stream: UnixStream, driver: Driver) -> Result<()> {
    let mut line = String::new();
    BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).read_line(&mut line).await?;
    let reply = match serde_json::from_str(&line)? {
        Request::Status => {
            let status = driver.look(Hub::status).await.context("stopped")?;
            // With thousands of players this is too slow for the thread that carries moves.
            tokio::task::spawn_blocking(|| serde_json::to_vec(&Ok::<_, ()>(status.sorted())))
                .await??
        }
        Request::Obey(command) => {
            let outcome = driver.command(command).await.context("stopped")?;
            serde_json::to_vec(&outcome.map_err(|error| error.to_string()))?
        }
    };
    Ok(stream.write_all(&reply).await?)
}

/// The command's side.
pub(super) fn ask<T: DeserializeOwned>(folder: &Path, request: &Request) -> Result<T> {
    let shown = folder.display();
    let mut stream = at_socket(folder, std::os::unix::net::UnixStream::connect).map_err(|error| match error.kind() {
        io::ErrorKind::PermissionDenied => anyhow!("only the owner of {shown} may command its server; run this as that user"),
        _ => anyhow!("no server is running on the data folder {shown}; start one, or name its folder with --data"),
    })?;
    let mut exchange = || -> Result<Result<T, String>> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.write_all(format!("{}\n", serde_json::to_string(request)?).as_bytes())?;
        let mut reply = String::new();
        io::BufReader::new(&stream).read_line(&mut reply)?;
        Ok(serde_json::from_str(&reply)?)
    };
    let reply = exchange().map_err(|error| {
        anyhow!(
            "the server gave no answer ({error}); check that it is running, and is this version"
        )
    })?;
    reply.map_err(|why| anyhow!(why))
}

pub(super) fn command(folder: &Path, command: Command) -> Result<()> {
    let done: String = ask(folder, &Request::Obey(command))?;
    Ok(writeln!(io::stdout(), "{done}")?)
}
