//! `ttt check`: asks a program for its move in every position, and grades it.

mod grade;
mod report;

use anyhow::{Result, bail};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ttt_protocol::Mark;

use self::grade::{Grader, Verdict, live_positions};
use crate::look::Look;
use crate::output::say;
use crate::program::{self, Fault, Program};
use crate::signals::Signals;

const MAX_TIME_OUTS: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The verdict needed for exit status 0
    #[arg(long, value_enum, ignore_case = true, default_value_t = Verdict::Legal)]
    require: Verdict,
    /// Which side to grade
    #[arg(long = "as", value_enum, ignore_case = true, default_value_t = Side::Both)]
    side: Side,
    /// Print one JSON object, for an autograder
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    program: program::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    First,
    Second,
    Both,
}

pub(crate) async fn run(options: Options, look: Look) -> Result<()> {
    let mut signals = Signals::catch()?;
    // Dropping the unfinished check is what kills the program.
    tokio::select! {
        outcome = check(options, look) => outcome,
        _ = signals.next() => bail!("the check was stopped before its end; run it again for a verdict"),
    }
}

async fn check(options: Options, look: Look) -> Result<()> {
    let mut program = Program::start(&options.program, false).await?;
    let mut positions = live_positions();
    positions.retain(|game| match options.side {
        Side::First => game.turn() == Mark::X,
        Side::Second => game.turn() == Mark::O,
        Side::Both => true,
    });
    let style = ProgressStyle::with_template("Checking [{wide_bar}] {pos}/{len} {elapsed}")?
        .progress_chars("=> ");
    let progress = ProgressBar::new(positions.len() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    // The first position can take half a minute, and must not look like a hang.
    progress.enable_steady_tick(std::time::Duration::from_millis(500));
    let (mut grader, mut time_outs) = (Grader::default(), 0);
    for game in &positions {
        let answer = program.ask(game).await?;
        time_outs += usize::from(matches!(answer.outcome, Err(Fault::TimedOut(_))));
        grader.add(game, answer);
        progress.inc(1);
        if time_outs == MAX_TIME_OUTS {
            break;
        }
    }
    drop(progress);
    let grade = grader.finish();
    say(&match options.json {
        true => serde_json::to_string(&grade)?,
        false => report::write(&grade, positions.len(), program.always_plays_o(), look.ascii),
    })?;
    if grade.verdict < options.require {
        bail!(
            "the verdict is {}, and {} is required; mend the mistakes in the report",
            grade.verdict,
            options.require
        );
    }
    Ok(())
}
