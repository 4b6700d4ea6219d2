//! An assignment in the coding hour: handed out by a server, and checked at each save.

use anyhow::{Context, Result};
use tempfile::TempDir;
use ttt_protocol::{CourseFile, Lesson};

use super::feedback::Feedback;
use super::handout::{Assignment, Handout, TextFile};
use crate::run::language::language_of;
use crate::run::tools::Tool;

const MAX_FILE_BYTES: u64 = 256 << 10;
const MAX_NOTEBOOK_BYTES: u64 = 5 << 20;

impl Assignment {
    /// The assignment as a server sends it.
    pub fn to_lesson(&self, checks_uploads: bool) -> Lesson {
        let course_file =
            |file: &TextFile| CourseFile { name: file.name.clone(), text: file.text.clone() };
        Lesson {
            name: self.name.as_str().into(),
            parts: self.names_of_checked_parts().into_iter().map(Into::into).collect(),
            points: self.total_points().0,
            file: self.handout.file.clone(),
            files: self.handout.files().map(course_file).collect(),
            checks_uploads,
        }
    }

    /// It is read as any assignment's file is, so a server can name no file that an instructor could not.
    pub fn from_lesson(lesson: &Lesson) -> Result<Assignment, String> {
        let text_file =
            |file: &CourseFile| TextFile { name: file.name.clone(), text: file.text.clone() };
        let mut files = lesson.files.iter().map(text_file);
        let starter = files.next().ok_or("it has no starter")?;
        Handout { file: lesson.file.clone(), starter, given: files.collect() }.to_assignment()
    }

    /// Whether this is the starter, apart from its spaces and line ends.
    pub fn is_starter(&self, bytes: &[u8]) -> bool {
        let text = ttt_sheets::decode(bytes).0;
        let starter = &self.handout.starter.text;
        bytes == starter.as_bytes() || text.split_whitespace().eq(starter.split_whitespace())
    }

    /// Why a file of this name and size is not checked, if it is not.
    pub fn why_unfit(&self, name: &str, bytes: u64) -> Option<String> {
        let starter = &self.handout.starter.name;
        let is_notebook = name.to_lowercase().ends_with(".ipynb");
        let limit = if is_notebook { MAX_NOTEBOOK_BYTES } else { MAX_FILE_BYTES };
        let is_in_language = |name: &str| language_of(name.as_ref()) == Some(self.language);
        if let Some(meant) = name.strip_suffix(".txt").filter(|meant| is_in_language(meant)) {
            Some(format!("{name} has .txt at its end, as Notepad adds it; rename it to {meant}"))
        } else if !is_in_language(name) {
            let endings = self.language.endings().join(" or .");
            Some(format!(
                "{name} is not a .{endings} file; give the code that you wrote, such as {starter}"
            ))
        } else if self.is_given(name) {
            Some(format!("{name} is one of the course's own files; give yours, such as {starter}"))
        } else if bytes == 0 {
            Some(format!("{name} is empty; save your work in it"))
        } else if bytes > limit {
            let limit = if is_notebook {
                "5 MiB; clear its output"
            } else {
                "256 KiB; check that it is the right file"
            };
            Some(format!("{name} is over the limit of {limit}"))
        } else {
            None
        }
    }

    /// Looks for its JDK or Python. This runs none of a student's code.
    pub(crate) async fn find_tool(&self) -> Result<Tool> {
        let folder = TempDir::new().context("cannot make a temporary folder; check TMPDIR")?;
        Tool::find(self.language, folder.path()).await
    }

    /// What to show if this machine cannot check the assignment at all.
    pub async fn why_no_check_can_run(&self) -> Option<Feedback> {
        let error = self.find_tool().await.err()?;
        let problem = format!("has no working {} to check with", self.language);
        Some(Feedback::without_score(self, &format!("{error:#}"), &problem))
    }
}
