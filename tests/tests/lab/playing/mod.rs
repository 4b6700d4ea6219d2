//! Students find each other and play.

#[cfg(target_os = "linux")]
pub(crate) mod full_screen;
mod joining;
#[cfg(target_os = "linux")]
mod lobby;
mod offline;
#[cfg(target_os = "linux")]
mod stray_input;
mod watching;
pub(crate) mod web_pages;
