//! Records the answers of a student's AI, so that a server can play from them and run no code.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use ttt_protocol::{Game, Mark, Recording, Shape, Square};

use super::board::{Board, FREE, O, board, other, square};
use super::call::Word;
use super::case::{Checked, catch};
use super::form::BoardShape;
use super::numbering::Numbering;
use super::program::Program;
use super::roles::moving::square_chosen;
use super::student::Student;
use super::trial::Trial;
use super::work::{TIME_FOR_A_CALL, Work};
use crate::run::timer::Limit;

/// An AI that uses chance is asked this often in each position, as far as the time allows.
const TIMES_ASKED: usize = 8;
const TIME_TO_ASK_AGAIN: Duration = Duration::from_secs(3);

/// Which part is the AI, and what the marking has found out about how to call it.
#[derive(Clone, Serialize, Deserialize)]
pub struct FoundAi {
    pub(super) part: String,
    shape: BoardShape,
    numbering: Numbering,
}

impl FoundAi {
    /// Of several AIs that are written, the last is taken, because a course ends with its best.
    pub(super) fn among(trials: &[Trial], shape: &BoardShape, work: &Work) -> Option<FoundAi> {
        let is_written = |trial: &&Trial| {
            trial.part.role.chooses_a_square
                && trial.function.is_some()
                && !work.is_untouched(trial.part)
        };
        let mut written = trials.iter().rev().filter(is_written);
        let trial = written.clone().find(|trial| !trial.has_failed()).or(written.next())?;
        let part = trial.part.name().to_owned();
        Some(FoundAi { part, shape: shape.clone(), numbering: trial.notes.numbering })
    }
}

/// An error says why the AI cannot play, with the board.
pub(super) fn record(program: &mut dyn Program, work: &Work, ai: &FoundAi) -> Result<Recording> {
    let part = work.assignment.parts.iter().find(|part| part.name() == ai.part);
    let part = part.context("the assignment has changed; check the file again")?;
    let function = Trial::new(part, work).function;
    let function = function.context("the file has changed; check it again")?;
    let mut student = Student::new(program, work, &ai.shape, part, &function);
    student.notes.numbering = ai.numbering;
    let mut recorder = Recorder {
        student,
        recording: Recording::default(),
        own_mark: None,
        reloads: false,
        end: work.conditions.end_of_searching,
    };
    let mut outcome = catch(recorder.ask_everywhere())?;
    // A right program may count its moves in a static field, as no real game has thousands.
    if outcome.as_ref().is_err_and(|failure| !failure.is_time_out) {
        recorder.reloads = true;
        outcome = catch(recorder.ask_everywhere())?.or(outcome);
    }
    let Err(failure) = outcome else { return Ok(recorder.recording) };
    let why = if failure.is_time_out && recorder.is_out_of_time() {
        "is too slow to record"
    } else {
        "goes wrong"
    };
    let code = recorder.student.code_of(&failure.case);
    bail!("{} {why} here.\n{}", ai.part, failure.describe(code, &ai.shape, work.conditions.ascii))
}

struct Recorder<'a> {
    student: Student<'a>,
    recording: Recording,
    /// The mark that the function always plays, if it has one. It then sees its own marks as that.
    own_mark: Option<u8>,
    /// Whether the file is loaded again before each call.
    reloads: bool,
    /// No call goes on past this.
    end: Option<Instant>,
}

