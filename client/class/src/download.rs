//! A class as it was downloaded: its students, and whose each file is.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ttt_protocol::Text;
use ttt_sheets::decode;
use ttt_sheets::spreadsheet::{BYTE_ORDER_MARK, csv_line};

use crate::archive::Archive;
use crate::digest::Digest;
use crate::entry::{Kind, is_other_archive};
use crate::layout::{self, Download, Layout};
use crate::options::GradeOptions;
use crate::row::yes_or_no;
use crate::sheet::{RowFinder, Sheet, who};
use crate::submission::{self, Submission};
use ttt_grader::ai::has_ai;
use ttt_grader::assignment::{self, Assignment};
use ttt_grader::run::SourceFile;
use ttt_grader::submission::adapter;
use ttt_grader::submission::file::Wanted;

const MAX_STUDENTS: usize = 2000;
/// A larger file is not read to find the layout.
const MAX_PROGRAM_BYTES: u64 = 1 << 20;
const MAX_METADATA_BYTES: u64 = 200 << 20;

pub struct Class {
    pub layout: Layout,
    pub(crate) archive: Archive,
    pub(crate) submissions: Vec<Submission>,
    /// A digest of all that the class is marked by: the assignment, its given files and the adapters.
    pub(crate) scheme: String,
    /// The positions of the entries that have no owner.
    unplaced: Vec<usize>,
    adapters: Vec<SourceFile>,
    assignment: Option<Assignment>,
}

/// Any built-in assignment counts, so that the layout does not depend on which one is marked.
fn is_homework(file: &SourceFile, options: &GradeOptions, adapters: &[SourceFile]) -> bool {
    has_ai(file)
        || assignment::guess_for(file).is_some()
        || options.assignment.as_ref().is_some_and(|assignment| assignment.parts_in(file) > 0)
        || adapters.iter().any(|adapter| adapter::fits(adapter, file))
}

/// Line ends do not count, so that an editor on another system changes nothing.
fn scheme_of(options: &GradeOptions) -> Result<String> {
    let mut texts = Vec::new();
    for path in &options.adapters {
        texts.push(decode(&std::fs::read(path)?).0.replace('\r', ""));
    }
    texts.sort();
    texts.extend(options.assignment.as_ref().map(Assignment::scheme));
    let mut digest = Digest::default();
    digest.add(format!("{texts:?}"));
    Ok(digest.finish())
}

impl Class {
    pub fn read(options: &GradeOptions) -> Result<Class> {
        let mut class = Class {
            layout: Layout::Folders,
            archive: Archive::default(),
            submissions: Vec::new(),
            adapters: options
                .adapters
                .iter()
                .map(|path| SourceFile::read(path))
                .collect::<Result<_>>()?,
            scheme: scheme_of(options)?,
            unplaced: Vec::new(),
            assignment: options.assignment.clone(),
        };
        class.layout = class.add(&options.path, 0, options)?;
        for (source, path) in (1..).zip(&options.late) {
            class.add(path, source, options)?;
        }
        Ok(class)
    }

    /// Adds the students of one folder or zip, and returns its layout.
    fn add(&mut self, path: &Path, source: usize, options: &GradeOptions) -> Result<Layout> {
        let name = path.display();
        let first = self.archive.entries.len();
        self.archive.add_download(path).with_context(|| format!("cannot read {name}"))?;
        let (archive, entries) = (&self.archive, &self.archive.entries[first..]);
        let read_text = |index: usize| {
            ensure!(
                entries[index].size <= MAX_METADATA_BYTES,
                "{} is too large",
                entries[index].name()
            );
            Ok(decode(&archive.read(first + index)?).0)
        };
        let has_functions = |index: usize| {
            let read = || {
                SourceFile::from_bytes(
                    entries[index].name().as_ref(),
                    &archive.read(first + index)?,
                )
            };
            entries[index].size <= MAX_PROGRAM_BYTES
                && read().is_ok_and(|file| is_homework(&file, options, &self.adapters))
        };
        let download = Download { entries, read_text: &read_text, has_functions: &has_functions };
        // The two flags describe the download, and not the late folders after it.
        let (layout, depth) =
            if source == 0 { (options.layout, options.depth) } else { (None, None) };
        let mut reading = layout::read(&download, layout, depth)
            .with_context(|| format!("cannot tell the students in {name}"))?;
        let mut placed = HashSet::new();
        for claim in &mut reading.claims {
            claim.entry += first;
            placed.insert(claim.entry);
        }
        let all = first..archive.entries.len();
        self.unplaced.extend(all.filter(|index| {
            archive.entries[*index].kind != Kind::Folder && !placed.contains(index)
        }));
        let mut submissions = submission::group(reading.claims, &archive.entries);
        let sections: HashSet<&str> = submissions.iter().map(Submission::folder_above).collect();
        if reading.layout == Layout::Folders && sections.len() > 1 {
            for submission in &mut submissions {
                submission.section = submission.folder_above().to_owned();
            }
        }
        let (count, layout) = (submissions.len(), reading.layout);
        ensure!(
            count > 0,
            "{name} holds no submissions ({layout}); give the folder or the zip that holds them, or another --layout"
        );
        ensure!(
            count <= MAX_STUDENTS,
            "{name} has {count} students, and the limit is 2,000; grade it in parts"
        );
        self.submissions
            .extend(submissions.into_iter().map(|submission| Submission { source, ..submission }));
        Ok(layout)
    }

