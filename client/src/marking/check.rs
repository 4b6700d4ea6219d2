//! `ttt check`: marks one file's assignment, or grades its AI in every position.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use ttt_grader::ai::{self, Check, GradedSides, Program, ProgramOptions, Verdict};
use ttt_grader::assignment::{self, Assignment, Scorecard};
use ttt_grader::run::{Purpose, SourceFile};
use ttt_grader::worker::SingleCheck;
use ttt_protocol::parse_duration;

use super::flags::{AssignmentFlags, ProgramFlags, SIDES, one_of};
use crate::progress::progress_bar;
use crate::system::Signals;
use crate::text::look::Look;
use crate::text::output::{print_line, quoted};

#[derive(clap::Args)]
pub(crate) struct CheckOptions {
    #[command(flatten)]
    pub assignment: AssignmentFlags,
    /// The verdict needed for exit status 0 [default: legal]
    #[arg(long, ignore_case = true, conflicts_with = "assignment")]
    #[arg(value_parser = one_of::<Verdict>(&["legal", "unbeaten", "perfect"]))]
    require: Option<Verdict>,
    /// Which side to grade
    #[arg(long = "as", ignore_case = true, default_value = "both", value_parser = one_of::<GradedSides>(SIDES))]
    #[arg(conflicts_with = "assignment")]
    side: GradedSides,
    /// The longest that the whole check may take [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,
    /// Print one JSON object; with --assignment, it is Gradescope's results.json
    #[arg(long)]
    json: bool,
    /// With --assignment, run the file where it is, with all your rights
    #[arg(long, requires = "assignment")]
    no_sandbox: bool,
    #[command(flatten)]
    program: ProgramFlags,
}

pub(crate) async fn run(
    options: CheckOptions,
    assignment: Option<Assignment>,
    look: Look,
) -> Result<ExitCode> {
    match assignment {
        Some(assignment) => mark(&options, &assignment, look).await,
        None => grade_ai(&options, look).await.map(|()| ExitCode::SUCCESS),
    }
}

async fn mark(options: &CheckOptions, assignment: &Assignment, look: Look) -> Result<ExitCode> {
    let progress = progress_bar(0, "Marking")?;
    let scorecard = find_and_mark(options, assignment, look).await;
    drop(progress);
    if options.json
        && let Err(error) = &scorecard
    {
        print_line(&assignment::gradescope::error_as_json(error).to_string())?;
    }
    let scorecard = scorecard?;
    if options.json {
        print_line(&assignment::gradescope::as_json(&scorecard).to_string())?;
    } else {
        print_line(&assignment::report::write(&scorecard))?;
    }
    Ok(if options.json || scorecard.is_full() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn find_and_mark(
    options: &CheckOptions,
    assignment: &Assignment,
    look: Look,
) -> Result<Scorecard> {
    let stop = Signals::catch()?.into_token();
    let ProgramOptions { timeout, adapter, file, .. } = options.program.options();
    let mut file = file.context("--assignment marks a source file; give its name, with no --")?;
    let mut others = Vec::new();
    if file.is_dir() {
        match ttt_class::find_program(&file, assignment, adapter.as_deref()) {
            Ok(found) => (file, others) = found,
            Err(error) => return Scorecard::of_error(assignment, error),
        }
    }
    let check = SingleCheck {
        assignment,
        file: &file,
        others: &others,
        adapter: adapter.as_deref(),
        timeout,
        budget: options.budget,
        ascii: look.ascii,
        no_sandbox: options.no_sandbox,
    };
    check.run(&stop).await
}

async fn grade_ai(options: &CheckOptions, look: Look) -> Result<()> {
    let mut signals = Signals::catch()?;
    let bar = progress_bar(1, "Loading")?;
    let progress = |asked: usize, planned: usize| {
        if asked == 0 {
            bar.set_message("Checking");
            bar.set_length(planned as u64);
        }
        bar.set_position(asked as u64);
    };
    let CheckOptions { side, budget, require, .. } = *options;
    let check = Check { side, budget, is_in_a_hurry: false, progress: &progress };
    let program = options.program.options();
    let findings = check.run(Program::start(&program, Purpose::Check), signals.next()).await;
    drop(bar);
    let tip = suggest_assignment(&program).unwrap_or_default();
    let findings = findings.map_err(|error| anyhow!("{error:#}{tip}"))?;
    let grade = &findings.grade;
    if options.json {
        print_line(&serde_json::to_string(grade)?)?;
    } else {
        print_line(&(ai::report::write(&findings, look.ascii) + &tip))?;
    }
    let verdict = grade.verdict;
    if verdict < require.unwrap_or(Verdict::Legal) && (grade.complete || verdict == Verdict::Broken)
    {
        let required =
            require.map_or(String::new(), |wanted| format!(", and {wanted} is required"));
        bail!("the verdict is {verdict}{required}; fix the mistakes in the report");
    }
    if !grade.complete {
        bail!("the check was stopped before its end; run it for longer to get a whole verdict");
    }
    Ok(())
}

fn suggest_assignment(program: &ProgramOptions) -> Option<String> {
    let path = program.file.as_ref()?;
    let name = &assignment::guess_for(&SourceFile::read(path).ok()?)?.name;
    Some(format!("\n\nTo mark every function, run: ttt check --assignment {name} {}", quoted(path)))
}
