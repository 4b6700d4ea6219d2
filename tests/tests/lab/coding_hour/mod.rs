//! The coding hour: work in a terminal, uploads, and the students' AIs.

mod ais;
mod upload_guards;
mod uploads;
pub(crate) mod work;