impl Recorder<'_> {
    fn ask_everywhere(&mut self) -> Checked {
        self.recording = Recording::default();
        self.own_mark = self.find_own_mark()?;
        let start = Game::new(Shape::CLASSIC, Mark::X);
        self.ask_onwards_from(start.clone(), Mark::X)?;
        self.ask_onwards_from(start, Mark::O)?;

        let end = self.end;
        let soon = Instant::now() + TIME_TO_ASK_AGAIN;
        self.end = Some(end.map_or(soon, |end| end.min(soon)));
        let outcome = catch(self.ask_again())?;
        let has_run_out = self.is_out_of_time();
        self.end = end;
        match outcome {
            Err(failure) if !(failure.is_time_out && has_run_out) => Err(failure.into()),
            _ => Ok(()),
        }
    }

    /// A function that marks the board without being told its mark is the computer's, and plays O.
    fn find_own_mark(&mut self) -> Checked<Option<u8>> {
        let (assignment, part) = (self.student.assignment, self.student.part);
        if part.call.has(Word::Mark) || assignment.board_keeps_the_turn() {
            return Ok(None);
        }
        if part.mark.is_some() || part.returns.none.is_some() {
            return Ok(part.mark);
        }
        // A faulty function may write an O where there is one, so the second board has none.
        for before in [board("XOX XOO .X."), board("X.. ... ...")] {
            let case = self.student.on(before).with_mark(O).should("choose one free square");
            let called = self.student.call_within(&case, self.limit())?;
            if self.student.board_after(&case, &called)? != before {
                return Ok(Some(O));
            }
        }
        Ok(None)
    }

    /// Gets an answer in every position that can follow, while the AI plays this side. A position
    /// that has one already has them for all that follows it.
    fn ask_onwards_from(&mut self, start: Game, side: Mark) -> Checked {
        let mut games = VecDeque::from([start]);
        let mut answered = Vec::new();
        let mut seen = HashSet::new();
        while let Some(game) = games.pop_front() {
            if game.ending().is_some() || !seen.insert(game.board().clone()) {
                continue;
            }
            if game.turn() != side {
                games.extend(game.successors().map(|(_, next)| next));
            } else if self.recording.answers(&game).is_empty() {
                let square = self.ask(&game)?;
                games.push_back(after(&game, square));
                answered.push((game, square));
            }
        }
        // They are added only now, so that running out of time leaves no answer that leads to a gap.
        for (game, square) in answered {
            self.recording.add(&game, square);
        }
        Ok(())
    }

    /// The openings come first, because they matter most if the time runs out.
    fn ask_again(&mut self) -> Checked {
        let mut games: Vec<&Game> = Recording::positions().iter().collect();
        games.sort_by_key(|game| game.ply());
        for _ in 1..TIMES_ASKED {
            let mut uses_chance = false;
            for game in &games {
                let known = self.recording.answers(game);
                if known.is_empty() || known.len() == game.board().empty_squares().count() {
                    continue;
                }
                let square = self.ask(game)?;
                if !known.contains(&square) {
                    uses_chance = true;
                    self.ask_onwards_from(after(game, square), game.turn())?;
                    self.recording.add(game, square);
                }
            }
            // Many a search draws only its opening, and may have drawn the same one again.
            if !uses_chance {
                games.retain(|game| game.ply() <= 1);
            }
        }
        Ok(())
    }

    fn ask(&mut self, game: &Game) -> Checked<Square> {
        let mut shown = Board::of(game);
        let mut mark = shown.turn();
        if self.own_mark.is_some_and(|own| own != mark) {
            shown = Board(shown.0.map(|cell| if cell == FREE { FREE } else { other(cell) }));
            mark = other(mark);
        }
        let should = format!("choose one free square for {}", self.student.name_of(mark));
        let case = self.student.on(shown).with_mark(mark).should(should);
        if self.is_out_of_time() {
            let mut failure = case.failed("The time for all of its answers had run out.");
            failure.is_time_out = true;
            return Err(failure.into());
        }
        if self.reloads {
            self.student.program.reload();
        }
        let called = self.student.call_within(&case, self.limit())?;
        Ok(square(square_chosen(&mut self.student, &case, &called)?))
    }

    fn limit(&self) -> Limit {
        let mut limit = TIME_FOR_A_CALL;
        if self.student.part.role.searches {
            limit = Limit::of(self.student.work.conditions.timeout);
        }
        if let Some(end) = self.end {
            limit.time = limit.time.min(end.saturating_duration_since(Instant::now()));
        }
        limit
    }

    fn is_out_of_time(&self) -> bool {
        self.end.is_some_and(|end| Instant::now() >= end)
    }
}

/// The position after a move that is known to be legal.
fn after(game: &Game, square: Square) -> Game {
    let mut next = game.clone();
    next.play(game.turn(), square).expect("only a free square is taken for an answer");
    next
}
