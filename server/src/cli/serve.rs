//! Starts the server, and stops it on a signal.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use tokio::signal::unix::{SignalKind, signal};
use tracing::info;

use super::{addresses, admin, args::Serve, cannot_use, logging};
use crate::driver::Driver;
use crate::engine::Engine;
use crate::hub::{Hub, Settings};
use crate::net::{door::Door, listen};
use crate::store::{Store, StoreError, folder};
use crate::web::{Invitation, Web};

const SIGXFSZ: i32 = 25;

/// One thread is enough: the work is nearly all in the kernel, and hand-overs would add to it.
#[tokio::main(flavor = "current_thread")]
pub(super) async fn run(args: Serve, folder: &Path) -> Result<()> {
    let _flush_logs = logging::start();
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // Caught, a limit on file size is a failed write that we can explain, not a sudden death.
    let _file_too_large = signal(SignalKind::from_raw(SIGXFSZ))?;
    // Every player is a file descriptor, and the usual soft limit is 1,024.
    let _ = rlimit::increase_nofile_limit(u64::MAX);

    let listener = listen::bind(args.listen).map_err(|error| cannot_listen(args.listen, &error))?;
    let _lock = folder::claim(folder).with_context(|| cannot_use(folder))?;
    let (journal, saved) = Store::open(folder).with_context(|| cannot_use(folder))?;
    info!(live_matches = saved.live.len(), "starting");
    let Serve { fill_after, move_time, grace, .. } = args;
    let settings = Settings { fill_after, move_time, grace, max_players: args.max_players.get() };
    let hub = Hub::new(settings, args.seed.unwrap_or_else(rand::random), saved);
    let (driver, run) = Driver::new(Engine { hub, journal });
    let running = tokio::spawn(run);
    let commands =
        admin::bind(folder).map_err(StoreError::from).with_context(|| cannot_use(folder))?;
    tokio::spawn(admin::serve(commands, driver.clone()));

    let bound = listener.local_addr()?;
    let mut invitations = addresses::invitations(bound, args.advertise.as_deref());
    // With nobody reading the banner there is still a class to serve.
    let _ = io::stdout().write_all(banner(bound, &invitations, &args, folder).as_bytes());

    let door = Arc::new(Door { driver: driver.clone(), password: args.password, heartbeats: true });
    let web = (!args.no_web).then(|| Web::new(door.clone(), invitations.remove(0)));
    let accepting = tokio::spawn(listen::accept(listener, door, web, args.max_per_address.get()));
    tokio::spawn(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        info!("shutting down");
        accepting.abort();
        driver.stop().await;
    });
    let outcome = running.await?;
    admin::remove(folder);
    outcome.with_context(|| cannot_use(folder))
}

fn cannot_listen(address: SocketAddr, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::AddrInUse => anyhow!(
            "port {} is already in use; stop the server that has it, or choose another with --listen",
            address.port()
        ),
        _ => anyhow!(
            "cannot listen on {address}: {error}; give --listen an address of this machine and a port above 1023"
        ),
    }
}

fn banner(bound: SocketAddr, invitations: &[Invitation], args: &Serve, folder: &Path) -> String {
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
