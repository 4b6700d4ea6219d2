//! `ttt bot`: a student's program plays on a server.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::pin::pin;

use anyhow::Result;
use ttt_protocol::Snapshot;

use crate::look::Look;
use crate::output::tell;
use crate::program::{self, Answer, Program, question};
use crate::session::{Plan, Session};
use crate::signals::{Signal, Signals, Stopped};
use crate::state::{Prompt, State};

pub(crate) async fn run(
    plan: Plan,
    games: Option<NonZeroU32>,
    options: &program::Options,
    look: Look,
) -> Result<()> {
    let mut signals = Signals::catch()?;
    let mut session = None;
    let playing = async {
        // A program that does not even compile should keep no opponent waiting.
        let mut program = Program::start(options, true).await?;
        play(session.insert(Session::open(plan).await?), &mut program, games, look).await
    };
    // Dropping the unfinished game is what kills the program.
    tokio::select! {
        outcome = playing => outcome?,
        signal = signals.next() => if !matches!(signal, Signal::Interrupt) {
            return Err(Stopped.into());
        },
    }
    if let Some(session) = &mut session {
        tell(&session.leave().await, look)?;
    }
    Ok(())
}

async fn play(
    session: &mut Session,
    program: &mut Program,
    games: Option<NonZeroU32>,
    look: Look,
) -> Result<()> {
    let wanted = |state: &State| {
        games.map_or(if state.tournament.is_some() { u32::MAX } else { 1 }, NonZeroU32::get)
    };
    while session.state.games_finished < wanted(&session.state)
        && session.state.final_table.is_none()
    {
        match (session.state.prompt(), session.state.snapshot().cloned()) {
            (Some(Prompt::Move), Some(snapshot)) => {
                take_turn(session, program, &snapshot, look).await?
            }
            (Some(Prompt::Again), _) => session.again(),
            _ => tell(&session.next().await?, look)?,
        }
    }
    Ok(())
}

/// Goes on hearing the server while the program thinks, and drops the thought if the game ends.
async fn take_turn(
    session: &mut Session,
    program: &mut Program,
    turn: &Snapshot,
    look: Look,
) -> Result<()> {
    let mut thinking = pin!(program.ask(&turn.game));
    let mut answer = None;
    let same_turn =
        |now: &Snapshot| now.id == turn.id && now.game == turn.game && now.ending.is_none();
    while session.state.is_playing() && session.state.snapshot().is_some_and(same_turn) {
        // An answer that is ready while the link is down waits for it.
        if let Some(Answer { outcome, .. }) = answer.take_if(|_| session.state.prompt().is_some()) {
            match outcome {
                Ok(square) => session.play(square)?,
                Err(fault) => {
                    let board = question(&turn.game);
                    let _ = writeln!(
                        io::stderr(),
                        "Your program forfeits this game, on the board \"{board}\".\n{fault}"
                    );
                    session.forfeit(turn.id);
                }
            }
            break;
        }
        tokio::select! {
            thought = &mut thinking, if answer.is_none() => answer = Some(thought?),
            news = session.next() => tell(&news?, look)?,
        }
    }
    Ok(())
}
