//! Reads the hub for those who only look at it. Nothing here changes it.

pub(crate) mod status;
pub(crate) mod wall;
pub(crate) mod wall_layout;
