//! The manual, the archives and the tools around the two programs.

mod load_generator;
mod manual;
mod other_systems;
