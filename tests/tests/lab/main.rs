//! The real programs, used as a lab uses them. One test binary keeps linking quick.

mod adapters;
mod class;
mod crashes;
mod forged;
mod grading;
mod guards;
mod joining;
mod load;
mod misbehaving;
mod namespaces;
mod offline;
mod resuming;
mod storage;
#[cfg(target_os = "linux")]
mod terminal;
mod unreachable;
mod watching;
mod web;
