//! `ttt-server forget`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use ttt_screen::counted;

use crate::instructor::when::{self, When, date_text};
use crate::journal::date_now;
use crate::store::forget::Old;
use crate::store::{Store, StoreError, folder};

#[derive(clap::Args)]
pub(crate) struct ForgetOptions {
    /// Delete what is older than this: 2026-12-25, "2026-12-25 14:00", or 90d (ago)
    #[arg(long, value_name = "WHEN", value_parser = when::parse)]
    before: When,
    /// Really delete it. Without this, only say what would go
    #[arg(long)]
    yes: bool,
}

pub(super) fn run(folder: &Path, options: ForgetOptions) -> Result<()> {
    let date = options.before.start;
    let Old { matches, tournaments, names, students, unfinished } =
        Store::read_only(folder)?.count_before(date)?;
    let mut what = format!(
        "{}, {} and the attendance of {}, from before {}",
        counted(matches, "finished match"),
        counted(tournaments, "finished tournament"),
        counted(names, "name"),
        date_text(date)
    );
    if students > 0 {
        what += &format!(", with the progress and the AIs of {}", counted(students, "student"));
    }
    let mut report = if options.yes {
        let _lock = match folder::lock(folder) {
            Err(StoreError::InUse) => {
                bail!("a server is running on this data folder; stop it first")
            }
            other => other?,
        };
        Store::open(folder)?.0.forget_before(date, date_now())?;
        format!("Deleted {what}.")
    } else {
        format!("This would delete {what}. To do it, stop the server and add --yes.")
    };
    if unfinished > 0 {
        report += &format!(
            "\nMatches and tournaments from before then that are unfinished: {unfinished}. They \
             keep their names. Run the server until they end, or stop them, and forget again."
        );
    }
    Ok(writeln!(io::stdout(), "{report}")?)
}