    /// Names its students as the sheet does, and returns the row of each. Where a late folder and the
    /// download reach the same row, only the late folder stays.
    pub(crate) fn fit_to(&mut self, sheet: &Sheet) -> Result<Vec<Option<usize>>> {
        let finder = RowFinder::new(sheet);
        for submission in &mut self.submissions {
            finder.take_id_from_name(submission);
        }
        let rows = finder.find_rows(&self.submissions)?;
        let mut kept = Vec::new();
        let mut reached = HashSet::new();
        for (submission, row) in std::mem::take(&mut self.submissions).into_iter().zip(rows).rev() {
            ensure!(
                row.is_some() || submission.source == 0,
                "{} has no row yet; mark their late folder alone first, or leave it out for now",
                who(&submission.student, &submission.id)
            );
            if row.is_none_or(|row| reached.insert(row)) {
                kept.push((submission, row));
            }
        }
        let (submissions, rows) = kept.into_iter().rev().unzip();
        self.submissions = submissions;
        Ok(rows)
    }

    pub fn size(&self) -> usize {
        self.submissions.len()
    }

    pub(crate) fn wanted(&self) -> Wanted<'_> {
        submission::wanted(self.assignment.as_ref(), &self.adapters)
    }

    /// The paths of the files that have no owner.
    pub fn unplaced(&self) -> Vec<Text> {
        self.unplaced
            .iter()
            .map(|&index| self.archive.entries[index].path.join("/").into())
            .collect()
    }

    /// Those of them that are programs, or may hold some.
    pub fn unplaced_programs(&self) -> Vec<String> {
        let entries = self.unplaced.iter().map(|&index| &self.archive.entries[index]);
        let programs = entries.filter(|entry| {
            entry.is_program()
                || is_other_archive(entry.name())
                || matches!(entry.kind, Kind::Unreadable(_))
        });
        programs.map(|entry| Text::from(entry.path.join("/")).to_string()).collect()
    }

    /// CSV, with one row for each file. A group's file has all its members in one row.
    pub fn list(&self) -> String {
        let mut rows: Vec<[String; 5]> = Vec::new();
        let mut row_of_entry: BTreeMap<usize, usize> = BTreeMap::new();
        for submission in &self.submissions {
            let graded = submission
                .choose_file(&self.archive, self.wanted())
                .ok()
                .map(|choice| choice.file.entry);
            let use_of = |entry| (entry, if Some(entry) == graded { "graded" } else { "beside" });
            let current = submission.files.iter().map(|file| use_of(file.entry));
            for (entry, usage) in
                current.chain(submission.older.iter().map(|&entry| (entry, "older")))
            {
                let Submission { student, id, late, .. } = submission;
                let at = *row_of_entry.entry(entry).or_insert(rows.len());
                if let Some([students, ids, ..]) = rows.get_mut(at) {
                    *students += &format!(" & {student}");
                    *ids += &format!(" & {id}");
                } else {
                    let file = self.archive.entries[entry].path.join("/");
                    rows.push([student, id, yes_or_no(*late), &file, usage].map(str::to_owned));
                }
            }
        }
        rows.extend(
            self.unplaced()
                .iter()
                .map(|file| ["", "", "", &file.to_string(), "unplaced"].map(str::to_owned)),
        );
        let lines: String = rows
            .into_iter()
            .map(|row| csv_line(row.map(|cell| Text::from(cell).to_string())))
            .collect();
        format!("{BYTE_ORDER_MARK}student,id,late,file,use\n{lines}")
    }
}
