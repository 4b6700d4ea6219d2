//! What a role is. Each one is a file in `roles`, and works for both languages and every form of
//! board.

use serde_json::Value;

use super::board::{Board, FREE};
use super::call::{Call, Word};
use super::case::Checked;
use super::form::{BoardShape, Form};
use super::handout::{Assignment, Part};
use super::student::Student;

pub(super) struct Role {
    pub name: &'static str,
    /// A call that fits it, for an error message.
    pub example: &'static str,
    pub board: Takes,
    pub mark: Takes,
    pub square: Takes,
    pub effect: Effect,
    /// Whether the board that it makes or leaves is an empty one.
    pub makes_an_empty_board: bool,
    /// Whether a game may also give it a board of numbers, as a guide for the player.
    pub may_get_a_guide: bool,
    /// Whether it can be right only if it sees what each square holds. Counting moves is not enough.
    pub reads_the_squares: bool,
    pub reads_the_keyboard: bool,
    /// Whether it is an AI, which either marks a square or returns one.
    pub chooses_a_square: bool,
    /// Whether it may take long. A file with such a part may also fill a table as it loads.
    pub searches: bool,
    /// The keys of a part that it has a use for, beyond those that every part may have.
    pub keys: &'static [&'static str],
    pub accepts_keys: fn(&Part) -> Result<(), &'static str>,
    pub checks: fn(&Assignment, &Part) -> Vec<Check>,
    /// For a function that is told squares, or returns them: a small check that passes only in its own numbering.
    pub probe: Option<fn(&mut Student) -> Checked>,
    /// For a function that others may call: what a right one does. It gives `None` for a call
    /// that the handout says nothing about.
    pub right_answer: Option<fn(&Question) -> Option<RightAnswer>>,
}

/// Whether a call has an argument.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    Never,
    Maybe,
    Always,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Other,
    ChangesTheBoard,
    ReturnsABoard,
}

/// One sentence about a function, which is true or false.
pub(super) struct Check {
    /// Its share of the part's points, against the other checks' weights.
    pub weight: usize,
    pub sentence: String,
    pub run: Box<Test>,
}

type Test = dyn Fn(&mut Student) -> Checked;

/// A call that the student's other code has made.
pub(super) struct Question<'a> {
    pub part: &'a Part,
    pub shape: &'a BoardShape,
    pub board: Board,
    pub mark: Option<u8>,
    pub square: Option<usize>,
    /// The position is that of the board's unused item, and the student's function would look there.
    pub is_about_the_unused_item: bool,
}

impl Question<'_> {
    /// The board with the move made, if it is a legal one.
    pub(super) fn board_after_the_move(&self) -> Option<Board> {
        let at = self.square.filter(|&at| self.board.0[at] == FREE)?;
        Some(self.board.with(at, self.mark.unwrap_or(self.board.turn())))
    }
}

pub(super) enum RightAnswer {
    Returns(Value),
    ReturnsSquares(Vec<usize>),
    ReturnsBoard(Board),
    LeavesBoard(Board),
}

impl Check {
    pub(super) fn new(
        weight: usize,
        sentence: impl ToString,
        run: impl Fn(&mut Student) -> Checked + 'static,
    ) -> Check {
        Check { weight, sentence: sentence.to_string(), run: Box::new(run) }
    }
}

impl Role {
    /// A function of the board alone. Each role says how it differs from this.
    pub(super) const PLAIN: Role = Role {
        name: "",
        example: "",
        board: Takes::Always,
        mark: Takes::Never,
        square: Takes::Never,
        effect: Effect::Other,
        makes_an_empty_board: false,
        may_get_a_guide: false,
        reads_the_squares: false,
        reads_the_keyboard: false,
        chooses_a_square: false,
        searches: false,
        keys: &[],
        accepts_keys: |_| Ok(()),
        checks: |_, _| Vec::new(),
        probe: None,
        right_answer: None,
    };

    pub(super) fn accepts_call(&self, call: &Call, assignment: &Assignment) -> Result<(), String> {
        let name = self.name;
        let does_not_fit =
            |why: String| Err(format!("the role {name} {why}, as in {}", self.example));
        // Any function may be a method of the board.
        let has_board =
            if self.board == Takes::Never { call.has(Word::Board) } else { call.has_board() };
        for (takes, has, what) in [
            (self.board, has_board, "board"),
            (self.mark, call.has(Word::Mark), "mark"),
            (self.square, call.has_square(), "square"),
        ] {
            match (takes, has) {
                (Takes::Always, false) => return does_not_fit(format!("needs the {what}")),
                (Takes::Never, true) => return does_not_fit(format!("takes no {what}")),
                _ => {}
            }
        }
        if call.has(Word::Scanner) && !assignment.language.has_scanner() {
            return Err("only a Java method can take a scanner".to_owned());
        }
        if call.has_square() && !call.has_one_whole_square() {
            return does_not_fit("needs row and column, or position, or square".to_owned());
        }
        if call.is_method && (assignment.form() != Form::Object || call.has(Word::Board)) {
            return Err(
                "board. goes only with form = \"object\", in place of the word board".to_owned()
            );
        }
        if self.effect == Effect::ChangesTheBoard && assignment.form() == Form::Text {
            return Err(format!(
                "the role {name} changes its board, and text cannot be changed; use a role that \
                 returns its answer: new-board, after-move or ask-square"
            ));
        }
        if self.effect != Effect::Other && !assignment.can_read_the_board() {
            return Err(format!(
                "the role {name} looks at the board afterwards, so [board] needs a line such as \
                 get = \"board.at(row, column)\""
            ));
        }
        Ok(())
    }
}
