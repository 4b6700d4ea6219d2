//! Runs one student's program and marks it. It knows no network and no screen.
//!
//! Each layer uses only those before it:
//!
//! 1. `system`: what differs between operating systems.
//! 2. `run`: starts, confines, calls and stops a program.
//! 3. `submission`: which file is the student's, and whether an adapter is used.
//! 4. `ai`: asks an AI about every position, and gives a verdict.
//! 5. `assignment`: reads an assignment's file, and marks its parts.
//! 6. `worker`: does either in a process of its own, confined and in a copy of the student's files.
//!
//! The items are public only so that `ttt` can use them. They may change in any release.

pub mod ai;
pub mod assignment;
pub mod run;
pub mod submission;
pub mod system;
pub mod worker;
