//! The coding hour's lessons, and how far each student has come.

use rusqlite::{Row, params};
use ttt_hub::Date;
use ttt_hub::classroom::{MAX_STUDENTS, RecordedAi, SavedClassroom, StudentRecord};
use ttt_protocol::{Findings, Lesson, PartState, Problem, Text};

use super::recordings::RecordingColumn;
use super::rows::{NameColumn, WordColumn, invalid};
use super::words::StoredWord;
use super::{Store, StoreError};
use crate::journal::Journal;

pub(crate) struct StoredLesson {
    pub id: i64,
    pub name: String,
    pub parts: Vec<String>,
    pub points: u64,
}

impl Store {
    /// Makes this the lesson to which progress is written, and reads what it has so far.
    pub(crate) fn open_classroom(&mut self, lesson: Lesson) -> Result<SavedClassroom, StoreError> {
        let parts = serde_json::json!(lesson.parts).to_string();
        let values = params![lesson.name.as_str(), parts, lesson.points];
        self.begin()?;
        let add = "INSERT INTO lessons SELECT NULL, ?1, ?2, ?3, false
                   WHERE (?1, ?2, ?3) NOT IN (SELECT name, parts, points FROM lessons)";
        self.execute(add, values)?;
        self.execute("UPDATE lessons SET is_current = (name, parts, points) = (?, ?, ?)", values)?;
        self.commit()?;
        let query = "SELECT * FROM progress LEFT JOIN ais USING (lesson, folded_name)
                     WHERE lesson = (SELECT id FROM lessons WHERE is_current)
                     ORDER BY away_since DESC LIMIT ?";
        let students =
            self.query(query, [MAX_STUDENTS], |row| Ok((read_student(row)?, read_ai(row)?)))?;
        Ok(SavedClassroom { lesson, students })
    }

    /// The current one first, and then the newest.
    pub(crate) fn lessons(&self) -> Result<Vec<StoredLesson>, StoreError> {
        self.query("SELECT * FROM lessons ORDER BY is_current DESC, id DESC", [], |row| {
            let parts = serde_json::from_str(row.get_ref("parts")?.as_str()?);
            Ok(StoredLesson {
                id: row.get("id")?,
                name: row.get("name")?,
                parts: parts.map_err(|_| invalid("the parts are not a list of names"))?,
                points: row.get("points")?,
            })
        })
    }

    /// By name. Each comes with the latest date at which they are known to have been here.
    pub(crate) fn progress(&self, lesson: i64) -> Result<Vec<(StudentRecord, Date)>, StoreError> {
        let query = "SELECT *, coalesce(away_since, (SELECT date FROM last_seen), 0) AS seen
                     FROM progress WHERE lesson = ? ORDER BY folded_name";
        self.query(query, [lesson], |row| Ok((read_student(row)?, row.get("seen")?)))
    }

    pub(super) fn write_progress(&self, student: &StudentRecord) -> Result<usize, StoreError> {
        let Findings { score, parts, problem } = &student.findings;
        let parts: Vec<&str> = parts.iter().map(|state| state.word()).collect();
        let (run, run_checks) = student.counted;
        let (best_score, best_since) = student.best;
        self.execute(
            "REPLACE INTO progress VALUES ((SELECT id FROM lessons WHERE is_current),
                 ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                student.name.folded(),
                student.name.as_str(),
                score,
                parts.join(" "),
                problem.as_ref().map(|problem| problem.kind.word()),
                problem.as_ref().map(|problem| problem.words.as_str()),
                problem.as_ref().and_then(|problem| problem.line),
                student.checks,
                student.last_check,
                student.checked_by.map(StoredWord::word),
                run.cast_signed(),
                run_checks,
                student.uncompiled,
                best_score,
                best_since,
                student.hand_since,
                student.left,
                student.ai_rank.as_ref().map(Text::as_str),
            ],
        )
    }
}

fn read_student(row: &Row) -> rusqlite::Result<StudentRecord> {
    let words = row.get_ref("parts")?.as_str()?.split_whitespace();
    let parts: Option<Vec<PartState>> = words.map(PartState::from_word).collect();
    let mut problem = None;
    if let Some(WordColumn(kind)) = row.get("problem_kind")? {
        let words = row.get::<_, String>("problem")?.into();
        problem = Some(Problem { kind, words, line: row.get("problem_line")? });
    }
    Ok(StudentRecord {
        name: row.get::<_, NameColumn>("name")?.0,
        findings: Findings {
            score: row.get("score")?,
            parts: parts.ok_or_else(|| invalid("a part has an unknown state"))?,
            problem,
        },
        checks: row.get("checks")?,
        last_check: row.get("last_check")?,
        checked_by: row.get::<_, Option<WordColumn<_>>>("checked_by")?.map(|by| by.0),
        counted: (row.get::<_, i64>("run")?.cast_unsigned(), row.get("run_checks")?),
        uncompiled: row.get("uncompiled")?,
        best: (row.get("best_score")?, row.get("best_since")?),
        hand_since: row.get("hand_since")?,
        left: row.get("away_since")?,
        ai_rank: row.get::<_, Option<String>>("ai_rank")?.map(Into::into),
    })
}

fn read_ai(row: &Row) -> rusqlite::Result<Option<RecordedAi>> {
    let Some(NameColumn(name)) = row.get("ai_name")? else { return Ok(None) };
    Ok(Some(RecordedAi { name, recording: row.get::<_, RecordingColumn>("recording")?.0 }))
}
