//! `ttt grade`: from a class's submissions to a sheet, and a feedback file for each student.

use std::cell::RefCell;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use ttt_grader::class::{Class, GradeOptions, OutFolder, Progress, summary};
use ttt_protocol::Text;
use ttt_protocol::screen::counted;

use crate::progress::progress_bar;
use crate::system::Signals;
use crate::text::look::Look;
use crate::text::output::{print_line, print_note};

const TIME_BETWEEN_SIGNS_OF_LIFE: Duration = Duration::from_secs(5);

pub(crate) async fn run(mut options: GradeOptions, look: Look) -> Result<()> {
    options.resolve_paths()?;
    let class = Class::read(&options)?;
    let Some(out) = options.out.as_ref().filter(|_| !options.list) else {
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
    let out = OutFolder::open(out, &class, &options)?;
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
        summary::write(&sheet, &rows, look.ascii)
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
