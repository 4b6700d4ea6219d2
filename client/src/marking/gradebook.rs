//! `ttt gradebook`: from the sheet to a file that the course's system imports.

use anyhow::{Result, ensure};
use ttt_grader::class::gradebook::{GradebookOptions, write_import};
use ttt_protocol::screen::counted;

use crate::text::output::{print_line, print_note, quoted};

pub(crate) fn run(options: &GradebookOptions) -> Result<()> {
    let import = write_import(options)?;
    for line in &import.report {
        print_line(&line.to_string())?;
    }
    print_line(&format!("Wrote {}. Import it into your gradebook.", quoted(&options.out)))?;
    if let Some(zip) = &options.feedback {
        print_line(&format!("Wrote {}. {}", quoted(zip), import.advice))?;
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
