//! The server's data folder.

mod data_folder;
mod earlier_releases;
