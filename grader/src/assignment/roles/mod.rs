//! The roles, one to a file. A new role is such a file, which is then named in `ALL`.
//!
//! Four files hold what several roles share: `asking` and `typing` for those that read a square
//! from the keyboard, `moving` for those that choose one, and `counting` for all that are told one.

mod after_move;
mod ask_again;
mod ask_mark;
mod ask_move;
mod ask_square;
mod asking;
mod best_move;
mod clear;
mod coin;
mod counting;
mod examples;
mod free_squares;
mod has_won;
mod is_free;
mod is_full;
mod is_over;
mod moving;
mod new_board;
mod place;
mod random_move;
mod show;
mod typing;
mod whose_turn;
mod winner;

use super::handout::{Assignment, Part};
use super::role::{Check, Effect, Role};
use super::student::Student;

static ALL: [Role; 20] = [
    new_board::ROLE,
    clear::ROLE,
    show::ROLE,
    is_free::ROLE,
    free_squares::ROLE,
    whose_turn::ROLE,
    place::ROLE,
    after_move::ROLE,
    has_won::ROLE,
    is_full::ROLE,
    is_over::ROLE,
    winner::ROLE,
    ask_move::ROLE,
    ask_square::ROLE,
    ask_mark::ROLE,
    ask_again::ROLE,
    coin::ROLE,
    random_move::ROLE,
    best_move::ROLE,
    examples::ROLE,
];

/// An underscore is as good as a hyphen.
pub(super) fn named(name: &str) -> Result<&'static Role, String> {
    let spelled = name.trim().replace('_', "-");
    ALL.iter().find(|role| role.name.eq_ignore_ascii_case(&spelled)).ok_or_else(|| {
        let names: Vec<&str> = ALL.iter().map(|role| role.name).collect();
        format!("there is no role {name:?}; the roles are {}", names.join(", "))
    })
}

pub(super) fn of(part: &Part) -> &'static Role {
    named(&part.role).expect("a part's role was found when its file was read")
}

pub(super) fn checks_of(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let role = of(part);
    let mut checks = (role.checks)(assignment, part);
    if role.probe.is_some() {
        checks.extend(counting::checks(part));
    }
    checks
}

/// Notes how the function tells squares, so that the checks can ask it in its own way.
pub(super) fn find_its_numbering(student: &mut Student) {
    student.notes.numbering = student.part.numbering;
    if let Some(probe) = of(student.part).probe {
        counting::find_numbering(student, probe);
    }
}

/// Whether its checks need to read the board after a call.
pub(super) fn looks_at_the_board(part: &Part) -> bool {
    of(part).effect != Effect::Other
}
