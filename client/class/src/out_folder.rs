//! The folder of the sheet and the feedback. Whatever stops a run, it never holds less than it did:
//! new files are finished in `unfinished/`, and then renamed, which happens whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ttt_protocol::Text;
use ttt_screen::counted;

use crate::download::Class;
use crate::options::GradeOptions;
use crate::row::{self, Row};
use crate::sheet::{POINTS_FILE, RowFinder, Sheet, report_stem, who};
use crate::submission::Submission;
use crate::update::{self, Changes, Decision};
use crate::whole_file::{move_file, sync_folder, write_whole};
use crate::{originals, report, scheme, summary, unplaced};

const SHEET: &str = "grades.csv";
const LOCK: &str = ".lock";
/// Excel and LibreOffice make these while they have the sheet open.
const SIGNS_OF_AN_OPEN_SHEET: [&str; 2] = ["~$grades.csv", ".~lock.grades.csv#"];

pub struct OutFolder {
    path: PathBuf,
    /// Where this run writes until it is done. The first run has nothing to spoil.
    work: PathBuf,
    /// The positions of the submissions that must be graded.
    wanted: Vec<usize>,
    gets_the_whole_class: bool,
    /// These two have one for each submission.
    checksums: Vec<String>,
    report_names: Vec<String>,
    _lock: File,
}

impl Drop for OutFolder {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.path.join(LOCK));
    }
}

