//! A player's visit, a file for each stage: `joining`, `seating`, `playing`, `rematch` and `leaving`.
//! `events` is the way in, and passes each event to its stage.
//!
//! Two players can meet and play without a tournament. Where one may have a say, these files call a
//! hook whose name starts with `tournaments_`. With no tournament, each hook does nothing.

mod events;
mod instructions;
mod joining;
mod leaving;
mod playing;
mod rematch;
pub(crate) mod restore;
mod seating;
mod watchers;
