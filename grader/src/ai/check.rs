//! Asks a program about each position, and looks for the causes of its faults.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use ttt_protocol::{Game, Mark, Shape};

use super::judge::{Grade, live_positions};
use super::player::Program;
use super::position::ProgramKind;
use crate::run::timer::{Limit, wait_out};
use crate::run::{Fault, Unrunnable};

const MAX_TIME_OUTS: usize = 3;
/// This is more than the positions with at most one mark, so it has been tried as both sides.
const MAX_EQUAL_EXITS: usize = 12;
const TIME_FOR_A_SECOND_ANSWER: Duration = Duration::from_millis(50);
/// A program that uses chance fails that often and then passes that often less than once in 10^8.
const REPEATED_FAULTS: usize = 100;
const FRESH_STARTS: usize = 5;
/// In a hurry, a move after a time-out gets this long, or ten times the slowest answer so far.
const TIME_IN_A_HURRY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum GradedSides {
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

pub struct Findings {
    pub grade: Grade,
    pub(crate) kind: ProgramKind,
    pub(crate) planned: usize,
    pub(crate) early_end: Option<EarlyEnd>,
    /// The likely cause of its faults, in a sentence.
    pub cause: Option<String>,
}

pub struct Check<'a> {
    pub side: GradedSides,
    pub budget: Option<Duration>,
    /// A time-out settles the verdict. In a class, others wait, so later moves then get less time.
    pub is_in_a_hurry: bool,
    /// It is told how many positions have been asked, and how many are planned.
    pub progress: &'a dyn Fn(usize, usize),
}

/// What has been learned so far. It is kept when the asking is cut short.
#[derive(Default)]
struct Notes {
    grade: Grade,
    kind: ProgramKind,
    cause: Option<String>,
    /// The first position that failed although an earlier one had been answered.
    first_late_fault: Option<Game>,
    planned: usize,
    asked: usize,
    time_outs: usize,
    is_loaded: bool,
    has_answered: bool,
    slowest_answer: Duration,
    last_exit: String,
    equal_exits: usize,
}

impl<'a> Check<'a> {
    /// For one student of a class. Nobody watches its progress.
    pub(crate) fn in_a_class(side: GradedSides, budget: Option<Duration>) -> Check<'a> {
        Check { side, budget, is_in_a_hurry: true, progress: &|_, _| {} }
    }

    /// Fails only if the program cannot be run at all.
    pub async fn run(
        self,
        start: impl Future<Output = Result<Program>>,
        stop: impl Future,
    ) -> Result<Findings> {
        let mut positions = live_positions();
        positions.retain(|game| self.side.includes(game.turn()));
        let mut notes = Notes { planned: positions.len(), ..Notes::default() };
        let work = async {
            let mut program = start.await?;
            notes.is_loaded = true;
            (self.progress)(0, notes.planned);
            notes.kind = program.kind().clone();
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
            () = wait_out(Limit::of(self.budget.unwrap_or(Duration::MAX))) => Some(EarlyEnd::Budget),
            _ = stop => Some(EarlyEnd::Stopped),
        };
        if !notes.is_loaded {
            let when = if early_end == Some(EarlyEnd::Budget) {
                "its --budget ran out"
            } else {
                "it was stopped"
            };
            bail!(Unrunnable(format!(
                "the file was still loading when {when}, so no move was asked for; look for an \
                 endless loop outside its functions"
            )));
        }
        let Notes { mut grade, kind, cause, planned, .. } = notes;
        grade.finish(planned);
        let early_end = if grade.complete { None } else { early_end };
        Ok(Findings { grade, kind, planned, early_end, cause })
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
            let chosen = notes.grade.move_in(&game);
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
        let began = Instant::now();
        let mut answer = program.ask(game).await?;
        notes.asked += 1;
        (self.progress)(notes.asked, notes.planned);
        // What a program prints as it starts is not about its first move.
        if notes.asked == 1 && answer.outcome.is_ok() && notes.kind.function.is_none() {
            answer.output.clear();
        }
        // A second answer is found at the last position if not before, so no verdict depends on luck.
        let is_first_or_last = notes.asked == 1 || notes.asked == notes.planned;
        let wait = if is_first_or_last { TIME_FOR_A_SECOND_ANSWER } else { Duration::ZERO };
        if program.has_answered_twice(wait).await {
            answer.outcome = Err(Fault::AnsweredTwice);
        }
        let mut end = None;
        match &answer.outcome {
            Ok(_) => {
                notes.has_answered = true;
                notes.slowest_answer = notes.slowest_answer.max(began.elapsed());
            }
            Err(Fault::AnsweredTwice) => end = Some(EarlyEnd::AnsweredTwice),
            Err(Fault::TimedOut { .. }) => {
                notes.time_outs += 1;
                if self.is_in_a_hurry {
                    let enough = TIME_IN_A_HURRY.max(10 * notes.slowest_answer);
                    program.limit.time = program.limit.time.min(enough);
                }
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
        notes.grade.add(game, answer, is_reachable);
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
    for _ in 0..REPEATED_FAULTS {
        let fault = program.ask(failed).await.ok()?.outcome.err()?;
        if matches!(
            fault,
            Fault::TimedOut { .. } | Fault::Exited(_) | Fault::Silent | Fault::CalledExit
        ) {
            return None;
        }
    }
    for _ in 0..FRESH_STARTS {
        program.stop();
        program.ask(failed).await.ok()?.outcome.ok()?;
    }
    let cause = "Your program seems to keep state between positions: a fresh start answers a board on \
                 which it failed. Each board comes from another game, so use only the board that is \
                 passed in, and no counter or list from earlier moves.";
    Some(cause.into())
}
