//! The socket through which the instructor's commands reach the server: a line of JSON each way.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::answers::{describe, explain};
use super::log::Log;
use super::when;
use crate::listen::ACCEPT_PAUSE;
use crate::net::admission::Admission;
use crate::net::invitation::Inviter;
use crate::store::Store;
use crate::system::{AdminListener, connect_to_admin};
use ttt_hub::Hub;
use ttt_hub::Instruction;
use ttt_hub::classroom::view::ClassView;
use ttt_hub::view::status::Status;
use ttt_protocol::Name;

const MAX_REQUEST_BYTES: u64 = 256 * 1024;
const TIME_TO_ANSWER: Duration = Duration::from_secs(20);

#[derive(Serialize, Deserialize)]
pub(crate) enum AdminRequest {
    Status,
    Overview,
    Instruct(Instruction),
}

/// All that the console shows.
#[derive(Serialize, Deserialize)]
pub(crate) struct Overview {
    pub whiteboard: Vec<String>,
    pub status: Status,
    pub log: Vec<String>,
    /// On a server with an assignment.
    pub class: Option<ClassView>,
    /// Those on the roster who are not in that class.
    #[serde(default)]
    pub absent: Vec<Name>,
}

/// What the server needs to answer a request.
pub(super) struct Desk {
    pub admission: Arc<Admission>,
    pub inviter: Inviter,
    pub has_web: bool,
    pub folder: PathBuf,
    pub log: Log,
}

impl Desk {
    fn absent_from(&self, class: &ClassView) -> Vec<Name> {
        let here: HashSet<String> = class.students.iter().map(|one| one.name.folded()).collect();
        let mut names = self.admission.roster.as_ref().map_or(Vec::new(), |roster| roster.names());
        names.retain(|name| !here.contains(&name.folded()));
        names
    }

    /// The addresses are looked up each time, because a laptop may change its network.
    fn whiteboard(&self) -> Vec<String> {
        let invitations = self.inviter.invitations();
        let best = &invitations[0];
        let mut lines = vec![format!("Whiteboard:  {}", best.command)];
        if self.admission.password.is_some() {
            lines[0] += " --password ...";
        }
        if self.has_web {
            lines[0] += &format!("   or   {}", best.url);
            lines.push(format!("Projector:   {}wall", best.url));
        }
        let others: Vec<&str> =
            invitations[1..].iter().map(|other| other.command.as_str()).collect();
        if !others.is_empty() {
            lines.push(format!("If that is the wrong network:  {}", others.join("   or   ")));
        }
        lines
    }
}

pub(super) async fn serve(listener: AdminListener, desk: Desk) {
    let desk = Arc::new(desk);
    loop {
        match listener.accept().await {
            Ok(stream) => {
                tokio::spawn(timeout(TIME_TO_ANSWER, answer(stream, desk.clone())));
            }
            Err(_) => sleep(ACCEPT_PAUSE).await,
        }
    }
}

async fn answer(mut stream: impl AsyncRead + AsyncWrite + Unpin, desk: Arc<Desk>) -> Result<()> {
    let admission = desk.admission.clone();
    let mut line = String::new();
    BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).read_line(&mut line).await?;
    let reply = match serde_json::from_str(&line)? {
        AdminRequest::Status => {
            let status = admission.driver.read_hub(Hub::status).await.context("stopped")?;
            // With thousands of players this is too slow for the thread that carries moves.
            spawn_blocking(|| serde_json::to_string(&Ok::<_, ()>(status.sorted()))).await??
        }
        AdminRequest::Overview => {
            let read = |hub: &Hub| (hub.status(), hub.class());
            let (status, class) = admission.driver.read_hub(read).await.context("stopped")?;
            let make = move || Overview {
                whiteboard: desk.whiteboard(),
                status: status.sorted(),
                log: desk.log.latest(),
                absent: class.as_ref().map(|class| desk.absent_from(class)).unwrap_or_default(),
                class,
            };
            spawn_blocking(|| serde_json::to_string(&Ok::<_, ()>(make()))).await??
        }
        AdminRequest::Instruct(mut instruction) => {
            if let Instruction::PairAll(met) = &mut instruction {
                let today = when::parse("today")?.start;
                *met =
                    spawn_blocking(move || Store::read_only(&desk.folder)?.meetings_since(today))
                        .await??;
            }
            for name in instruction.names_mut() {
                admission.spell_as_on_roster(name);
            }
            let outcome = admission.driver.instruct(instruction).await.context("stopped")?;
            serde_json::to_string(&outcome.as_ref().map(describe).map_err(explain))?
        }
    };
    Ok(stream.write_all((reply + "\n").as_bytes()).await?)
}

/// The command's side.
#[tokio::main(flavor = "current_thread")]
pub(crate) async fn ask<T: DeserializeOwned>(folder: &Path, request: &AdminRequest) -> Result<T> {
    let shown = folder.display();
    let mut stream = connect_to_admin(folder).await.map_err(|error| {
        if error.kind() == io::ErrorKind::PermissionDenied {
            return anyhow!("only the owner of {shown} may command its server; run this as that user");
        }
        anyhow!("no server is running on the data folder {shown}; start one, or name its folder with --data")
    })?;
    let exchange = async {
        stream.write_all((serde_json::to_string(request)? + "\n").as_bytes()).await?;
        let mut reply = String::new();
        timeout(TIME_TO_ANSWER, BufReader::new(stream).read_line(&mut reply)).await??;
        anyhow::Ok(serde_json::from_str::<Result<T, String>>(&reply)?)
    };
    let reply = exchange.await.map_err(|error| {
        anyhow!(
            "the server gave no answer ({error}); check that it is running, and is this version"
        )
    })?;
    reply.map_err(|why| anyhow!(why))
}

pub(crate) fn instruct(folder: &Path, instruction: Instruction, out: &mut dyn Write) -> Result<()> {
    let done: String = ask(folder, &AdminRequest::Instruct(instruction))?;
    Ok(writeln!(out, "{done}")?)
}
