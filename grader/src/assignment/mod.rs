//! Marks an assignment. An instructor's file says which function has which **role**, such as
//! `has-won`. Each function is a **part** with its own points, and its role gives its **checks**.
//!
//! `file` reads the file into an `Assignment`. `marking` starts a student's file, and `marker` runs
//! each part's checks, which are in `roles`. That gives a `Scorecard`, which `report` writes out.

mod board;
mod built_in;
mod call;
mod case;
mod doubts;
mod feedback;
mod file;
mod form;
pub mod gradescope;
mod handout;
mod lesson;
mod marker;
mod marking;
mod near_miss;
mod numbering;
mod object;
mod own_board;
mod points;
mod program;
mod recorder;
pub mod report;
mod role;
mod roles;
mod score;
mod scorecard;
mod stand_ins;
mod student;
#[cfg(test)]
mod tests;
mod trial;
mod value;
mod work;

pub use self::built_in::{BUILT_IN, BuiltIn, find, guess_for};
pub use self::feedback::{Diagram, Feedback, PartLine};
pub use self::file::parse;
pub use self::handout::{Assignment, Handout, TextFile};
pub(crate) use self::marking::{Marking, mark, record};
pub use self::points::set_points;
pub use self::recorder::FoundAi;
pub use self::score::Score;
pub use self::scorecard::NO_DIAGNOSIS;
pub use self::scorecard::Scorecard;
