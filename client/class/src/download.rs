//! A class as it was downloaded: its students, and whose each file is.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, ensure};
use ttt_protocol::Text;
use ttt_sheets::decode;
use ttt_sheets::spreadsheet::{BYTE_ORDER_MARK, csv_line};

use crate::archive::Archive;
use crate::entry::Kind;
use crate::layout::{self, Download, Layout};
use crate::options::GradeOptions;
use crate::row::yes_or_no;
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

impl Class {
    pub fn read(options: &GradeOptions) -> Result<Class> {
        let name = options.path.display();
        let archive =
            Archive::open(&options.path).with_context(|| format!("cannot read {name}"))?;
        let adapters: Vec<SourceFile> =
            options.adapters.iter().map(|path| SourceFile::read(path)).collect::<Result<_>>()?;
        let entries = &archive.entries;
        let read_text = |index: usize| {
            ensure!(
                entries[index].size <= MAX_METADATA_BYTES,
                "{} is too large",
                entries[index].name()
            );
            Ok(decode(&archive.read(index)?).0)
        };
        let has_functions = |index: usize| {
            let read =
                || SourceFile::from_bytes(entries[index].name().as_ref(), &archive.read(index)?);
            entries[index].size <= MAX_PROGRAM_BYTES
                && read().is_ok_and(|file| is_homework(&file, options, &adapters))
        };
        let download = Download { entries, read_text: &read_text, has_functions: &has_functions };
        let reading = layout::read(&download, options.layout, options.depth)
            .with_context(|| format!("cannot tell the students in {name}"))?;
        let submissions = submission::group(reading.claims, entries);
        let (count, layout) = (submissions.len(), reading.layout);
        ensure!(
            count > 0,
            "{name} holds no submissions ({layout}); give the folder or the zip that holds them, or another --layout"
        );
        ensure!(
            count <= MAX_STUDENTS,
            "{name} has {count} students, and the limit is 2,000; grade it in parts"
        );
        let assignment = options.assignment.clone();
        Ok(Class { layout, archive, submissions, adapters, assignment })
    }

    pub fn size(&self) -> usize {
        self.submissions.len()
    }

    pub(crate) fn wanted(&self) -> Wanted<'_> {
        submission::wanted(self.assignment.as_ref(), &self.adapters)
    }

    /// The paths of the files that have no owner.
    pub fn unplaced(&self) -> Vec<Text> {
        let mut placed: HashSet<usize> = HashSet::new();
        for submission in &self.submissions {
            placed.extend(
                submission.files.iter().map(|file| file.entry).chain(submission.older.clone()),
            );
        }
        let entries = self.archive.entries.iter().enumerate();
        let unplaced =
            entries.filter(|(index, entry)| entry.kind != Kind::Folder && !placed.contains(index));
        unplaced.map(|(_, entry)| entry.path.join("/").into()).collect()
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
