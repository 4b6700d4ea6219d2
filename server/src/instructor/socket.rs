//! The socket through which the instructor's commands reach the server: a line of JSON each way.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::{sleep, timeout};

use super::answers::{describe, explain};
use crate::listen::ACCEPT_PAUSE;
use crate::net::admission::Admission;
use crate::system::{AdminListener, connect_to_admin};
use ttt_hub::Hub;
use ttt_hub::Instruction;

const MAX_REQUEST_BYTES: u64 = 256 * 1024;
const TIME_TO_ANSWER: Duration = Duration::from_secs(20);

#[derive(Serialize, Deserialize)]
pub(crate) enum AdminRequest {
    Status,
    Instruct(Instruction),
}

pub(crate) async fn serve(listener: AdminListener, admission: Arc<Admission>) {
    loop {
        match listener.accept().await {
            Ok(stream) => {
                tokio::spawn(timeout(TIME_TO_ANSWER, answer(stream, admission.clone())));
            }
            Err(_) => sleep(ACCEPT_PAUSE).await,
        }
    }
}

async fn answer(
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
    admission: Arc<Admission>,
) -> Result<()> {
    let mut line = String::new();
    BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).read_line(&mut line).await?;
    let reply = match serde_json::from_str(&line)? {
        AdminRequest::Status => {
            let status = admission.driver.read_hub(Hub::status).await.context("stopped")?;
            // With thousands of players this is too slow for the thread that carries moves.
            tokio::task::spawn_blocking(|| serde_json::to_string(&Ok::<_, ()>(status.sorted())))
                .await??
        }
        AdminRequest::Instruct(mut instruction) => {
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

pub(crate) fn instruct(folder: &Path, instruction: Instruction) -> Result<()> {
    let done: String = ask(folder, &AdminRequest::Instruct(instruction))?;
    Ok(writeln!(io::stdout(), "{done}")?)
}
