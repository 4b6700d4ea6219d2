//! A player's visit, a file for each stage: `joining`, `seating`, `playing`, `rematch` and `leaving`.
//! `events` is the way in, and passes each event to its stage. `lobby`, `challenging` and `offering`
//! are more ways to find an opponent, and they all end at `seat_pair`.
//!
//! Two players can meet and play without a tournament. Where one may have a say, these files call a
//! hook with `tournament` in its name. With no tournament, each hook does nothing.

pub(crate) mod announcing;
mod challenging;
mod events;
mod instructions;
mod joining;
mod leaving;
mod lobby;
mod offering;
mod pairing;
mod playing;
mod rematch;
pub(crate) mod restore;
mod seating;
mod watchers;
