//! The instructor's commands.

mod commands;
#[cfg(target_os = "linux")]
mod console;
#[cfg(target_os = "linux")]
mod rosters_and_attendance;
mod unusual_machines;
