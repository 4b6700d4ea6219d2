//! The folder of the sheet and the feedback. Whatever stops a run, it never holds less than it did:
//! new files are finished in `unfinished/`, and then renamed, which happens whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ttt_protocol::plural::counted;

use super::download::Class;
use super::entry::safe_name;
use super::options::GradeOptions;
use super::row::{self, Row};
use super::sheet::Sheet;
use super::submission::Submission;

const SHEET: &str = "grades.csv";
const UNFINISHED: &str = "unfinished";
/// It holds the flags that the scores in the sheet were made with.
const POINTS: &str = ".points";
/// Excel and LibreOffice make these while they have the sheet open.
const SIGNS_OF_AN_OPEN_SHEET: [&str; 2] = ["~$grades.csv", ".~lock.grades.csv#"];
const MAX_NAME_CHARS: usize = 50;

pub struct OutFolder {
    path: PathBuf,
    /// Where this run writes until it is done. The first run has nothing to spoil.
    work: PathBuf,
    /// With `--update`, the sheet that is there.
    old_sheet: Option<Sheet>,
    /// For each submission, its row in that sheet, and the name of its feedback file.
    old_rows: Vec<Option<usize>>,
    feedback_names: Vec<String>,
    _lock: File,
}

impl OutFolder {
    /// All that can refuse a run is tried here, before any time is spent on grading.
    pub fn open(path: &Path, class: &Class, options: &GradeOptions) -> Result<OutFolder> {
        let sheet = path.join(SHEET);
        ensure!(
            sheet.exists() || !options.update,
            "there is no {} to update; check --out, or leave out --update",
            sheet.display()
        );
        fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        let lock = File::create(path.join(".lock")).with_context(|| cannot_write(path))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(
                "another ttt grade is writing to {}; wait for it, or choose another --out",
                path.display()
            );
        }
        check_that_sheet_is_closed(path)?;
        let old_sheet = options.update.then(|| read_old_sheet(path, options)).transpose()?;
        let old_rows = match &old_sheet {
            Some(sheet) => sheet.find_rows(&class.submissions)?,
            None => vec![None; class.size()],
        };
        let feedback_names =
            feedback_names(&class.submissions, &old_sheet.clone().unwrap_or_default(), &old_rows);
        let work = if sheet.exists() { path.join(UNFINISHED) } else { path.into() };
        fs::create_dir_all(work.join("feedback")).with_context(|| cannot_write(path))?;
        Ok(OutFolder { path: path.into(), work, old_sheet, old_rows, feedback_names, _lock: lock })
    }

    pub(super) fn gets_the_whole_class(&self) -> bool {
        self.old_sheet
            .as_ref()
            .is_none_or(|sheet| sheet.len() == self.old_rows.iter().flatten().count())
    }

    /// Returns the path that the file will have in the folder.
    pub(super) fn write_feedback(&self, submission: usize, report: &str) -> Result<String> {
        let path = format!("feedback/{}", self.feedback_names[submission]);
        fs::write(self.work.join(&path), format!("{report}\n"))
            .with_context(|| cannot_write(&self.path))?;
        Ok(path)
    }

    /// Returns what the instructor should know about where the grades are.
    pub fn save(&self, rows: &[Row], options: &GradeOptions, was_stopped: bool) -> Result<String> {
        let (path, new_path) = (self.path.join(SHEET), self.work.join(SHEET));
        let mut notes = format!("The grades are in {}.", path.display());
        let (text, taken) = self.merge(rows, options, &mut notes)?;
        write_whole(&new_path, text.as_bytes()).with_context(|| cannot_write(&self.path))?;
        if was_stopped && !options.update && path != new_path {
            return Ok(format!(
                "{} is unchanged. This run's rows are in {}.",
                path.display(),
                new_path.display()
            ));
        }
        let mut replace = || -> Result<()> {
            check_that_sheet_is_closed(&self.path)?;
            let old = fs::read(&path)?;
            let has_changed = old != text.as_bytes();
            if has_changed && (!options.update || self.old_rows.iter().any(Option::is_some)) {
                let kept = if options.update {
                    self.path.join("grades.before-update.csv")
                } else {
                    self.free_name("grades", ".csv")
                };
                write_whole(&kept, &old)?;
                notes += &format!(" The sheet that was there is kept as {}.", kept.display());
            }
            if !options.update {
                self.put_old_feedback_aside(|name| has_changed || !taken.contains(name))?;
            }
            fs::create_dir_all(self.path.join("feedback"))?;
            for name in &taken {
                fs::rename(
                    self.work.join("feedback").join(name),
                    self.path.join("feedback").join(name),
                )?;
            }
            fs::rename(&new_path, &path)?;
            Ok(write_whole(&self.path.join(POINTS), options.assignment.as_flags().as_bytes())?)
        };
        replace().with_context(|| format!("the new grades are left in {}", new_path.display()))?;
        if self.work != self.path {
            let _ = fs::remove_dir_all(&self.work);
        }
        Ok(notes)
    }

    /// The new sheet, and the names of the feedback files that go with it.
    fn merge(
        &self,
        rows: &[Row],
        options: &GradeOptions,
        notes: &mut String,
    ) -> Result<(String, HashSet<String>)> {
        let mut sheet = Sheet::default();
        let mut old_rows = self.old_rows.clone();
        if options.update {
            // The instructor may have saved the sheet while the programs ran.
            sheet = read_old_sheet(&self.path, options)?;
            let students: Vec<Submission> = rows.iter().map(Row::student).collect();
            old_rows = sheet.find_rows(&students)?;
        }
        let columns = row::columns(options);
        let mut taken = HashSet::new();
        let mut kept = Vec::new();
        for ((row, old_row), name) in rows.iter().zip(old_rows).zip(&self.feedback_names) {
            // A missing JDK or an interrupted run must not wipe a mark out.
            let has_result = |at| {
                !sheet.cell(at, "score").is_empty()
                    || !["", "error"].contains(&&*sheet.cell(at, "verdict"))
            };
            if row.outcome.is_undecided && old_row.is_some_and(has_result) {
                kept.push(&row.student[..]);
                continue;
            }
            sheet.set_row(old_row, row, &columns);
            taken.extend((!row.feedback.is_empty()).then(|| name.clone()));
        }
        if options.update {
            let added = self.old_rows.iter().filter(|row| row.is_none()).count();
            *notes += &format!(" It has {}, of which {added} new.", counted(sheet.len(), "row"));
        }
        if !kept.is_empty() {
            *notes += &format!(
                " These could not be graded, and keep their old rows: {}.",
                kept.join(", ")
            );
        }
        Ok((sheet.to_text(), taken))
    }

    /// An old report must not be sent out among the new ones.
    fn put_old_feedback_aside(&self, is_old: impl Fn(&String) -> bool) -> io::Result<()> {
        let aside = self.free_name("feedback", "");
        for file in self.path.join("feedback").read_dir().into_iter().flatten() {
            let name = file?.file_name();
            if is_old(&name.to_string_lossy().into_owned()) {
                fs::create_dir_all(&aside)?;
                fs::rename(self.path.join("feedback").join(&name), aside.join(name))?;
            }
        }
        Ok(())
    }

    fn free_name(&self, start: &str, end: &str) -> PathBuf {
        let mut paths = (1..).map(|number| self.path.join(format!("{start}.{number}{end}")));
        paths.find(|path| !path.exists()).unwrap_or_default()
    }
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

