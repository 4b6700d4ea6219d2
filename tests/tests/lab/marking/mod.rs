//! `ttt check --assignment`: one student's mark.

mod built_in_assignments;
#[cfg(target_os = "linux")]
mod confinement;
mod fair_marks;
mod given_files;
mod machines;
mod mutants;
mod own_assignments;
mod reports;
mod roles;
mod wrong_solutions;
