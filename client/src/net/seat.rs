//! The file that lets a new terminal take a seat back.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use ttt_protocol::{Join, Key, Name};

use super::Address;
use crate::system;

#[derive(Serialize, Deserialize)]
struct Contents {
    key: Key,
    /// The name that we asked for, and the one that we got, which may be numbered, or a roster's.
    asked: Name,
    name: Name,
    room: Option<Name>,
    live_match: Option<u64>,
}

/// Locked for as long as this client runs, so that a second terminal is a second player.
pub(super) struct SeatFile {
    file: File,
    contents: Contents,
}

impl SeatFile {
    /// Puts a saved key that no running client holds in `join`, or else saves the key of `join`.
    pub(super) fn claim(address: &Address, join: &mut Join) -> io::Result<SeatFile> {
        let home = etcetera::choose_base_strategy().map_err(io::Error::other)?;
        let server = format!("{}_{}", address.host.replace(':', "_"), address.port);
        let folder =
            home.state_dir().unwrap_or_else(|| home.data_dir()).join("ttt/seats").join(server);
        SeatFile::claim_in(&folder, join)
    }

    fn claim_in(folder: &Path, join: &mut Join) -> io::Result<SeatFile> {
        let mut seat = reuse(folder, join).map_or_else(|| create(folder, join), Ok)?;
        join.key = seat.contents.key;
        join.last_match = seat.contents.live_match;
        seat.contents.room = join.request.room().cloned();
        seat.save()?;
        Ok(seat)
    }

    pub(super) fn note(&mut self, name: &Name, live_match: Option<u64>) {
        if (name, live_match) != (&self.contents.name, self.contents.live_match) {
            self.contents.name = name.clone();
            self.contents.live_match = live_match;
            // The key is already saved, and the game matters more than this note.
            let _ = self.save();
        }
    }

    fn save(&mut self) -> io::Result<()> {
        // One write that never shrinks the file, so a kill cannot leave half of one.
        let text = format!("{:<700}\n", serde_json::to_string(&self.contents)?);
        self.file.rewind()?;
        self.file.write_all(text.as_bytes())
    }
}

fn reuse(folder: &Path, join: &Join) -> Option<SeatFile> {
    let read = |entry: fs::DirEntry| -> Option<(PathBuf, Contents, _)> {
        let contents = serde_json::from_slice(&fs::read(entry.path()).ok()?).ok()?;
        Some((entry.path(), contents, entry.metadata().ok()?.modified().ok()?))
    };
    let mut seats: Vec<_> = fs::read_dir(folder).ok()?.flatten().filter_map(read).collect();
    let name = join.name.folded();
    let room = join.request.room().map(Name::folded);
    seats.retain(|(_, seat, _)| {
        // A roster may have changed the name too, and that still means the same player.
        let is_numbered = seat.name.as_str().ends_with(|c: char| c.is_ascii_digit());
        seat.name.folded() == name
            || (seat.asked.folded() == name && (join.renumber || !is_numbered))
    });
    // Of several, the one most likely to have something waiting for it.
    seats.sort_by_key(|(_, seat, modified)| {
        Reverse((
            seat.live_match.is_some(),
            seat.room.as_ref().map(Name::folded) == room,
            *modified,
        ))
    });
    seats.into_iter().find_map(|(path, contents, _)| {
        let file = File::options().write(true).open(path).ok()?;
        file.try_lock().is_ok().then_some(SeatFile { file, contents })
    })
}

fn create(folder: &Path, join: &Join) -> io::Result<SeatFile> {
    system::create_private_folder(folder)?;
    let path = folder.join(format!("{:016x}.json", rand::random::<u64>()));
    let file = system::private_file_options().write(true).create_new(true).open(path)?;
    file.try_lock()?;
    let asked = join.name.clone();
    let name = join.name.clone();
    Ok(SeatFile {
        file,
        contents: Contents { key: join.key, asked, name, room: None, live_match: None },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{fixed_name, link::new_join};

    fn claim(folder: &Path, name: &'static str, renumber: bool) -> (SeatFile, Join) {
        let mut join = Join { renumber, ..new_join(fixed_name(name), Default::default()) };
        (SeatFile::claim_in(folder, &mut join).unwrap(), join)
    }

    #[test]
    fn of_two_free_keys_the_one_with_a_live_match_is_reused() {
        let folder = tempfile::tempdir().unwrap();
        let (mut second, seated) = claim(folder.path(), "ada", true);
        second.note(&fixed_name("ada2"), Some(7));
        let (first, idle) = claim(folder.path(), "ada", true);
        assert_ne!(idle.key, seated.key);
        drop((first, second));
        fs::write(folder.path().join("damaged.json"), b"\xff{").unwrap();

        let (_, reused) = claim(folder.path(), "ADA", true);
        assert_eq!((reused.key, reused.last_match), (seated.key, Some(7)));
        assert_eq!(claim(folder.path(), "ada", false).1.key, idle.key);
        assert_eq!(claim(folder.path(), "ada2", false).1.key, seated.key);
        assert!(![idle.key, seated.key].contains(&claim(folder.path(), "bob", true).1.key));
    }
}
