//! The server that `ttt join` last got into, so that its address need be typed only once.

use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use ttt_protocol::Name;

use super::remote::Remote;
use super::seat::state_folder;
use crate::system;

const FILE: &str = "last-server.json";

/// The password is left out, because it is not ours to store.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastServer {
    /// As it could be typed.
    pub address: String,
    /// `None` is the login name.
    pub name: Option<Name>,
    pub ca: Option<PathBuf>,
}

impl LastServer {
    pub(crate) fn of(remote: &Remote) -> LastServer {
        let scheme = if remote.address.has_tls { "tls://" } else { "" };
        LastServer {
            address: format!("{scheme}{}", remote.address),
            name: remote.name.clone(),
            ca: remote.ca.as_ref().and_then(|file| std::path::absolute(file).ok()),
        }
    }

    pub(crate) fn load() -> Option<LastServer> {
        let text = fs::read(state_folder().ok()?.join(FILE)).ok()?;
        serde_json::from_slice(&text).ok()
    }

    pub(crate) fn save(&self) -> io::Result<()> {
        let folder = state_folder()?;
        system::create_private_folder(&folder)?;
        // Several terminals may do this at once, so each writes a whole file and then renames it.
        let file = tempfile::NamedTempFile::new_in(&folder)?;
        serde_json::to_writer(&file, self)?;
        file.persist(folder.join(FILE))?;
        Ok(())
    }
}
