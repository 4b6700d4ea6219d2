//! The roster as its file now is. An instructor may change the file while the server runs.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use tracing::{info, warn};
use ttt_hub::names::{is_same_student, is_second_name};
use ttt_protocol::Name;
use ttt_screen::is_called;
use ttt_sheets::{ChosenColumns, NotFound, Roster, RosterError, Student, Table, read_roster};

const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
#[error("cannot use the roster {}: {}", .0.display(), .1)]
pub(crate) struct BadRoster(PathBuf, RosterError);

#[derive(Clone)]
pub(crate) struct RosterFile {
    pub path: PathBuf,
    pub columns: Option<ChosenColumns>,
}

/// When the file was last changed, and its length.
type Stamp = Option<(SystemTime, u64)>;

impl RosterFile {
    /// Also says in words where the names came from.
    pub(crate) fn read(&self) -> Result<(Roster, String), BadRoster> {
        let read = || read_roster(&Table::read(&self.path)?, self.columns.as_ref());
        read().map_err(|why| BadRoster(self.path.clone(), why))
    }

    fn stamp(&self) -> Stamp {
        let facts = self.path.metadata().ok()?;
        Some((facts.modified().ok()?, facts.len()))
    }
}

pub(crate) struct CurrentRoster {
    file: RosterFile,
    /// It is held while the file is read, so that a class that joins at once reads it only once.
    stamp: tokio::sync::Mutex<Stamp>,
    state: Mutex<State>,
}

struct State {
    roster: Roster,
    /// The names on the earlier rosters. A client redials with the name that it was given.
    earlier_names: HashSet<String>,
}

impl CurrentRoster {
    /// Also returns a line for the instructor.
    pub(crate) fn open(file: RosterFile) -> Result<(Arc<CurrentRoster>, String), BadRoster> {
        let stamp = file.stamp().into();
        let (roster, source) = file.read()?;
        let line = format!(
            "{}, read from {source}",
            ttt_screen::counted(roster.students().len(), "student")
        );
        let state = Mutex::new(State { roster, earlier_names: HashSet::new() });
        Ok((Arc::new(CurrentRoster { file, stamp, state }), line))
    }

    pub(crate) async fn follow_changes(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            self.read_again_if_changed().await;
        }
    }

    pub(crate) fn find(&self, typed: &Name) -> Result<Student, NotFound> {
        let state = self.state();
        // A client redials with the name that it was given, such as `Ann Lee (bot)`.
        if is_second_name(typed)
            && let Some(student) =
                state.roster.students().iter().find(|student| is_same_student(&student.name, typed))
        {
            return Ok(student.clone());
        }
        state.roster.find(typed).cloned()
    }

    pub(crate) fn names(&self) -> Vec<Name> {
        self.state().roster.students().iter().map(|student| student.name.clone()).collect()
    }

    /// The student with this first name, if there is just one.
    pub(crate) fn only_one_called(&self, typed: &Name) -> Option<Name> {
        let state = self.state();
        let mut found =
            state.roster.students().iter().filter(|student| is_called(&student.name, typed));
        found.next().filter(|_| found.next().is_none()).map(|student| student.name.clone())
    }

    /// A student who has just been added need not wait for the next look at the file.
    pub(crate) async fn admit(&self, typed: &Name, redial: bool) -> Result<Student, NotFound> {
        if self.find(typed).is_err() {
            self.read_again_if_changed().await;
        }
        self.find(typed).or_else(|why| {
            let was_given = redial && self.state().earlier_names.contains(&typed.folded());
            was_given.then(|| Student { name: typed.clone(), id: None, login: None }).ok_or(why)
        })
    }

    async fn read_again_if_changed(&self) {
        let mut stamp = self.stamp.lock().await;
        let (file, known) = (self.file.clone(), *stamp);
        // A file may be on a slow drive, and moves must not wait for it.
        let look = move || {
            let now = file.stamp();
            (now != known).then(|| (now, file.read()))
        };
        let Ok(Some((now, outcome))) = tokio::task::spawn_blocking(look).await else { return };
        *stamp = now;
        match outcome {
            Ok((roster, _)) => {
                info!(students = roster.students().len(), "read the roster again");
                let mut state = self.state();
                let old = std::mem::replace(&mut state.roster, roster);
                state
                    .earlier_names
                    .extend(old.students().iter().map(|student| student.name.folded()));
            }
            Err(error) => warn!(reason = error.to_string(), "the old roster stays"),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
