//! The coding hour's part of a screen. A working student's home is their work, with the lobby behind it.

use serde::Serialize;
use ttt_protocol::WorkStatus;

use crate::lobby::choice::Choice;
use crate::lobby::rows::Button;
use crate::state::Screen;

/// What a screen knows of the coding hour.
#[derive(Default)]
pub(crate) struct Work {
    /// The student has turned from their work to the lobby.
    pub is_behind_lobby: bool,
    status: WorkStatus,
}

/// What stands around a student's work, apart from the check itself.
#[derive(Serialize)]
pub struct WorkView {
    /// Where their hand is in the queue, while it is up.
    pub hand: Option<String>,
    /// It raises the hand, or lowers it.
    pub hand_button: Button,
    /// The news of their AI.
    pub ai: Option<String>,
}

impl Screen {
    /// Whether the student has come to work, and has been given the assignment.
    pub fn has_work(&self) -> bool {
        self.work.is_some()
    }

    /// Whether their work is on the screen now.
    pub fn is_at_work(&self) -> bool {
        self.is_at_home() && self.work.as_ref().is_some_and(|work| !work.is_behind_lobby)
    }

    /// The word for where leaving a game leads.
    pub fn home(&self) -> &'static str {
        if self.has_work() { "work" } else { "lobby" }
    }

    /// It is `None` for a player who has not come to work.
    pub fn work_view(&self) -> Option<WorkView> {
        let status = &self.work.as_ref()?.status;
        let is_up = status.hands_ahead.is_some();
        let label = if is_up { "Lower your hand" } else { "Raise your hand" };
        Some(WorkView {
            hand: status.hands_ahead.map(describe_hand),
            hand_button: Button {
                label: label.into(),
                description: label.into(),
                choice: Some(Choice::Hand(!is_up)),
            },
            ai: status.ai.as_ref().map(ToString::to_string),
        })
    }

    /// The server has ended the visit, but the work needs no server.
    pub fn go_on_alone(&mut self, line: String) {
        self.lose_link("");
        self.offline = Some(line);
        self.see_idle_alone();
        self.work = Some(Work::default());
    }

    pub(crate) fn see_work_status(&mut self, status: WorkStatus) {
        let Some(work) = &mut self.work else { return };
        let old = std::mem::replace(&mut work.status, status.clone());
        if status.hands_ahead != old.hands_ahead {
            self.say(status.hands_ahead.map_or("Your hand is down.".into(), describe_hand));
        }
        if status.ai != old.ai
            && let Some(news) = status.ai
        {
            self.say(news.to_string());
        }
    }
}

fn describe_hand(ahead: u32) -> String {
    match ahead {
        0 => "Your hand is up, and you are next.".into(),
        _ => format!("Your hand is up, with {ahead} ahead of you."),
    }
}
