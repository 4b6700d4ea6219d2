//! The file that lets a new terminal take a seat back.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use ttt_protocol::{Join, Key, Name};
use ttt_screen::Address;

use crate::system;

#[derive(Serialize, Deserialize)]
struct Contents {
    key: Key,
    /// The name that we asked for, and the one that we got, which may be numbered, or a roster's.
    asked: Name,
    name: Name,
    room: Option<Name>,
    live_match: Option<u64>,
    /// The address at which the server last answered. Older files have none.
    address: Option<SocketAddr>,
}

/// Locked for as long as this client runs, so that a second terminal is a second player.
pub(super) struct SeatFile {
    file: File,
    contents: Contents,
}

impl SeatFile {
    /// Puts a saved key that no running client holds in `join`, or else saves the key of `join`.
    pub(super) fn claim(
        address: &Address,
        peer: SocketAddr,
        join: &mut Join,
    ) -> io::Result<SeatFile> {
        SeatFile::claim_in(&state_folder()?.join("seats"), address, peer, join)
    }

    fn claim_in(
        seats: &Path,
        address: &Address,
        peer: SocketAddr,
        join: &mut Join,
    ) -> io::Result<SeatFile> {
        let folder = seats.join(folder_name(&address.host, address.port));
        let mut seat = match reuse(saved_for(seats, &folder, peer), join) {
            Some(seat) => seat,
            None => create(&folder, join)?,
        };
        join.key = seat.contents.key;
        join.last_match = seat.contents.live_match;
        seat.contents.room = join.request.room().cloned();
        seat.contents.address = Some(peer);
        seat.save()?;
        // The server must not hear of a key that a power cut could still take from us.
        seat.file.sync_all()?;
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

/// A program that we are starting may hold a copy of the open file, and with it the lock.
impl Drop for SeatFile {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

/// Where the client keeps what it remembers.
pub(super) fn state_folder() -> io::Result<PathBuf> {
    let home = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    Ok(home.state_dir().unwrap_or_else(|| home.data_dir()).join("ttt"))
}

fn folder_name(host: &str, port: u16) -> String {
    format!("{}_{port}", host.replace(':', "_"))
}

/// A seat's file, what it holds, and when it was last written.
type Saved = (PathBuf, Contents, SystemTime);

fn read(path: PathBuf) -> Option<Saved> {
    let contents = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
    let modified = path.metadata().ok()?.modified().ok()?;
    Some((path, contents, modified))
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// The seats on this server, under any spelling of its address. A key must never go to another
/// server, so two spellings are the same only if one has led to the address that now answers.
fn saved_for(seats: &Path, own_folder: &Path, peer: SocketAddr) -> Vec<Saved> {
    let peers_folder = seats.join(folder_name(&peer.ip().to_string(), peer.port()));
    let mut found = Vec::new();
    for folder in paths_in(seats) {
        for (path, seat, modified) in paths_in(&folder).into_iter().filter_map(read) {
            if folder == own_folder || folder == peers_folder || seat.address == Some(peer) {
                found.push((path, seat, modified));
            }
        }
    }
    found
}

fn reuse(mut seats: Vec<Saved>, join: &Join) -> Option<SeatFile> {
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
    // A new file is safe only once its folders are synced too. Windows cannot do that, or need it.
    for above in folder.ancestors() {
        let _ = File::open(above).and_then(|above| above.sync_all());
    }
    let asked = join.name.clone();
    let name = join.name.clone();
    Ok(SeatFile {
        file,
        contents: Contents {
            key: join.key,
            asked,
            name,
            room: None,
            live_match: None,
            address: None,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{fixed_name, link::new_join};

    /// `peer` is the address that `typed` has led to.
    fn claim_at(seats: &Path, typed: &str, peer: &str, mut join: Join) -> (SeatFile, Join) {
        let peer = peer.parse().unwrap();
        (SeatFile::claim_in(seats, &typed.parse().unwrap(), peer, &mut join).unwrap(), join)
    }

    fn claim(seats: &Path, name: &'static str, renumber: bool) -> (SeatFile, Join) {
        let join = Join { renumber, ..new_join(fixed_name(name), Default::default()) };
        claim_at(seats, "lab", "192.0.2.7:7333", join)
    }

    #[test]
    fn a_key_goes_to_every_spelling_of_its_server_and_to_no_other_server() {
        for first in ["lab", "192.0.2.7"] {
            let seats = tempfile::tempdir().unwrap();
            let key_for = |typed, peer| {
                let join = new_join(fixed_name("ada"), Default::default());
                claim_at(seats.path(), typed, peer, join).1.key
            };
            let key = key_for(first, "192.0.2.7:7333");
            for typed in ["192.0.2.7", "lab", "tls://lab.example", "https://LAB.example.:7333/"] {
                assert_eq!(key_for(typed, "192.0.2.7:7333"), key);
            }
            assert_ne!(key_for("other", "192.0.2.8:7333"), key);
            assert_ne!(key_for("lab:80", "192.0.2.7:80"), key);
        }
    }

    #[test]
    fn of_two_free_keys_the_one_with_a_live_match_is_reused() {
        let folder = tempfile::tempdir().unwrap();
        let (mut second, seated) = claim(folder.path(), "ada", true);
        second.note(&fixed_name("ada2"), Some(7));
        let (first, idle) = claim(folder.path(), "ada", true);
        assert_ne!(idle.key, seated.key);
        drop((first, second));
        fs::write(folder.path().join("lab_7333/damaged.json"), b"\xff{").unwrap();

        let (_, reused) = claim(folder.path(), "ADA", true);
        assert_eq!((reused.key, reused.last_match), (seated.key, Some(7)));
        assert_eq!(claim(folder.path(), "ada", false).1.key, idle.key);
        assert_eq!(claim(folder.path(), "ada2", false).1.key, seated.key);
        assert!(![idle.key, seated.key].contains(&claim(folder.path(), "bob", true).1.key));
    }
}
