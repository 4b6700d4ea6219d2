//! One student's files: which of them count, which one is graded, and a copy to run it in.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ttt_protocol::Text;

use crate::archive::Archive;
use crate::digest::Digest;
use crate::entry::{self, Entry, Kind};
use crate::layout::Claim;
use ttt_grader::ai::has_ai;
use ttt_grader::assignment::Assignment;
use ttt_grader::run::{SourceFile, Unrunnable, is_source_file};
use ttt_grader::submission::file::{Merits, Wanted, choose};

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 100 * 1024 * 1024;
const MAX_ZIPS_DEEP: usize = 2;
const FILES_NAMED: usize = 5;

#[derive(Default)]
pub(crate) struct Submission {
    /// 0 for the download, and from 1 for each folder of late work that is given after it.
    pub source: usize,
    pub key: String,
    pub student: String,
    pub id: String,
    pub late: Option<bool>,
    /// As in the first of the claims.
    pub download_name: String,
    /// The folder above the student's, where a download of folders has several.
    pub section: String,
    /// The files that count.
    pub files: Vec<Claim>,
    /// The positions of the entries that a later attempt or upload replaced.
    pub older: Vec<usize>,
}

/// The file to grade.
pub(crate) struct Choice<'a> {
    pub file: &'a Claim,
    /// How many files have the functions.
    pub candidates: usize,
}

/// One for each student, in the order of their names.
pub(crate) fn group(claims: Vec<Claim>, entries: &[Entry]) -> Vec<Submission> {
    let mut by_key: BTreeMap<String, Vec<Claim>> = BTreeMap::new();
    for claim in claims {
        by_key.entry(claim.key.clone()).or_default().push(claim);
    }
    let mut all: Vec<Submission> =
        by_key.into_values().map(|claims| Submission::of(claims, entries)).collect();
    all.sort_by_cached_key(|submission| submission.student.to_lowercase());
    all
}

impl Submission {
    /// The name of the folder that the student's is in, if it is in one.
    pub(crate) fn folder_above(&self) -> &str {
        self.key.rsplit('/').nth(1).unwrap_or_default()
    }

    fn of(mut claims: Vec<Claim>, entries: &[Entry]) -> Submission {
        let Claim { key, student, id, download_name, .. } = claims[0].clone();
        let late = claims.iter().filter_map(|claim| claim.late).max();
        let mut submission =
            Submission { key, student, id, late, download_name, ..Submission::default() };
        claims.retain(|claim| entries[claim.entry].kind != Kind::Folder);
        let last_attempt = claims.iter().map(|claim| claim.attempt).max().flatten();
        claims.retain(|claim| {
            let counts = claim.attempt.is_none() || claim.attempt == last_attempt;
            submission.older.extend((!counts).then_some(claim.entry));
            counts
        });
        // A zip that was handed in again replaces all that the earlier one held.
        let upload_of = |claim: &Claim| {
            let zip = claim.path.iter().position(|name| entry::is_zip(name));
            claim.path[..zip.map_or(claim.path.len(), |at| at + 1)].to_vec()
        };
        let mut newest: HashMap<Vec<String>, u64> = HashMap::new();
        for claim in &claims {
            let time = newest.entry(upload_of(claim)).or_default();
            *time = claim.upload.max(*time);
        }
        for claim in claims {
            if claim.upload == newest[&upload_of(&claim)] || claim.doubt.is_some() {
                submission.files.push(claim);
            } else {
                submission.older.push(claim.entry);
            }
        }
        submission
    }

    /// It changes whenever the student's files do.
    pub(crate) fn checksum(&self, archive: &Archive) -> String {
        let may_be_read = self.check_limits(archive).is_ok();
        let mut files: Vec<&Claim> = self.files.iter().collect();
        files.sort_by_key(|file| &file.path);
        let mut digest = Digest::default();
        for file in files {
            let entry = &archive.entries[file.entry];
            digest.add_heading(&file.path, file.upload, entry.size);
            if may_be_read && is_to_be_copied(file, archive) {
                digest.add(archive.read(file.entry).unwrap_or_default());
            }
        }
        digest.finish()
    }