impl OutFolder {
    /// All that can refuse a run is tried here, before any time is spent on grading.
    pub fn open(path: &Path, class: &mut Class, options: &GradeOptions) -> Result<OutFolder> {
        let has_sheet = path.join(SHEET).exists();
        ensure!(
            has_sheet || !options.update,
            "there is no {} to update; check --out, or leave out --update",
            path.join(SHEET).display()
        );
        fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        path.ancestors().for_each(sync_folder);
        let lock = File::create(path.join(LOCK)).with_context(|| cannot_write(path))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(
                "another ttt grade is writing to {}; wait for it, or choose another --out",
                path.display()
            );
        }
        let is_first_run = !has_sheet && !path.join("feedback").exists();
        let mut out = OutFolder {
            path: path.into(),
            work: if is_first_run { path.into() } else { path.join("unfinished") },
            wanted: Vec::new(),
            gets_the_whole_class: false,
            checksums: Vec::new(),
            report_names: Vec::new(),
            _lock: lock,
        };
        check_that_sheet_is_closed(path)?;
        if has_sheet && !options.update {
            let why = "the sheet that is there would be replaced unseen; mend it, or choose another --out";
            Sheet::read(&path.join(SHEET)).context(why)?;
        }
        let sheet = out.sheet_to_add_to(class, options)?;
        let old_rows = class.fit_to(&sheet)?;
        scheme::check_that_all_can_be_marked_again(&sheet, &old_rows, &class.scheme)?;
        out.checksums = class
            .submissions
            .iter()
            .map(|submission| submission.checksum(&class.archive))
            .collect();
        let mut rows_to_replace = 0;
        for (number, old_row) in old_rows.iter().enumerate() {
            let is_up_to_date = |row| {
                update::is_up_to_date(&sheet, row, &out.checksums[number], &class.scheme, options)
            };
            if !old_row.is_some_and(is_up_to_date) {
                out.wanted.push(number);
                rows_to_replace += old_row.iter().count();
            }
        }
        out.gets_the_whole_class = rows_to_replace == sheet.len();
        out.report_names = report_names(&class.submissions, &sheet, &old_rows);
        fs::create_dir_all(out.work.join("feedback")).with_context(|| cannot_write(path))?;
        if is_first_run {
            // Even a run that is killed must leave this beside its rows.
            unplaced::record(path, class.unplaced_programs(), false)
                .with_context(|| cannot_write(path))?;
        }
        Ok(out)
    }

    pub fn wanted(&self) -> &[usize] {
        &self.wanted
    }

    pub(crate) fn gets_the_whole_class(&self) -> bool {
        self.gets_the_whole_class
    }

    pub(crate) fn checksum(&self, number: usize) -> &str {
        &self.checksums[number]
    }

    /// Without `--update` it is empty.
    fn sheet_to_add_to(&self, class: &Class, options: &GradeOptions) -> Result<Sheet> {
        if !options.update {
            return Ok(Sheet::default());
        }
        let mut sheet = Sheet::read(&self.path.join(SHEET))?;
        scheme::check_points(&sheet, options, &class.scheme)?;
        sheet.restore_own_cells(&row::part_columns(options));
        Ok(sheet)
    }

    /// Returns the path that the file will have in the folder.
    pub(crate) fn write_report(&self, row: &Row, options: &GradeOptions) -> Result<String> {
        let path = format!("feedback/{}", self.report_names[row.number]);
        let subject = options.assignment.as_ref().map_or("the AI", |assignment| &assignment.name);
        let heading = report::heading(&who(&row.submission.student, &row.submission.id), subject);
        let text = format!("{heading}\n\n{}\n", row.outcome.report);
        write_whole(&self.work.join(&path), text.as_bytes())
            .with_context(|| cannot_write(&self.path))?;
        Ok(path)
    }

    /// Writes the rows of a run that goes on, so that even `kill -9` leaves those that are done.
    pub(crate) fn save_so_far(&self, rows: &[&Row], options: &GradeOptions) -> io::Result<()> {
        let mut sheet = Sheet::default();
        for row in rows {
            let at = sheet.add_row();
            update::fill(&mut sheet, at, row, options);
        }
        write_whole(&self.work.join(SHEET), sheet.to_text().as_bytes())
    }

    /// What `gradebook` will need beside the sheet. `rows` has each submission's row.
    fn keep_for_gradebook(
        &self,
        class: &Class,
        sheet: &Sheet,
        rows: &[Option<usize>],
        options: &GradeOptions,
    ) -> io::Result<()> {
        for (number, submission) in class.submissions.iter().enumerate() {
            if let Some(row) = rows[number]
                && sheet.cell(row, "checksum") == self.checksums[number]
            {
                // If this fails, `gradebook` names the student as one whose file it lacks.
                let _ = originals::keep(
                    &self.path.join(originals::FOLDER),
                    sheet,
                    row,
                    submission,
                    class,
                );
            }
        }
        unplaced::record(&self.path, class.unplaced_programs(), options.update)
    }

    /// Returns the sheet as it now is, and what the instructor must know about it.
    pub fn save(
        &self,
        class: &Class,
        rows: &[Row],
        options: &GradeOptions,
        was_stopped: bool,
    ) -> Result<(Sheet, String)> {
        let (path, new_path) = (self.path.join(SHEET), self.work.join(SHEET));
        // It is read again, because the instructor may have saved it while the programs ran.
        let mut sheet = self.sheet_to_add_to(class, options)?;
        let text_before = sheet.to_text();
        let mut sheet_rows = RowFinder::new(&sheet).find_rows(&class.submissions)?;
        let mut changes = Changes::default();
        let (mut taken, mut held) = (HashSet::new(), Vec::new());
        for row in rows {
            let name = &self.report_names[row.number];
            let decision = changes.merge(&mut sheet, sheet_rows[row.number], row, options);
            sheet_rows[row.number].get_or_insert(sheet.len() - 1);
            match decision {
                Decision::Take | Decision::TakeButKeepTheScore if row.is_done() => {
                    taken.insert(name.as_str());
                }
                Decision::Hold => held.push(name),
                _ => {}
            }
        }
        scheme::note_rows_left_behind(&mut sheet, &class.scheme);
        changes.rows_with_no_record = scheme::note_rows_with_no_record(&mut sheet);
        let text = sheet.to_text();
        write_whole(&new_path, text.as_bytes()).with_context(|| cannot_write(&self.path))?;
        if was_stopped && !options.update && path != new_path {
            let notes = format!(
                "{} is unchanged. This run's rows are in {}.",
                path.display(),
                new_path.display()
            );
            return Ok((sheet, Text::from(notes).to_string()));
        }
        let mut notes = format!("The grades are in {}.", path.display());
        if options.update {
            notes += &format!(
                " It has {}, of which {} new.",
                counted(sheet.len(), "row"),
                changes.added.len()
            );
        } else {
            // Every row is new, which is no news.
            changes.added.clear();
            if path != new_path && path.exists() {
                changes.compare(&Sheet::read(&path)?, &class.submissions, rows);
            }
        }
        if path != new_path {
            let left = || format!("the new grades are left in {}", new_path.display());
            let keeps_the_sheet = options.update && text == text_before;
            notes += &self.replace(&taken, options, keeps_the_sheet).with_context(left)?;
            for name in held {
                self.hold_report(name).with_context(left)?;
            }
            let _ = fs::remove_dir_all(&self.work);
        }
        self.keep_for_gradebook(class, &sheet, &sheet_rows, options)
            .with_context(|| cannot_write(&self.path))?;
        let page = self.path.join("summary.html");
        write_whole(&page, summary::page(&sheet).as_bytes())
            .with_context(|| cannot_write(&self.path))?;
        notes += &format!(" For a picture of the class, open {}.", page.display());
        let notes =
            Text::from(notes).to_string() + &summary::describe_changes(&changes, &self.path);
        Ok((sheet, notes))
    }

    /// Moves the new sheet and its reports into place, and all that they replace aside. Returns a
    /// sentence about that.
    fn replace(
        &self,
        reports: &HashSet<&str>,
        options: &GradeOptions,
        keeps_the_sheet: bool,
    ) -> Result<String> {
        check_that_sheet_is_closed(&self.path)?;
        let (path, new_path) = (self.path.join(SHEET), self.work.join(SHEET));
        let is_free = |number: &u32| {
            let names = [format!("grades.{number}.csv"), format!("feedback.{number}")];
            names.iter().all(|name| !self.path.join(name).exists())
        };
        let number = (1..).find(is_free).unwrap_or_default();
        let mut note = String::new();
        let is_new_sheet = !keeps_the_sheet && !have_same_bytes(&path, &new_path);
        if is_new_sheet && path.exists() {
            let kept = self.path.join(format!("grades.{number}.csv"));
            write_whole(&kept, &fs::read(&path)?)?;
            note = format!(" The sheet that was there is kept as {}.", kept.display());
        }
        let (feedback, new_feedback) = (self.path.join("feedback"), self.work.join("feedback"));
        for file in feedback.read_dir().into_iter().flatten() {
            let name = file?.file_name();
            let goes_aside = match reports.contains(&*name.to_string_lossy()) {
                true => {
                    (is_new_sheet && !options.update)
                        || !have_same_bytes(&feedback.join(&name), &new_feedback.join(&name))
                }
                // An old report must not be sent out among the new ones.
                false => !options.update,
            };
            if goes_aside {
                move_file(
                    &feedback.join(&name),
                    &self.path.join(format!("feedback.{number}")).join(&name),
                )?;
            }
        }
        for name in reports {
            move_file(&new_feedback.join(name), &feedback.join(name))?;
        }
        if is_new_sheet {
            move_file(&new_path, &path)?;
            // The sheet itself now says what this did.
            let _ = fs::remove_file(self.path.join(POINTS_FILE));
        }
        Ok(note)
    }

    /// The latest one has the report's usual name, and an earlier one gets a number.
    fn hold_report(&self, name: &str) -> io::Result<()> {
        let (new, held) =
            (self.work.join("feedback").join(name), self.path.join("held").join(name));
        if held.exists() && !have_same_bytes(&held, &new) {
            let mut numbered = (1..).map(|number| held.with_extension(format!("{number}.txt")));
            move_file(&held, &numbered.find(|path| !path.exists()).unwrap_or_default())?;
        }
        move_file(&new, &held)
    }
}

