//! `ttt check`: asks a program for its move in every position, and grades it.

pub(crate) mod grader;
pub(crate) mod questions;
pub(crate) mod report;

use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ttt_protocol::parse_duration;

use self::grader::Verdict;
use self::questions::{Check, GradedSides};
use crate::program::{ProgramOptions, Purpose};
use crate::system::Signals;
use crate::text::look::Look;
use crate::text::output::print_line;

#[derive(clap::Args)]
pub(crate) struct CheckOptions {
    /// The verdict needed for exit status 0
    #[arg(long, value_enum, ignore_case = true, default_value_t = Verdict::Legal)]
    require: Verdict,
    /// Which side to grade
    #[arg(long = "as", value_enum, ignore_case = true, default_value_t = GradedSides::Both)]
    side: GradedSides,
    /// The longest that the whole check may take [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,
    /// Print one JSON object, for an autograder
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    program: ProgramOptions,
}

/// It is drawn only on a terminal. Its clock runs, so that a slow step does not look like a hang.
pub(crate) fn progress_bar(steps: usize, doing: &'static str) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos}/{len} {elapsed}")?
        .progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(doing);
    bar.enable_steady_tick(Duration::from_millis(250));
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

pub(crate) async fn run(options: CheckOptions, look: Look) -> Result<()> {
    let mut signals = Signals::catch()?;
    let side = options.side;
    let budget = options.budget;
    let check = Check { side, budget, progress: progress_bar(0, "Loading")? };
    let findings = check.run(&options.program, Purpose::Check, signals.next()).await?;
    let grade = &findings.grade;
    print_line(&if options.json {
        serde_json::to_string(grade)?
    } else {
        report::write(&findings, look.ascii)
    })?;
    if grade.verdict < options.require && (grade.complete || grade.verdict == Verdict::Broken) {
        bail!(
            "the verdict is {}, and {} is required; fix the mistakes in the report",
            grade.verdict,
            options.require
        );
    }
    if !grade.complete {
        bail!("the check was stopped before its end; run it for longer to get a whole verdict");
    }
    Ok(())
}
