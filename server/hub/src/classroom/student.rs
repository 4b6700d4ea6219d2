//! One student of the coding hour.

use ttt_protocol::{Findings, Name, ProblemKind, Report, ServerMessage, Text, WorkStatus};

use super::ais::RecordedAi;
use crate::ids::{ConnId, Date};
use crate::outgoing::Outgoing;
use crate::records::Record;
use crate::words;
use crate::world::World;

/// Someone who has left still counts in the class for this long, and so does their hand.
pub const STAYS_SECONDS: Date = 10 * 60;

#[derive(
    Clone, Copy, Debug, PartialEq, strum::EnumIter, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum CheckedBy {
    Client,
    Server,
}

/// All that is stored of a student, apart from their AI.
#[derive(Clone, Debug, PartialEq)]
pub struct StudentRecord {
    pub name: Name,
    /// What the latest check found. It is empty before the first.
    pub findings: Findings,
    pub checks: u32,
    pub last_check: Option<Date>,
    pub checked_by: Option<CheckedBy>,
    /// The latest report's run, and the checks of that run which have been counted.
    pub counted: (u64, u32),
    /// How many checks in a row have not compiled.
    pub uncompiled: u32,
    /// Their best score since they sat down, and when they reached it.
    pub best: (u64, Date),
    pub hand_since: Option<Date>,
    /// `None` while they are connected.
    pub left: Option<Date>,
    /// How their AI did in its latest tournament, in a sentence.
    pub ai_rank: Option<Text>,
}

impl StudentRecord {
    pub(super) fn new(name: Name, date: Date) -> StudentRecord {
        StudentRecord {
            name,
            findings: Findings::default(),
            checks: 0,
            last_check: None,
            checked_by: None,
            counted: (0, 0),
            uncompiled: 0,
            best: (0, date),
            hand_since: None,
            left: None,
            ai_rank: None,
        }
    }

    pub fn is_in_class(&self, date: Date) -> bool {
        self.left.is_none_or(|left| date - left < STAYS_SECONDS)
    }

    /// They are back after a long time, which was no time of being stuck.
    pub(super) fn start_sitting(&mut self, date: Date) {
        self.best = (0, date);
        self.uncompiled = 0;
        self.ai_rank = None;
    }

    pub(super) fn note_report(&mut self, report: Report, date: Date) {
        let (run, counted) = self.counted;
        let already_counted = if run == report.run { counted } else { 0 };
        let new_checks = report.checks.saturating_sub(already_counted);
        self.counted = (report.run, report.checks);
        self.uncompiled = report.uncompiled;
        if new_checks > 0 {
            self.checks = self.checks.saturating_add(new_checks);
            self.last_check = Some((date - (report.age_ms / 1000) as Date).max(0));
        }
        let kind = self.findings.problem.as_ref().map(|problem| problem.kind);
        let has_progress = self.findings.score > Some(0) && kind != Some(ProblemKind::NoCheck);
        if report.checks > 0 || !has_progress {
            self.note_findings(report.findings, CheckedBy::Client, date);
        } else if report.findings.score.is_none() {
            // A fresh starter in another folder must not replace what they have done. But the
            // instructor must hear of a machine that cannot check.
            self.findings.problem = report.findings.problem;
        }
    }

    pub(super) fn note_upload(&mut self, findings: Findings, date: Date) {
        self.uncompiled = findings.count_uncompiled(self.uncompiled);
        self.checks = self.checks.saturating_add(1);
        self.last_check = Some(date);
        self.note_findings(findings, CheckedBy::Server, date);
    }

    fn note_findings(&mut self, findings: Findings, by: CheckedBy, date: Date) {
        let score = findings.score.unwrap_or(0);
        // Someone who was finished, and changes something, has not been stuck since they finished.
        if score > self.best.0 || self.findings.problem.is_none() {
            self.best = (score.max(self.best.0), date);
        }
        self.findings = findings;
        self.checked_by = Some(by);
    }
}

pub(super) struct Student {
    pub record: StudentRecord,
    pub ai: Option<RecordedAi>,
    pub conn: Option<ConnId>,
    /// What that connection was last told.
    pub told: Option<WorkStatus>,
    /// The start of a recording, whose other pieces are on their way.
    pub pieces: Vec<u16>,
}

impl Student {
    pub(super) fn new(record: StudentRecord) -> Student {
        Student { record, ai: None, conn: None, told: None, pieces: Vec::new() }
    }

    pub(super) fn was_here_since(&self, date: Date) -> bool {
        self.record.left.is_none_or(|left| left >= date)
    }

    pub(super) fn store(&self, world: &mut World) {
        world.record(Record::Student(Box::new(self.record.clone())));
    }

    pub(super) fn tell(&mut self, hands_ahead: Option<usize>, world: &mut World) {
        let Some(conn) = self.conn else { return };
        let news = |ai: &RecordedAi| words::ai_news(&ai.name, self.record.ai_rank.as_ref());
        let status = WorkStatus {
            hands_ahead: hands_ahead.map(|ahead| ahead as u32),
            ai: self.ai.as_ref().map(news),
        };
        if self.told.as_ref() != Some(&status) {
            self.told = Some(status.clone());
            world.reply(conn, Outgoing::Message(ServerMessage::Work(status)));
        }
    }
}
