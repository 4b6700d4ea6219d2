//! `ttt play FILE`: a student's own AI takes the other seat on the offline server.

use std::convert::Infallible;

use anyhow::{Result, bail};
use ttt_grader::ai::Program;
use ttt_grader::ai::report::describe_fault;
use ttt_grader::run::Purpose;
use ttt_protocol::{ClientMessage, Name, ServerMessage};

use super::load::ProgramToLoad;
use crate::net::{Link, LinkEvent, fixed_name};
use crate::progress::progress_bar;
use crate::system::{Signals, Stopped};

pub(crate) struct OwnProgram {
    pub name: Name,
    program: Program,
    ascii: bool,
}

impl OwnProgram {
    pub(crate) async fn load(to_load: &ProgramToLoad, ascii: bool) -> Result<OwnProgram> {
        let (mut signals, _loading) = (Signals::catch()?, progress_bar(0, "Loading")?);
        // Its output would spoil the screen, so it is kept as under `check`.
        let program = tokio::select! {
            program = to_load.load(Purpose::Check, ascii) => program?,
            _ = signals.next() => bail!(Stopped),
        };
        let name =
            to_load.options.file.as_ref().and_then(|file| file.file_name()?.to_str()?.parse().ok());
        let name =
            name.filter(|name: &Name| !name.is_reserved()).unwrap_or(fixed_name("Your program"));
        Ok(OwnProgram { name, program, ascii })
    }

    /// It ends only when the program fails, and the error is then the report.
    pub(crate) async fn play(mut self, mut link: Link) -> Result<Infallible> {
        while let Some(event) = link.next().await {
            match event? {
                LinkEvent::Message(ServerMessage::RematchOffered) => {
                    link.send(ClientMessage::Again)
                }
                LinkEvent::Message(ServerMessage::Match(shown)) if shown.turn() == shown.you => {
                    let answer = self.program.ask(&shown.game).await?;
                    match answer.outcome {
                        Ok(square) => link.send(ClientMessage::Move {
                            match_id: shown.id,
                            ply: shown.game.ply(),
                            square,
                        }),
                        Err(fault) => {
                            let (kind, hint) =
                                (self.program.kind(), self.program.hint().map(String::as_str));
                            let cause = describe_fault(kind, hint, &shown.game, &fault, self.ascii);
                            let printed: String = answer
                                .output
                                .iter()
                                .map(|line| format!("\nIt printed: {line}"))
                                .collect();
                            bail!("your program could not move. {cause}{printed}");
                        }
                    }
                }
                _ => {}
            }
        }
        bail!("the server has stopped")
    }
}
