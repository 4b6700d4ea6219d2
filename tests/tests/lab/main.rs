//! The real programs, used as a lab uses them. One test binary keeps linking quick.

mod ai_check;
mod class;
mod coding_hour;
mod instructor;
mod marking;
mod network;
mod playing;
mod project;
mod storage;