    /// The files that a program may need.
    fn files_to_copy<'a>(&'a self, archive: &'a Archive) -> impl Iterator<Item = &'a Claim> {
        self.files.iter().filter(|file| is_to_be_copied(file, archive))
    }

    /// A file's path in the copy. A student's only zip needs no folder of its own.
    pub(crate) fn path_in_copy(&self, file: &Claim) -> PathBuf {
        let mut tops = self.files.iter().filter_map(|file| file.path.first());
        let is_only_zip = file.path.len() > 1
            && entry::is_zip(&file.path[0])
            && tops.all(|top| *top == file.path[0]);
        let names = file.path.iter().skip(usize::from(is_only_zip));
        names
            .map(|name| {
                entry::safe_name(if entry::is_zip(name) { entry::stem(name) } else { name })
            })
            .collect()
    }

    pub(crate) fn choose_file<'a>(
        &'a self,
        archive: &'a Archive,
        wanted: Wanted,
    ) -> Result<Choice<'a>> {
        self.check_limits(archive)?;
        let is_program =
            |file: &&Claim| file.path.last().is_some_and(|name| wanted.may_be_the_students(name));
        let programs: Vec<&Claim> = self.files_to_copy(archive).filter(is_program).collect();
        let mut merits: Vec<(Merits, u64)> = Vec::new();
        for file in &programs {
            let path = self.path_in_copy(file);
            let bytes = archive.read(file.entry).with_context(|| cannot_read(file))?;
            // A damaged notebook is graded, and so named, only if there is nothing better.
            let source = SourceFile::from_bytes(&path, &bytes)
                .or_else(|_| SourceFile::from_bytes(&path, b""))?;
            merits.push((wanted.merits(&source), file.upload));
        }
        let choice =
            choose(&merits).map(|(best, candidates)| Choice { file: programs[best], candidates });
        // The program may be in what ttt cannot open, and that must not cost the student marks.
        if choice.as_ref().is_none_or(|choice| choice.candidates == 0) {
            self.check_that_all_was_read(archive)?;
        }
        choice.ok_or_else(|| anyhow!(Unrunnable(self.why_no_program())))
    }

    fn check_limits(&self, archive: &Archive) -> Result<()> {
        if let Some(doubt) = self.files.iter().find_map(|file| file.doubt) {
            bail!(doubt);
        }
        let sizes = self.files_to_copy(archive).map(|file| archive.entries[file.entry].size);
        let zips_deep = |file: &Claim| file.path.iter().filter(|name| entry::is_zip(name)).count();
        ensure!(
            self.files_to_copy(archive).count() <= MAX_FILES,
            "the submission has more than the limit of 1,000 files; hand in only the code"
        );
        ensure!(
            sizes.fold(0, u64::saturating_add) <= MAX_BYTES,
            "the submission is over the limit of 100 MiB when unpacked; hand in only the code"
        );
        ensure!(
            self.files.iter().all(|file| zips_deep(file) <= MAX_ZIPS_DEEP),
            "the submission is past the limit of two zips deep; hand in the code in one zip"
        );
        Ok(())
    }

    fn check_that_all_was_read(&self, archive: &Archive) -> Result<()> {
        for file in &self.files {
            let entry = &archive.entries[file.entry];
            let name =
                Text::from(file.path.last().map_or(entry.name(), String::as_str)).to_string();
            if let Kind::Unreadable(why) = &entry.kind {
                bail!("cannot open {name}: {why}; ask for the files again");
            }
            ensure!(
                !entry::is_other_archive(&name),
                "ttt cannot unpack {name}; unpack it, and grade again with --update"
            );
        }
        Ok(())
    }

    fn why_no_program(&self) -> String {
        let describe = |name: &String| match name.as_str() {
            "text.html" | "onlinetext.html" => "text that was typed in".to_owned(),
            "link.html" => "a link".to_owned(),
            _ => Text::from(name.as_str()).to_string(),
        };
        let names: Vec<String> =
            self.files.iter().filter_map(|file| file.path.last()).map(describe).collect();
        let has_wrong_ending = |name: &&String| {
            name.rsplit_once('.').is_some_and(|(start, _)| is_source_file(Path::new(start)))
        };
        if let Some(name) = names.iter().find(has_wrong_ending) {
            format!(
                "{name} is not a program, because of its last ending; hand it in without that ending"
            )
        } else if names.is_empty() {
            "no .java, .py or .ipynb file was handed in".into()
        } else {
            let more = if names.len() > FILES_NAMED { ", …" } else { "" };
            let names = names[..names.len().min(FILES_NAMED)].join(", ");
            format!("no .java, .py or .ipynb file was handed in, only {names}{more}")
        }
    }

    pub(crate) fn unpack(&self, archive: &Archive, graded: &Claim, into: &Path) -> Result<()> {
        // Two names can become one on this machine, so the graded file is written last.
        for file in self.files_to_copy(archive).chain([graded]) {
            let target = into.join(self.path_in_copy(file));
            let copy = || -> Result<()> {
                fs::create_dir_all(target.parent().unwrap_or(into))?;
                archive.copy(file.entry, &mut File::create(&target)?)
            };
            copy().with_context(|| cannot_read(file))?;
        }
        Ok(())
    }
}

