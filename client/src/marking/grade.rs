//! `ttt grade`: from a class's submissions to a sheet, and a feedback file for each student.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use strum::VariantNames;
use ttt_class::layout::Layout;
use ttt_class::{Class, GradeOptions, OutFolder, Progress, summary};
use ttt_grader::ai::{DEFAULT_TIMEOUT, GradedSides};
use ttt_protocol::{Text, parse_duration};
use ttt_screen::counted;

use super::flags::{AssignmentFlags, SIDES, one_of};
use crate::progress::progress_bar;
use crate::system::Signals;
use crate::text::look::Look;
use crate::text::output::{print_line, print_note};

const TIME_BETWEEN_SIGNS_OF_LIFE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(crate) struct GradeFlags {
    /// The submissions: a folder or a zip, as your course's system gives them
    path: PathBuf,
    /// With --update, folders of late work that count in place of the download's files
    late: Vec<PathBuf>,
    /// The folder for grades.csv and the feedback
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    out: Option<PathBuf>,
    /// Only show whose each file is, as CSV
    #[arg(long, conflicts_with = "update")]
    list: bool,
    /// Mark only the students whose files are new or changed, and keep every other row
    #[arg(long)]
    update: bool,
    /// With --update, mark all again, and also lower scores and replace those set by hand
    #[arg(long, requires = "update")]
    overwrite: bool,
    /// How the files are named [default: found from all their names]
    #[arg(long, ignore_case = true, value_parser = one_of::<Layout>(Layout::VARIANTS))]
    layout: Option<Layout>,
    /// How many folders lie above each student's own
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    #[command(flatten)]
    assignment: AssignmentFlags,
    /// Fits ttt's functions to your course's; give one for each language
    #[arg(long = "adapter", value_name = "FILE")]
    adapters: Vec<PathBuf>,
    /// Which side to grade
    #[arg(long = "as", ignore_case = true, default_value = "both", value_parser = one_of::<GradedSides>(SIDES))]
    side: GradedSides,
    /// How long a program may think about one move
    #[arg(long, value_name = "TIME", default_value = DEFAULT_TIMEOUT, value_parser = parse_duration)]
    timeout: Duration,
    /// The longest that one student's check may take
    #[arg(long, value_name = "TIME", default_value = "3m", value_parser = parse_duration)]
    budget: Duration,
    /// How many programs run at once [default: the number of cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run the programs with all your rights
    #[arg(long)]
    no_sandbox: bool,
}

impl GradeFlags {
    pub(crate) fn into_options(self) -> Result<GradeOptions> {
        anyhow::ensure!(
            self.late.is_empty() || self.update,
            "folders of late work need --update; a path with a space needs quotation marks"
        );
        Ok(GradeOptions {
            assignment: self.assignment.read()?,
            path: self.path,
            late: self.late,
            out: if self.list { None } else { self.out },
            update: self.update,
            overwrite: self.overwrite,
            layout: self.layout,
            depth: self.depth,
            adapters: self.adapters,
            side: self.side,
            timeout: self.timeout,
            budget: self.budget,
            jobs: self.jobs,
            no_sandbox: self.no_sandbox,
        })
    }
}

pub(crate) async fn run(mut options: GradeOptions, look: Look) -> Result<()> {
    options.resolve_paths()?;
    let mut class = Class::read(&options)?;
    let Some(out) = &options.out else {
        return Ok(print_line(class.list().trim_end())?);
    };
    if !options.no_sandbox
        && let Err(why) = ttt_grader::system::check_that_programs_can_be_confined()
    {
        bail!(
            "{why}, so nothing was run; grade on Linux 5.13 or later, or in a spare account or a \
             virtual machine with --no-sandbox, which gives the programs all your rights"
        );
    }
    let out = OutFolder::open(out, &mut class, &options)?;
    let stop = Signals::catch()?.into_token();
    print_line(&format!("{} ({})", counted(class.size(), "student"), class.layout))?;
    for file in class.unplaced() {
        print_note(&format!("note: {file} is unplaced: it is no student's, and is not graded"));
    }
    let unchanged = class.size() - out.wanted().len();
    if unchanged > 0 {
        print_line(&format!(
            "{unchanged} of them are marked already, and their files have not changed."
        ))?;
    }
    let bar = progress_bar(out.wanted().len(), "Grading")?;
    let running = RefCell::new(Vec::new());
    let tell = |progress: Progress| match progress {
        Progress::Began(student) => running.borrow_mut().push(student.to_owned()),
        Progress::Ended(student) => {
            let mut running = running.borrow_mut();
            if let Some(at) = running.iter().position(|name| name == student) {
                running.remove(at);
            }
            bar.inc(1);
        }
        Progress::Warning(warning) => bar.suspend(|| print_note(&format!("warning: {warning}"))),
    };
    let mut rows = tokio::select! {
        rows = class.grade(&options, &out, look.ascii, &stop, &tell) => rows?,
        never = show_life(&bar, &running), if bar.is_hidden() => never,
    };
    bar.finish_and_clear();
    let (sheet, notes) = out.save(&class, &rows, &options, stop.is_cancelled())?;
    rows.retain(|row| row.is_done());
    print_line(&format!(
        "Graded {} of {}. {notes}\n\n{}",
        rows.len(),
        counted(class.size(), "student"),
        summary::write(&sheet, &rows, &class.unplaced_programs(), look.ascii)
    ))?;
    ensure!(!stop.is_cancelled(), "the grading was stopped before its end; run it again for all");
    Ok(())
}

/// Where no bar can be drawn, a line now and then shows who is being waited for.
async fn show_life<Never>(bar: &ProgressBar, running: &RefCell<Vec<String>>) -> Never {
    loop {
        tokio::time::sleep(TIME_BETWEEN_SIGNS_OF_LIFE).await;
        let (done, all) = (bar.position(), bar.length().unwrap_or(0));
        print_note(&format!(
            "{done} of {all} done; now grading {}",
            Text::from(running.borrow().join(", "))
        ));
    }
}
