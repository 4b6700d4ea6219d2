//! The real programs, used as a lab uses them. One test binary keeps linking quick.

mod adapters;
mod advice;
mod assignments;
mod class;
#[cfg(target_os = "linux")]
mod confinement;
#[cfg(target_os = "linux")]
mod console;
mod courses;
mod crashes;
mod fair_marks;
mod feedback;
mod forged;
mod formats;
mod gradebook;
mod grading;
mod guards;
mod joining;
mod layouts;
mod load;
#[cfg(target_os = "linux")]
mod lobby;
mod manual;
mod misbehaving;
mod mutants;
mod namespaces;
mod offline;
mod other_builds;
mod outages;
mod resuming;
mod roles;
mod sheet;
mod storage;
#[cfg(target_os = "linux")]
mod stray_input;
mod submissions;
mod surroundings;
#[cfg(target_os = "linux")]
mod term;
#[cfg(target_os = "linux")]
mod terminal;
mod tls;
mod unreachable;
mod updates;
mod watching;
mod web;
mod wrong_solutions;
