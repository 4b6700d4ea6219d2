//! One call that a check makes, and how it is shown when it goes wrong.

use serde_json::Value;

use super::board::{Board, FREE, O, X};
use super::call::{Call, Word};
use super::feedback::Diagram;
use super::form::{BoardShape, Form};
use super::numbering::{Numbering, Spot, Squares};
use crate::run::call::{the_object, tuple};

const BOARD_WIDTH: usize = 20;

pub(super) type Checked<T = ()> = Result<T, Stop>;

/// Why a check ends early.
pub(super) enum Stop {
    /// The function did something wrong.
    Failed(Failure),
    /// ttt cannot judge it, so the whole file gets no score.
    NoScore(anyhow::Error),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Failed(failure)
    }
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Stop {
        Stop::NoScore(error)
    }
}

/// For a check that goes on after a failure. With `?` after it, only `NoScore` ends the check.
pub(super) fn catch<T>(outcome: Checked<T>) -> anyhow::Result<Result<T, Failure>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Failed(failure)) => Ok(Err(failure)),
        Err(Stop::NoScore(error)) => Err(error),
    }
}

/// It says what to ask in the game's own terms. The course's file says how to pass that.
#[derive(Clone, Default)]
pub(super) struct Case {
    pub board: Option<Board>,
    pub mark: Option<u8>,
    pub spot: Option<Spot>,
    pub numbering: Numbering,
    /// Arguments that follow those of the call's words.
    pub extra_arguments: Vec<Value>,
    /// What a person types, a line at a time.
    pub typed: Vec<String>,
    /// It completes the sentence "It should …".
    pub should: String,
}

#[derive(Clone, Default)]
pub(super) struct Failure {
    pub case: Box<Case>,
    /// What the function did instead, in whole sentences.
    pub happened: String,
    after: Option<Board>,
    /// The common mistake that explains it. It may be empty.
    pub hint: String,
    pub printed: Vec<String>,
    pub is_time_out: bool,
    /// Whether the function returned, and its answer is what is wrong.
    pub has_returned: bool,
    /// Whether the check could not tell, because of a fault that another check shows.
    pub is_a_consequence: bool,
}

impl Case {
    pub(super) fn with_mark(mut self, mark: u8) -> Case {
        self.mark = Some(mark);
        self
    }

    pub(super) fn with_square(mut self, at: usize) -> Case {
        self.spot = Some(Spot::of(at));
        self
    }

    pub(super) fn typing(mut self, lines: &[impl ToString]) -> Case {
        self.typed = lines.iter().map(ToString::to_string).collect();
        self
    }

    pub(super) fn should(mut self, should: impl ToString) -> Case {
        self.should = should.to_string();
        self
    }

    pub(super) fn failed(&self, happened: impl ToString) -> Failure {
        let case = Box::new(self.clone());
        Failure { case, happened: happened.to_string(), ..Failure::default() }
    }

    pub(super) fn arguments(&self, call: &Call, shape: &BoardShape) -> Vec<Value> {
        let spot = self.spot.unwrap_or(Spot::of(0));
        let [row, column] = self.numbering.pair(spot);
        let argument = |word: &Word| match word {
            Word::Board if shape.form == Form::Object => the_object(),
            Word::Board => shape.write(self.board.unwrap_or(Board([FREE; 9]))),
            Word::Mark => shape.value_of(self.mark.unwrap_or(X)).clone(),
            Word::Row => row.into(),
            Word::Column => column.into(),
            Word::Position => self.numbering.position(spot).into(),
            Word::Square => tuple(vec![row.into(), column.into()]),
            Word::Scanner => serde_json::json!({ "scanner": true }),
            Word::Constant(value) => value.clone(),
        };
        call.words.iter().map(argument).chain(self.extra_arguments.clone()).collect()
    }

    /// The board with the course's own marks and numbers.
    fn diagram(&self, caption: &str, board: Board, shape: &BoardShape) -> Diagram {
        let Numbering { squares, first, .. } = self.numbering;
        let cell = |at: usize| match board.0[at] {
            FREE if squares == Squares::Position => format!("({})", at as i64 + first),
            mark @ (X | O) => name_of(mark, shape),
            other => char::from(other).to_string(),
        };
        let first = (squares == Squares::Pair).then_some(first);
        Diagram { caption: caption.to_owned(), cells: (0..9).map(cell).collect(), first }
    }
}

/// It has no frame, which saves two lines.
fn draw(diagram: &Diagram, ascii: bool) -> Vec<String> {
    let (bar, rule) =
        if ascii { ("|", "---+---+---") } else { ("│", "───┼───┼───") };
    let mut lines = vec![diagram.caption.clone()];
    if let Some(first) = diagram.first {
        lines.push(format!("   {first}   {}   {}", first + 1, first + 2));
    }
    for (row, cells) in (0..).zip(diagram.cells.chunks(3)) {
        if row > 0 {
            lines.push(format!("  {rule}"));
        }
        let label = diagram.first.map_or(" ".to_owned(), |first| (row + first).to_string());
        let cells: Vec<String> = cells.iter().map(|cell| format!("{cell:^3.3}")).collect();
        lines.push(format!("{label} {}", cells.join(bar)));
    }
    lines
}

/// What the course calls a mark, such as `X` or `1`.
pub(super) fn name_of(mark: u8, shape: &BoardShape) -> String {
    match shape.value_of(mark) {
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}

impl Failure {
    /// Also draws the board as the function left it or returned it.
    pub(super) fn showing(mut self, after: Board) -> Failure {
        self.after = Some(after);
        self
    }

    /// The first hint that applies is kept.
    pub(super) fn hint_if(mut self, applies: bool, hint: &str) -> Failure {
        if applies && self.hint.is_empty() {
            self.hint = hint.to_owned();
        }
        self
    }

    /// The board that the function was given, and the one that it left.
    pub(super) fn diagrams(&self, shape: &BoardShape) -> Vec<Diagram> {
        let given = self.case.board.map(|board| self.case.diagram("Given:", board, shape));
        let after = self.after.map(|board| self.case.diagram("Yours:", board, shape));
        given.into_iter().chain(after).collect()
    }

    /// Its boards side by side, and under them its words.
    pub(super) fn describe(&self, code: Vec<String>, shape: &BoardShape, ascii: bool) -> String {
        let mut lines: Vec<String> = Vec::new();
        for (number, diagram) in self.diagrams(shape).iter().enumerate() {
            let drawn = draw(diagram, ascii);
            lines.resize(drawn.len(), String::new());
            let width = number * BOARD_WIDTH;
            for (left, right) in lines.iter_mut().zip(drawn) {
                *left = format!("{left:<width$}{right}");
            }
        }
        lines.push(self.words(code));
        lines.join("\n")
    }

    /// `code` is the lines that show what ttt called.
    pub(super) fn words(&self, code: Vec<String>) -> String {
        let case = &self.case;
        let mut lines = code;
        if !case.typed.is_empty() {
            let quoted: Vec<String> = case.typed.iter().map(|line| format!("\"{line}\"")).collect();
            lines.push(format!("Typed, a line each: {}", quoted.join(" ")));
        }
        lines.push(format!("It should {}.", case.should));
        lines.push(self.happened.clone());
        if !self.printed.is_empty() {
            lines.push("Its last output:".to_owned());
            lines.extend(self.printed.iter().map(|line| format!("  {line}")));
        }
        lines.push(self.hint.clone());
        lines.join("\n").trim_end().to_owned()
    }
}
