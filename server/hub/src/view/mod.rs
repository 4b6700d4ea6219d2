//! Reads the hub for those who only look at it. Nothing here changes it.

mod lobby;
pub mod status;
pub mod wall;
pub mod wall_bracket;
pub mod wall_layout;