fn read_old_sheet(folder: &Path, options: &GradeOptions) -> Result<Sheet> {
    let mut sheet = Sheet::read(&folder.join(SHEET))?;
    let flags = fs::read_to_string(folder.join(POINTS)).unwrap_or_default();
    ensure!(
        flags.is_empty() || flags == options.assignment.as_flags(),
        "the scores in the sheet were made with {flags}; give the same flags, or leave out --update"
    );
    sheet.restore_own_cells(&row::part_columns(options));
    Ok(sheet)
}

/// The file is either the old one or the whole new one, even after a full disk or `kill -9`.
pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let half_written = path.with_added_extension("part");
    let write = || {
        let mut file = File::create(&half_written)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        fs::rename(&half_written, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&half_written)))
}

/// A student keeps the name that their old row has. No two names differ only in case.
fn feedback_names(
    submissions: &[Submission],
    old: &Sheet,
    old_rows: &[Option<usize>],
) -> Vec<String> {
    let old_name = |row| {
        let name = old.cell(row, "feedback").strip_prefix("feedback/")?.to_owned();
        (safe_name(&name) == name).then_some(name)
    };
    let mut used: HashSet<String> =
        (0..old.len()).filter_map(old_name).map(|name| name.to_lowercase()).collect();
    let mut name_of = |Submission { student, id, .. }: &Submission| {
        let name = if id.is_empty() || id == student {
            student.clone()
        } else {
            format!("{student}_{id}")
        };
        let name: String = safe_name(&name).chars().take(MAX_NAME_CHARS).collect();
        let others = (2..).map(|number| format!("{name}-{number}.txt"));
        let mut names = [format!("{name}.txt")].into_iter().chain(others);
        names.find(|name| used.insert(name.to_lowercase())).unwrap_or_default()
    };
    submissions
        .iter()
        .zip(old_rows)
        .map(|(it, row)| row.and_then(old_name).unwrap_or_else(|| name_of(it)))
        .collect()
}
