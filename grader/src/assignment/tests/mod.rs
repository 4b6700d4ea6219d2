//! Marking with Rust closures for a student, so that no other language is needed.

mod closures;
mod reports;
mod roles;
