//! Starts the server, and stops it on a signal.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tokio::task::spawn_blocking;
use tracing::{info, warn};
use ttt_grader::assignment::Assignment;

use super::commands::args::Serve;
use super::console::Console;
use super::log::Log;
use super::socket::{self, Desk};
use crate::driver::{Driver, Engine, dismissal_for};
use crate::lesson;
use crate::listen::{self, Services};
use crate::net::admission::Admission;
use crate::net::invitation::Inviter;
use crate::roster::{CurrentRoster, RosterFile};
use crate::store::folder::{self, OpenFiles};
use crate::store::{Store, StoreError};
use crate::system::{self, AdminListener};
use crate::tls::{Certificate, Tls};
use crate::uploads::{self, Uploads};
use crate::web::Web;
use ttt_hub::Dismissal;
use ttt_hub::Hub;
use ttt_hub::Settings;

const CHECK_FILES_EVERY: Duration = Duration::from_secs(1);

/// One thread is enough: the work is nearly all in the kernel, and more threads would add to it.
#[tokio::main(flavor = "current_thread")]
pub(super) async fn run(args: Serve, folder: &Path) -> Result<()> {
    let (log, _flush_logs) = Log::start();
    let asked_to_stop = system::prepare()?;
    let assignment = args.assignment.as_deref().map(lesson::read).transpose()?;
    let roster_file = |path| RosterFile { path, columns: args.roster_columns.clone() };
    let roster = args.roster.clone().map(roster_file).map(CurrentRoster::open).transpose()?;
    let mut advertised = args.advertise.clone();
    let mut tls = None;
    if let Some(file) = &args.cert {
        let certificate = Certificate::read(file)?;
        tls = Some(Tls::start(&certificate, args.key.as_ref().unwrap_or(file))?);
        advertised = Some(certificate.host_to_print(advertised, args.listen)?);
        tokio::spawn(certificate.warn_of_problems());
    }
    let listener = listen::bind(args.listen).map_err(|error| cannot_listen(args.listen, &error))?;
    let _lock = folder::lock(folder)?;
    if system::is_on_network(folder) {
        warn!(
            "the data folder is on a network drive, where SQLite can lose games; choose a local one with --data"
        );
    }
    let (mut journal, mut saved) = Store::open(folder)?;
    uploads::delete_leftovers(folder).map_err(StoreError::from)?;
    journal.note_that_the_class_has_left()?;
    let mut uploads = None;
    if let Some(assignment) = assignment {
        let lesson = assignment.to_lesson(args.check_uploads);
        if args.check_uploads {
            uploads = Some(start_uploads(assignment, &args, folder).await?);
        }
        saved.classroom = Some(journal.open_classroom(lesson)?);
    }
    let has_lesson = saved.classroom.is_some();
    // However the server ends, no check may go on.
    let _stop_checks = uploads.as_ref().map(|uploads| uploads.queue.stop.clone().drop_guard());
    let files = OpenFiles::note(folder);
    info!(
        live_matches = saved.matches.iter().filter(|game| game.ending.is_none()).count(),
        "starting"
    );
    let Serve { fill_after, move_time, grace, .. } = args;
    let max_players = args.max_players.get();
    let max_per_address = args.max_per_address.get();
    let settings = Settings { fill_after, move_time, grace, max_players, max_per_address };
    let hub = Hub::new(settings, args.seed.unwrap_or_else(rand::random), saved);
    if hub.status().paused {
        warn!("the room is still paused; resume lets the games go on");
    }
    let mut engine = Engine { hub, journal };
    // The start may have ended the last lab. Nobody is connected yet, so there is nothing to send.
    engine.commit()?.for_each(drop);
    let (driver, run) = Driver::new(engine);
    let mut running = tokio::spawn(run);
    let commands = AdminListener::bind(folder).map_err(StoreError::from)?;

    let inviter =
        Inviter { bound: listener.local_addr()?, advertised, has_tls: tls.is_some(), has_lesson };
    let mut banner = banner(&inviter, &args, folder);
    if let Some((roster, description)) = &roster {
        banner += &format!("Roster: {description}.\n");
        tokio::spawn(roster.clone().follow_changes());
    }
    // With nobody reading the banner there is still a class to serve.
    let _ = io::stdout().write_all(banner.as_bytes());

    let password = args.password;
    let roster = roster.map(|(roster, _)| roster);
    let admission = Arc::new(Admission {
        driver: driver.clone(),
        password,
        roster,
        lobby_pace: Default::default(),
    });
    let downloads = args.downloads.or_else(own_folder).unwrap_or_default();
    let web =
        (!args.no_web).then(|| Web::new(admission.clone(), inviter.clone(), downloads, uploads));
    let desk = Desk {
        admission: admission.clone(),
        inviter: inviter.clone(),
        has_web: web.is_some(),
        folder: folder.into(),
        log: log.clone(),
    };
    tokio::spawn(socket::serve(commands, desk));
    let services = Services { admission, web, inviter, tls };
    let accepting = tokio::spawn(listen::accept(listener, services, max_per_address));
    let mut console = if args.plain { None } else { Console::start(folder, log)? };
    let stopped_in_console = async {
        match &mut console {
            Some(console) => console.wait_for_stop().await,
            None => std::future::pending().await,
        }
    };

    let files_checked = tokio::select! {
        outcome = &mut running => return Ok(outcome??),
        () = asked_to_stop => files.check(),
        () = stopped_in_console => files.check(),
        error = wait_for_deletion(&files) => Err(error),
    };
    drop(console);
    info!("shutting down");
    accepting.abort();
    driver.stop(files_checked.as_ref().err().map_or(Dismissal::Shutdown, dismissal_for)).await;
    let outcome = running.await?;
    Ok(files_checked.and(outcome)?)
}

