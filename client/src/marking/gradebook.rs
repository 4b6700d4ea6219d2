//! `ttt gradebook`: from the sheet to a file that the course's system imports.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ttt_class::gradebook::{GradebookOptions, ScaleChoice, write_import};
use ttt_screen::counted;

use crate::text::output::{print_line, print_note, quoted};

#[derive(clap::Args)]
pub(crate) struct GradebookFlags {
    /// The grades.csv that ttt grade wrote; you may have changed scores in it
    grades: PathBuf,
    /// The gradebook, as Canvas, Moodle, Blackboard or Brightspace exported it
    export: PathBuf,
    /// The title of the column for these scores, or a part of it
    #[arg(long, value_name = "TEXT")]
    column: String,
    /// The file to write, which you then import
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Convert the scores to the column's maximum
    #[arg(long, conflicts_with = "as_is")]
    scale: bool,
    /// Send the scores as they are, whatever the column's maximum
    #[arg(long)]
    as_is: bool,
    /// Also replace the scores that the gradebook has already
    #[arg(long)]
    overwrite: bool,
    /// Also write the reports into this zip, which you then upload
    #[arg(long, value_name = "ZIP")]
    feedback: Option<PathBuf>,
}

pub(crate) fn run(flags: GradebookFlags) -> Result<()> {
    let GradebookFlags { grades, export, column, out, scale, as_is, overwrite, feedback } = flags;
    let scale = match (scale, as_is) {
        (true, _) => ScaleChoice::Convert,
        (_, true) => ScaleChoice::AsIs,
        _ => ScaleChoice::Refuse,
    };
    let options = GradebookOptions { grades, export, column, out, scale, overwrite, feedback };
    let import = write_import(&options)?;
    for line in &import.report {
        print_line(&line.to_string())?;
    }
    print_line(&format!("Wrote {}. {}", quoted(&options.out), import.advice_on_scores))?;
    if let Some(zip) = &options.feedback {
        print_line(&format!("Wrote {}. {}", quoted(zip), import.advice_on_reports))?;
    }
    for warning in &import.warnings {
        print_note(&format!("warning: {warning}"));
    }
    let unplaced: String = import.unplaced.iter().map(|line| format!("\n  {line}")).collect();
    ensure!(
        import.unplaced.is_empty(),
        "{} could not be sent; mend the sheet and run this again, or enter them by hand:{unplaced}",
        counted(import.unplaced.len(), "score")
    );
    Ok(())
}