fn is_to_be_copied(file: &Claim, archive: &Archive) -> bool {
    let is_needed = file.path.last().is_some_and(|name| !entry::is_picture(name));
    is_needed && archive.entries[file.entry].kind == Kind::File
}

fn cannot_read(file: &Claim) -> String {
    format!("cannot read {}", Text::from(file.path.join("/")))
}

/// What to look for in a student's files. Without an assignment, that is only the AI.
pub(crate) fn wanted<'a>(
    assignment: Option<&'a Assignment>,
    adapters: &'a [SourceFile],
) -> Wanted<'a> {
    let count_functions = Box::new(move |file: &SourceFile| match assignment {
        Some(assignment) => assignment.parts_in(file),
        None => usize::from(has_ai(file)),
    });
    let starter = assignment
        .map(|assignment| &assignment.handout.starter)
        .map(|file| (&*file.name, &*file.text));
    let is_given =
        Box::new(move |name: &str| assignment.is_some_and(|assignment| assignment.is_given(name)));
    Wanted { count_functions, starter, is_given, adapters }
}

/// The file to mark in one student's own folder, and all the files there.
pub fn find_program(
    folder: &Path,
    assignment: &Assignment,
    adapter: Option<&Path>,
) -> Result<(PathBuf, Vec<PathBuf>)> {
    // A faulty adapter is named when the file is marked.
    let adapter = adapter.and_then(|path| SourceFile::read(path).ok());
    let wanted = wanted(Some(assignment), adapter.as_slice());
    let mut archive = Archive::default();
    archive.add_download(folder)?;
    let claim = |(entry, found): (usize, &Entry)| Claim {
        entry,
        path: found.path.clone(),
        ..Claim::default()
    };
    let mut files: Vec<Claim> = archive.entries.iter().enumerate().map(claim).collect();
    // Only a file that is on the disk can be run where it is.
    files.retain(|file| {
        archive.entries[file.entry].kind == Kind::File
            && !file.path.iter().any(|name| entry::is_zip(name))
    });
    let submission = Submission { files, ..Submission::default() };
    let folder = folder.canonicalize()?;
    let on_disk = |file: &Claim| folder.join(file.path.iter().collect::<PathBuf>());
    let program = on_disk(submission.choose_file(&archive, wanted)?.file);
    Ok((program, submission.files.iter().map(on_disk).collect()))
}