async fn start_uploads(assignment: Assignment, args: &Serve, folder: &Path) -> Result<Uploads> {
    let key = args.key.as_deref().or(args.cert.as_deref());
    let uploads = Uploads::start(assignment, args.password.is_some(), folder, key).await;
    let uploads = uploads.context("cannot use --check-uploads")?;
    if args.cert.is_none() {
        warn!("uploads cross the network unencrypted; --cert encrypts them");
    }
    Ok(uploads)
}

async fn wait_for_deletion(files: &OpenFiles) -> StoreError {
    loop {
        tokio::time::sleep(CHECK_FILES_EVERY).await;
        let files = files.clone();
        if let Ok(Err(error)) = spawn_blocking(move || files.check()).await {
            return error;
        }
    }
}

fn own_folder() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.parent()?.into())
}

fn cannot_listen(address: SocketAddr, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::AddrInUse => anyhow!(
            "port {} is already in use; stop the server that has it, or choose another with --listen. \
             If that is your own server, ttt-server console shows it",
            address.port()
        ),
        _ => anyhow!(
            "cannot listen on {address}: {error}; give --listen an address of this machine and a port above 1023"
        ),
    }
}

fn banner(inviter: &Inviter, args: &Serve, folder: &Path) -> String {
    let bound = inviter.bound;
    let invitations = inviter.invitations();
    let mut lines = vec![format!("Listening on {bound}"), String::new()];
    for (index, invitation) in invitations.iter().enumerate() {
        match index {
            0 => lines.push("For the whiteboard:".into()),
            1 => lines.push("If that is the wrong network:".into()),
            _ => {}
        }
        lines.push(format!("    {}", invitation.command));
        if !args.no_web {
            lines.push(format!("    {}", invitation.url));
        }
    }
    if !args.no_web {
        lines.push(format!("For the projector: {}wall", invitations[0].url));
    }
    if args.password.is_some() {
        lines.push("Students also need the password, which they give with --password.".into());
    }
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
    lines.extend([String::new(), format!("Data folder: {}\n", folder.display())]);
    lines.join("\n")
}