fn have_same_bytes(one: &Path, other: &Path) -> bool {
    matches!((fs::read(one), fs::read(other)), (Ok(one), Ok(other)) if one == other)
}

fn cannot_write(folder: &Path) -> String {
    format!("cannot write to {}; make room there, or choose another --out", folder.display())
}

/// The spreadsheet would write its own copy over the new grades. Windows refuses to open the file.
fn check_that_sheet_is_closed(folder: &Path) -> Result<()> {
    let sheet = folder.join(SHEET);
    if let Some(sign) = SIGNS_OF_AN_OPEN_SHEET.iter().find(|name| folder.join(name).exists()) {
        bail!(
            "{} is open in a spreadsheet; close it, or delete {sign} if it is closed",
            sheet.display()
        );
    }
    if sheet.exists() {
        let advice = || {
            format!("cannot change {}; close it, if it is open in a spreadsheet", sheet.display())
        };
        File::options().append(true).open(&sheet).with_context(advice)?;
    }
    Ok(())
}

/// A student keeps the name that their old row has. No two names differ only in case.
fn report_names(
    submissions: &[Submission],
    old: &Sheet,
    old_rows: &[Option<usize>],
) -> Vec<String> {
    let old_names = (0..old.len()).filter_map(|row| old.report_name(row));
    let mut used: HashSet<String> = old_names.map(|name| name.to_lowercase()).collect();
    let mut names = Vec::new();
    for (Submission { student, id, .. }, old_row) in submissions.iter().zip(old_rows) {
        if let Some(name) = old_row.and_then(|row| old.report_name(row)) {
            names.push(name);
            continue;
        }
        let name = report_stem(student, id);
        let others = (2..).map(|number| format!("{name}-{number}.txt"));
        let mut choices = [format!("{name}.txt")].into_iter().chain(others);
        names.extend(choices.find(|name| used.insert(name.to_lowercase())));
    }
    names
}
