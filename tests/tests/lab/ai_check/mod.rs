//! `ttt check` and `ttt bot` on a student's AI.

mod advice;
mod misbehaving_programs;
mod source_files;
mod verdicts;
