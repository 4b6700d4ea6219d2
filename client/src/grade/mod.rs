//! `ttt grade`: from a class's submissions to a spreadsheet, and a feedback file for each student.

mod archive;
mod checker;
mod choose;
mod layout;
mod options;
mod round_robin;
mod sheet;
#[cfg(test)]
mod tests;
pub(crate) mod worker;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::pin::pin;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use tokio::sync::watch;
use ttt_protocol::plural::counted;

use self::archive::Archive;
use self::checker::Checker;
use self::layout::Submission;
pub(crate) use self::options::GradeOptions;
use self::sheet::Graded;
use crate::check::progress_bar;
use crate::system::{self, Signals};
use crate::text::look::Look;
use crate::text::output::print_line;

const MAX_STUDENTS: usize = 2000;

struct Class {
    submissions: Vec<Submission>,
    feedback: Vec<String>,
    graded: Vec<Option<Graded>>,
}

pub(crate) async fn run(mut options: GradeOptions, look: Look) -> Result<()> {
    let class_name = options.path.display().to_string();
    options.resolve_paths()?;
    let archive =
        Archive::open(&options.path).with_context(|| format!("cannot read {class_name}"))?;
    let submissions = layout::submissions(&archive.items);
    let count = submissions.len();
    ensure!(
        count > 0,
        "{class_name} holds no submissions; give the folder or the zip that holds them"
    );
    ensure!(
        count <= MAX_STUDENTS,
        "{class_name} has {count} students, and the limit is 2,000; grade it in parts"
    );
    let cannot_write =
        format!("cannot write to {}; choose another folder with --out", options.out.display());
    std::fs::create_dir_all(options.out.join("feedback")).context(cannot_write.clone())?;
    if !options.no_sandbox
        && let Some(missing) = system::missing_confinement()
    {
        let _ = writeln!(
            io::stderr(),
            "note: {missing}; a spare account or a virtual machine is safer"
        );
        options.no_sandbox = !system::CAN_CONFINE;
    }

    let jobs =
        options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (stop, stopped) = watch::channel(false);
    let mut signals = Signals::catch()?;
    tokio::spawn(async move {
        signals.next().await;
        stop.send_replace(true);
    });
    let checker = Checker::new(options, archive, look.ascii, stopped.clone())?;
    let feedback = sheet::feedback_paths(&submissions);
    let mut class =
        Class { graded: submissions.iter().map(|_| None).collect(), submissions, feedback };
    class.grade(&checker, (0..count).collect(), jobs, "Grading", &stopped).await?;
    // A busy machine can make a good program late, so these get another try with nothing beside them.
    let was_late =
        |graded: &Graded| graded.outcome.as_ref().is_ok_and(|checked| checked.ran_out_of_time);
    let late =
        (0..count).filter(|&index| class.graded[index].as_ref().is_some_and(was_late)).collect();
    class.grade(&checker, late, 1, "Trying the slow ones again", &stopped).await?;

    let row = |index: usize| {
        Some((&class.submissions[index], class.graded[index].as_ref()?, &class.feedback[index]))
    };
    let rows: Vec<_> = (0..count).filter_map(row).collect();
    let sheet = checker.options.out.join("grades.csv");
    sheet::write(&sheet, &rows).context(cannot_write)?;
    print_line(&format!(
        "Graded {} of {}: {}.\nThe grades are in {}.",
        rows.len(),
        counted(count, "student"),
        sheet::summary(&rows),
        sheet.display()
    ))?;
    ensure!(
        !*stopped.borrow(),
        "the grading was stopped, and only the rows that were done are kept; run it again for all"
    );
    Ok(())
}

impl Class {
    async fn grade(
        &mut self,
        checker: &Checker,
        students: Vec<usize>,
        jobs: usize,
        doing: &'static str,
        stopped: &watch::Receiver<bool>,
    ) -> Result<()> {
        let progress = progress_bar(students.len(), doing)?;
        let submissions = &self.submissions;
        let wanted = students.into_iter().take_while(|_| !*stopped.borrow());
        let checking = stream::iter(wanted)
            .map(async |index| (index, checker.check(&submissions[index]).await));
        let mut done = pin!(checking.buffer_unordered(jobs));
        while let Some((index, mut graded)) = done.next().await {
            // Ctrl-C reaches a worker too, and its answer may be here before our own signal is.
            tokio::task::yield_now().await;
            if !*stopped.borrow() {
                let path = checker.options.out.join(&self.feedback[index]);
                graded
                    .write_feedback(&path)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                self.graded[index] = Some(graded);
                progress.inc(1);
            }
        }
        Ok(())
    }
}
