//! `ttt gradebook`: puts a sheet's scores into a file that a course's system can import.

mod export;
mod matching;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ttt_protocol::Text;
use ttt_protocol::class_list::Table;
use ttt_protocol::plural::counted;

use self::export::Export;
use super::out_folder::write_whole;
use super::sheet::{Sheet, parse_score};

#[derive(clap::Args)]
pub struct GradebookOptions {
    /// The grades.csv that ttt grade wrote; you may have changed scores in it
    grades: PathBuf,
    /// The gradebook, as Canvas, Moodle, Blackboard or Brightspace exported it
    export: PathBuf,
    /// The title of the column for these scores, or a part of it
    #[arg(long, value_name = "TEXT")]
    column: String,
    /// The file to write, which you then import
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
}

#[derive(Default)]
pub struct Import {
    bytes: Vec<u8>,
    /// What was matched, and who is left out for a good reason.
    pub report: Vec<Text>,
    pub warning: Option<Text>,
    /// One line for each score that is not in the file.
    pub unplaced: Vec<Text>,
}

pub fn write_import(options: &GradebookOptions) -> Result<Import> {
    let GradebookOptions { grades, export, column, out } = options;
    let is_input = |path: PathBuf| {
        [grades, export].iter().any(|it| it.canonicalize().is_ok_and(|it| it == path))
    };
    ensure!(
        !out.canonicalize().is_ok_and(is_input),
        "--out is one of the two files that are read; choose another name"
    );
    let sheet = Sheet::read(grades)?;
    let table = Table::read(export).with_context(|| format!("cannot read {}", export.display()))?;
    let import = Import::of(&sheet, &table, column)?;
    write_whole(out, &import.bytes).with_context(|| {
        format!("cannot write {}; close it, or choose another --out", out.display())
    })?;
    Ok(import)
}

impl Import {
    pub fn of(sheet: &Sheet, table: &Table, column: &str) -> Result<Import> {
        ensure!(
            sheet.column("score").is_some(),
            "the sheet has no scores; grade the class with --assignment"
        );
        ensure!(
            sheet.count_columns("score") == 1,
            "the sheet has two columns called score; rename one"
        );
        let export = Export::of(table, column).context("cannot use the export")?;
        let mut import = Import::default();
        let mut scores = vec![None; export.students.len()];
        let mut has_a_row = vec![false; export.students.len()];
        let (mut excused, mut without_score) = (Vec::new(), Vec::new());
        for (row, found) in matching::match_rows(sheet, &export).into_iter().enumerate() {
            let (student, id, written) =
                (sheet.cell(row, "student"), sheet.cell(row, "id"), sheet.cell(row, "score"));
            let who =
                if id.is_empty() || id == student { student } else { format!("{student} ({id})") };
            if let Ok(at) = found {
                has_a_row[at] = true;
            }
            match (found, parse_score(&written)) {
                (Ok(at), _)
                    if export.students[at].0.cell(export.column).eq_ignore_ascii_case("EX") =>
                {
                    excused.push(who)
                }
                _ if written.is_empty() => {
                    without_score.extend(Some(who).filter(|who| !who.is_empty()))
                }
                (Ok(at), Some(score)) => scores[at] = Some(score),
                (_, None) => {
                    let why =
                        "which is not a plain number; a spreadsheet may have made a date of it";
                    import.unplaced.push(format!("{who} has the score {written:?}, {why}").into());
                }
                (Err(why), Some(_)) => {
                    import.unplaced.push(format!("{who}, with the score {written}, {why}").into())
                }
            }
        }

        let (count, title) = (counted(scores.iter().flatten().count(), "student"), export.title());
        import.report.push(format!("Matched {count}, for the column {title}.").into());
        let absent = export.students.iter().zip(has_a_row).filter(|(_, has_a_row)| !has_a_row);
        let absent: Vec<String> = absent.map(|((_, person), _)| person.full_name.clone()).collect();
        let nothing = if import.unplaced.is_empty() {
            "Handed in nothing"
        } else {
            "Handed in nothing, or were not matched"
        };
        for (heading, names) in [
            (nothing, absent),
            ("No score in the sheet", without_score),
            ("Excused, and left so", excused),
        ] {
            if !names.is_empty() {
                import.report.push(format!("{heading}: {}.", names.join(", ")).into());
            }
        }
        let highest = scores.iter().flatten().copied().fold(0.0, f64::max);
        import.warning = export.maximum().filter(|&maximum| maximum < highest).map(|maximum| {
            format!("the column's maximum is {maximum}, but a score is {highest}; grade with --points {maximum}").into()
        });
        import.bytes = table.write_alike(&export.rows_to_import(&scores));
        Ok(import)
    }
}
