//! Brings the screen up to date with the lobby's messages.

use super::rows::{describe, wish};
use super::state::Lobby;
use crate::state::{Role, Screen};
use ttt_protocol::{Challenge, Invitation, LobbyPage, Name};

impl Screen {
    pub(crate) fn see_lobby_page(&mut self, page: LobbyPage) {
        let Some(lobby) = &mut self.lobby else { return };
        if lobby.shows_list {
            lobby.show_page(page);
            self.leave_match();
            return;
        }
        // Plain mode goes on to ask for the next page.
        lobby.holds_prompt = page.next.is_some();
        if page.others == 0 {
            self.say("Nobody else is here.".into());
        }
        for person in &page.people {
            self.say(format!("{}: {}", person.name, describe(person)));
        }
    }

    pub(crate) fn see_idle(&mut self) {
        let Some(lobby) = &mut self.lobby else { return };
        lobby.is_idle = true;
        self.leave_final_table();
        self.leave_match();
        self.waiting = None;
        self.offline = None;
        self.unanswered.request = None;
    }

    /// All that came from the server is put away, except that the screen stays offline.
    pub(crate) fn see_idle_alone(&mut self) {
        let offline = self.offline.take();
        self.see_idle();
        self.offline = offline;
        self.table = None;
        self.tournament = None;
        if let Some(lobby) = &mut self.lobby {
            *lobby = Lobby::new(&lobby.request, lobby.shows_list);
            lobby.is_open = lobby.shows_list;
        }
    }

    pub(crate) fn see_following(&mut self, name: &Name) {
        self.note_busy();
        self.leave_lobby();
        self.role = Role::Follower;
        self.waiting = None;
        self.table = None;
        self.last_result = None;
        self.say_and_show(format!("You are watching {name}."));
    }

    pub(crate) fn see_challenges(&mut self, sent: Option<Challenge>, received: Vec<Invitation>) {
        let Some(lobby) = &mut self.lobby else { return };
        let old_sent = std::mem::replace(&mut lobby.sent, sent.clone());
        let old_received = std::mem::replace(&mut lobby.received, received.clone());
        if let Some(challenge) = &sent
            && sent != old_sent
        {
            self.forget_remarks();
            self.say(format!("Waiting for {} to answer your challenge.", challenge.to));
        }
        for new in &received {
            if old_received.iter().all(|old| old.id != new.id) {
                self.forget_remarks();
                self.say(format!("{} {}. Type accept or decline.", new.from, wish(new)));
            }
        }
    }

    /// What was said of an earlier challenge must not stand beside a new one.
    fn forget_remarks(&mut self) {
        self.remark = None;
        if let Some(waiting) = &mut self.waiting {
            waiting.remark = None;
        }
    }

    /// The player has a game, or waits for one.
    pub(crate) fn note_busy(&mut self) {
        if let Some(lobby) = &mut self.lobby {
            lobby.is_idle = false;
        }
    }

    pub(crate) fn leave_lobby(&mut self) {
        if let Some(lobby) = &mut self.lobby {
            lobby.close();
            self.role = Role::Player;
        }
        if let Some(work) = &mut self.work {
            work.is_behind_lobby = false;
        }
    }

    /// The lobby takes the place of the match that the player was playing or watching.
    fn leave_match(&mut self) {
        if self.role != Role::Player {
            self.role = Role::Player;
            self.remark = None;
            self.last_result = None;
            self.table = None;
        }
        self.snapshot = None;
        self.rematch_offer = None;
    }
}
