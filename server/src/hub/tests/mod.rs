//! The hub in virtual time, on the real store.

mod absence;
mod audit;
mod lab;
mod pairing;
mod simulation;
mod status;
mod tournament_simulation;
mod tournaments;
mod watching;
