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
pub(super) mod moving;
mod new_board;
mod place;
mod random_move;
mod show;
mod typing;
mod whose_turn;
mod winner;

use super::case::Checked;
use super::handout::{Assignment, Part};
use super::role::{Check, Role};
use super::student::Student;

pub(super) static ALL: [Role; 20] = [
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

pub(super) fn checks_of(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let mut checks = (part.role.checks)(assignment, part);
    if probe_of(assignment, part).is_some() {
        checks.extend(counting::checks(part));
    }
    checks
}

/// Notes how the function tells squares, so that the checks can ask it in its own way.
pub(super) fn find_its_numbering(student: &mut Student) -> anyhow::Result<()> {
    match probe_of(student.assignment, student.part) {
        Some(probe) => counting::find_numbering(student, probe),
        None => Ok(()),
    }
}

/// An AI that must mark its square never names one.
fn probe_of(assignment: &Assignment, part: &Part) -> Option<fn(&mut Student) -> Checked> {
    if part.role.chooses_a_square && moving::must_mark(assignment, part) {
        None
    } else {
        part.role.probe
    }
}
