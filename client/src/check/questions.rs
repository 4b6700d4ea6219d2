//! Asks a program about each position, and looks for the causes of its faults.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use ttt_protocol::{Game, Mark, Shape};

use super::grader::{Grade, Grader, live_positions};
use crate::program::timer::sleep_while_awake;
use crate::program::{Fault, Program, ProgramKind, ProgramOptions, Purpose};

const MAX_TIME_OUTS: usize = 3;
/// This is more than the positions with at most one mark, so it has been tried as both sides.
const MAX_EQUAL_EXITS: usize = 12;
const TIME_FOR_A_SECOND_ANSWER: Duration = Duration::from_millis(50);
/// A program that uses chance could pass one fresh start by luck.
const FRESH_STARTS: usize = 3;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum GradedSides {
    First,
    Second,
    Both,
}

impl GradedSides {
    fn includes(self, mark: Mark) -> bool {
        self == GradedSides::Both || (self == GradedSides::First) == (mark == Mark::X)
    }
}

/// Why a check ended before its last position.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EarlyEnd {
    Budget,
    Stopped,
    TimeOuts,
    Exits,
    AnsweredTwice,
}

pub(crate) struct Findings {
    pub grade: Grade,
    pub kind: ProgramKind,
    pub planned: usize,
    pub early_end: Option<EarlyEnd>,
    /// The likely cause of its faults, in a sentence.
    pub cause: Option<String>,
}

pub(crate) struct Check {
    pub side: GradedSides,
    pub budget: Option<Duration>,
    pub progress: ProgressBar,
}

/// What has been learned so far. It is kept when the asking is cut short.
#[derive(Default)]
struct Notes {
    grader: Grader,
    kind: ProgramKind,
    cause: Option<String>,
    /// The first position that failed although an earlier one had been answered.
    first_late_fault: Option<Game>,
    planned: usize,
    asked: usize,
    time_outs: usize,
    has_answered: bool,
    last_exit: String,
    equal_exits: usize,
}

impl Check {
    /// Fails only if the program cannot be run at all.
    pub(crate) async fn run(
        self,
        options: &ProgramOptions,
        purpose: Purpose,
        stop: impl Future,
    ) -> Result<Findings> {
        let mut positions = live_positions();
        positions.retain(|game| self.side.includes(game.turn()));
        self.progress.set_length(positions.len() as u64);
        let mut notes = Notes { planned: positions.len(), ..Notes::default() };
        let work = async {
            let mut program = Program::start(options, purpose).await?;
            self.progress.set_message("Checking");
            notes.kind = program.kind();
            notes.cause = program.hint().cloned();
            let early_end = self.ask_all(&mut program, &positions, &mut notes).await?;
            notes.cause = program.hint().cloned();
            if notes.cause.is_none() {
                notes.cause = find_cause(&mut program, &positions[0], &notes).await;
            }
            anyhow::Ok(early_end)
        };
        // Dropping the unfinished work is what kills the program.
        let early_end = tokio::select! {
            outcome = work => outcome?,
            () = sleep_while_awake(self.budget.unwrap_or(Duration::MAX)) => Some(EarlyEnd::Budget),
            _ = stop => Some(EarlyEnd::Stopped),
        };
        let Notes { grader, kind, cause, .. } = notes;
        let grade = grader.finish(positions.len());
        Ok(Findings {
            early_end: early_end.filter(|_| !grade.complete),
            grade,
            kind,
            planned: positions.len(),
            cause,
        })
    }

    /// The positions of the program's own games come first, because they matter most.
    async fn ask_all(
        &self,
        program: &mut Program,
        positions: &[Game],
        notes: &mut Notes,
    ) -> Result<Option<EarlyEnd>> {
        let mut asked = HashSet::new();
        let start = Game::new(Shape::CLASSIC, Mark::X);
        let sides = Mark::BOTH.into_iter().filter(|&side| self.side.includes(side));
        let mut own_games: VecDeque<(Mark, Game)> =
            sides.map(|side| (side, start.clone())).collect();
        while let Some((side, game)) = own_games.pop_front() {
            let is_programs_turn = game.turn() == side;
            if game.ending().is_some() || (is_programs_turn && !asked.insert(game.board().clone()))
            {
                continue;
            }
            if is_programs_turn && let Some(end) = self.ask(program, &game, true, notes).await? {
                return Ok(Some(end));
            }
            let chosen = notes.grader.move_in(&game);
            let possible = game
                .successors()
                .filter(|&(square, _)| !is_programs_turn || chosen == Some(square));
            own_games.extend(possible.map(|(_, next)| (side, next)));
        }
        for game in positions.iter().filter(|game| !asked.contains(game.board())) {
            if let Some(end) = self.ask(program, game, false, notes).await? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    async fn ask(
        &self,
        program: &mut Program,
        game: &Game,
        is_reachable: bool,
        notes: &mut Notes,
    ) -> Result<Option<EarlyEnd>> {
        let mut answer = program.ask(game).await?;
        self.progress.inc(1);
        notes.asked += 1;
        // A second answer is found at the last position if not before, so no verdict depends on luck.
        let is_first_or_last = notes.asked == 1 || notes.asked == notes.planned;
        let wait = if is_first_or_last { TIME_FOR_A_SECOND_ANSWER } else { Duration::ZERO };
        if program.has_answered_twice(wait).await {
            answer.outcome = Err(Fault::AnsweredTwice);
        }
        let mut end = None;
        match &answer.outcome {
            Ok(_) => notes.has_answered = true,
            Err(Fault::AnsweredTwice) => end = Some(EarlyEnd::AnsweredTwice),
            Err(Fault::TimedOut { .. }) => {
                notes.time_outs += 1;
                end = (notes.time_outs == MAX_TIME_OUTS).then_some(EarlyEnd::TimeOuts);
            }
            Err(_) if notes.has_answered => {
                notes.first_late_fault.get_or_insert_with(|| game.clone());
            }
            // Each of these needs a new process, which is too slow to repeat thousands of times.
            Err(exit @ (Fault::Exited(_) | Fault::Silent | Fault::CalledExit)) => {
                let exit = exit.to_string();
                notes.equal_exits = if exit == notes.last_exit { notes.equal_exits + 1 } else { 1 };
                notes.last_exit = exit;
                end = (notes.equal_exits == MAX_EQUAL_EXITS).then_some(EarlyEnd::Exits);
            }
            Err(_) => {}
        }
        notes.grader.add(game, answer, is_reachable);
        Ok(end)
    }
}

/// These extra questions are not counted in the grade.
async fn find_cause(program: &mut Program, first: &Game, notes: &Notes) -> Option<String> {
    if notes.time_outs > 0 && !notes.has_answered {
        let took = program.slow_start(first).await?;
        return Some(format!(
            "Your program is slow to start. Its first answer took {:.1} s, and its next was quick. \
             Starting counts as thinking here, so start faster, or give a longer --timeout.",
            took.as_secs_f64()
        ));
    }
    let failed = notes.first_late_fault.as_ref()?;
    for _ in 0..FRESH_STARTS {
        program.stop();
        program.ask(failed).await.ok()?.outcome.ok()?;
    }
    let cause = "Your program seems to keep state between positions: a fresh start answers a board on \
                 which it failed. Each board comes from another game, so use only the board that is \
                 passed in, and no counter or list from earlier moves.";
    Some(cause.into())
}
