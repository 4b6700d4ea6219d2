//! `ttt bot`: a student's program plays on a server.

use std::io;
use std::num::NonZeroU32;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::time::timeout;
use ttt_grader::ai::report::describe_fault;
use ttt_grader::ai::{Answer, Program};
use ttt_grader::run::Purpose;
use ttt_protocol::Snapshot;
use ttt_screen::{News, Prompt, Screen};

use crate::game::load::ProgramToLoad;
use crate::game::session::{Session, SessionOptions};
use crate::progress::progress_bar;
use crate::system::{Signal, Signals, Stopped};
use crate::text::background::Printer;
use crate::text::look::Look;
use crate::text::output::text_of;

const TIME_TO_FLUSH: Duration = Duration::from_secs(1);

struct Printers {
    out: Printer,
    errors: Printer,
    look: Look,
}

impl Printers {
    fn print_news(&self, news: &[News]) -> io::Result<()> {
        news.iter().try_for_each(|item| self.out.print_line(text_of(item, self.look)))
    }

    async fn flush(&self) {
        self.out.flush().await;
        self.errors.flush().await;
    }
}

pub(crate) async fn run(
    session_options: SessionOptions,
    games: Option<NonZeroU32>,
    to_load: &ProgramToLoad,
    look: Look,
) -> Result<()> {
    let mut signals = Signals::catch()?;
    let printers =
        Printers { out: Printer::to(io::stdout()), errors: Printer::to(io::stderr()), look };
    let mut session = None;
    let playing = async {
        // A program that does not even compile should keep no opponent waiting.
        let loading = progress_bar(0, "Loading")?;
        let errors = printers.errors.clone();
        let echo = Arc::new(move |line: &[u8]| drop(errors.print_line(line)));
        let mut program = to_load.load(Purpose::Play(echo), look.ascii).await?;
        drop(loading);
        play(session.insert(Session::open(session_options).await?), &mut program, games, &printers)
            .await
    };
    // Dropping the unfinished game is what kills the program.
    let (mut outcome, was_stopped) = tokio::select! {
        outcome = playing => (outcome, false),
        signal = signals.next() => match signal {
            Signal::Interrupt => (Ok(()), true),
            Signal::Terminate => (Err(Stopped.into()), true),
        },
    };
    if outcome.is_ok()
        && let Some(session) = session.as_mut()
    {
        outcome = printers.print_news(&session.leave().await).map_err(Into::into);
    }
    let time_to_flush = if was_stopped { TIME_TO_FLUSH } else { Duration::MAX };
    tokio::select! {
        _ = timeout(time_to_flush, printers.flush()) => outcome,
        _ = signals.next() => outcome,
    }
}

async fn play(
    session: &mut Session,
    program: &mut Program,
    games: Option<NonZeroU32>,
    printers: &Printers,
) -> Result<()> {
    let has_played_enough = |screen: &Screen| match games {
        Some(games) => screen.games_finished() >= games.get(),
        None => screen.games_finished() >= 1 && screen.prompt() == Some(Prompt::Again),
    };
    while !has_played_enough(&session.screen) && !session.screen.is_finished() {
        match (session.screen.prompt(), session.screen.snapshot().cloned()) {
            (Some(Prompt::Move), Some(snapshot)) => {
                take_turn(session, program, &snapshot, printers).await?
            }
            (Some(Prompt::Again), _) => session.again(),
            _ => printers.print_news(&session.next_news().await?)?,
        }
    }
    Ok(())
}

/// Goes on hearing the server while the program thinks, and drops its answer if the game ends.
async fn take_turn(
    session: &mut Session,
    program: &mut Program,
    turn: &Snapshot,
    printers: &Printers,
) -> Result<()> {
    let kind = program.kind().clone();
    let hint = program.hint().cloned();
    let mut thinking = pin!(program.ask(&turn.game));
    let mut answer = None;
    let is_same_turn = |now: &Snapshot| now.id == turn.id && now.game == turn.game;
    while session.screen.is_playing() && session.screen.snapshot().is_some_and(is_same_turn) {
        // An answer that is ready while the link is down waits for it.
        if session.screen.prompt().is_some()
            && let Some(Answer { outcome, .. }) = answer.take()
        {
            match outcome {
                Ok(square) => session.send_move(square)?,
                Err(fault) => {
                    let why = describe_fault(
                        &kind,
                        hint.as_deref(),
                        &turn.game,
                        &fault,
                        printers.look.ascii,
                    );
                    let _ = printers
                        .errors
                        .print_line(format!("Your program forfeits this game. {why}"));
                    session.forfeit(turn.id);
                }
            }
            break;
        }
        tokio::select! {
            given = &mut thinking, if answer.is_none() => answer = Some(given?),
            news = session.next_news() => printers.print_news(&news?)?,
        }
    }
    Ok(())
}
