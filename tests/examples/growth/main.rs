//! Measures jobs at a usual size and at ten times that, on Linux:
//! `growth joining|audience|bystander|tournament|history|marking|lists|lobby|flood|room|tls|day|saving|reports|uploads|programs`.

mod audience;
mod bystander;
mod coding_hour;
mod day;
mod flood;
mod history;
mod joining;
mod lists;
mod lobby;
mod marking;
mod measure;
mod room;
mod tls;
mod tournament;

use anyhow::{Result, bail};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    rlimit::increase_nofile_limit(u64::MAX)?;
    match std::env::args().nth(1).as_deref() {
        Some("joining") => joining::run().await,
        Some("audience") => audience::run().await,
        Some("tournament") => tournament::run().await,
        Some("history") => history::run().await,
        Some("bystander") => bystander::run().await,
        Some("marking") => marking::run(std::env::args().nth(2)).await,
        Some("lists") => lists::run(),
        Some("lobby") => lobby::run().await,
        Some("flood") => flood::run().await,
        Some("room") => room::run().await,
        Some("tls") => tls::run().await,
        Some("day") => day::run().await,
        Some("saving") => coding_hour::saving(),
        Some("reports") => coding_hour::reports().await,
        Some("uploads") => coding_hour::uploads().await,
        Some("programs") => coding_hour::programs().await,
        _ => {
            bail!(
                "usage: growth joining|audience|bystander|tournament|history|marking|lists|lobby|flood|room|tls|day|saving|reports|uploads|programs"
            )
        }
    }
}
