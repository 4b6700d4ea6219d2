//! A player's visit, a file for each stage: `joining`, `seating`, `playing`, `rematch` and `leaving`.
//! `events` is the way in, and passes each event to its stage. `telling` is the way out. `lobby`,
//! `challenging`, `offering` and `pairing` are more ways to find an opponent, and all end at `seat_pair`.
//!
//! Two players can meet and play without a tournament. `entering` is a player's side of one, `steering`
//! is the instructor's, and `tournaments` carries out what a tournament asks for.

pub(crate) mod announcing;
mod challenging;
pub(crate) mod entering;
mod events;
mod instructions;
mod joining;
pub(crate) mod lapsing;
mod leaving;
mod lobby;
mod offering;
mod pairing;
mod playing;
mod recorded;
mod rematch;
pub(crate) mod restore;
mod seating;
mod steering;
mod telling;
pub(crate) mod tournaments;
mod watchers;
mod working;
