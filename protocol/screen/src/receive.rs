//! Brings the screen up to date with each message, and says what is news.

use std::mem::take;
use std::time::Duration;

use super::state::{
    News, OwnTournament, Prompt, Role, Screen, Sent, ShownTable, Time, Unanswered, Waiting,
};
use super::words::{self, table_text};
use ttt_protocol::{Kind, Mark, Name, ServerMessage, Shape, Snapshot, Standing, Text};

const TIME_TO_READ_A_TABLE: Duration = Duration::from_secs(10);

/// `None` if the server names a time too far off to count.
fn after(now: Time, ms: Option<u64>) -> Option<Time> {
    now.checked_add(Duration::from_millis(ms?))
}

impl Screen {
    /// Takes in a message from the server, and returns what plain mode prints for it.
    pub fn receive(&mut self, now: Time, message: ServerMessage) -> Vec<News> {
        let real_now = now;
        let now = self.game_time(real_now);
        // These may come before an answer. Anything else is one.
        let is_answer = !matches!(
            message,
            ServerMessage::Welcome { .. }
                | ServerMessage::Notice(_)
                | ServerMessage::Entrants { .. }
                | ServerMessage::Announcement(_)
                | ServerMessage::LineTakenDown
                | ServerMessage::Lesson(_)
        );
        if is_answer && let Some(lobby) = &mut self.lobby {
            lobby.holds_prompt = false;
        }
        match message {
            ServerMessage::Welcome { name } => {
                // We stay offline until the next message says what happens next.
                if self.offline.is_some() {
                    self.say("Connected again.".into());
                }
                self.name = Some(name);
                // The server names our tournament again, if we are still in it.
                self.tournament = None;
            }
            ServerMessage::Waiting { whom, ai_in_ms } => self.wait(now, whom, after(now, ai_in_ms)),
            ServerMessage::Match(snapshot) => self.see_match(now, snapshot),
            ServerMessage::Refused(_) if self.unanswered.late_move => {
                self.unanswered.late_move = false
            }
            ServerMessage::Refused(why) => {
                self.unanswered.request = None;
                self.say_and_show(format!("Sorry, {why}."));
            }
            ServerMessage::Notice(sentence) => {
                // It may say that the offer has lapsed.
                self.rematch_offer = None;
                self.say_and_show(sentence.to_string());
            }
            ServerMessage::RematchOffered => self.see_offer(),
            ServerMessage::Entrants { room, names } => self.see_entrants(room, names),
            ServerMessage::Rank { standing, of } => {
                self.say(format!("{}.", words::standing(&standing, of)));
                self.set_standing(&standing, of);
            }
            ServerMessage::Progress { standing, of, left_ms } => {
                self.set_standing(&standing, of);
                if let Some(tournament) = &mut self.tournament {
                    tournament.ends_at = after(now, left_ms);
                }
            }
            ServerMessage::Table { room, standings } => {
                self.finish(ShownTable { room, standings, stays_until: now + TIME_TO_READ_A_TABLE })
            }
            ServerMessage::PastTable { room, standings } => {
                self.tell_past_rank(&room, &standings);
                self.see_table(ShownTable {
                    room,
                    standings,
                    stays_until: now + TIME_TO_READ_A_TABLE,
                });
            }
            ServerMessage::Round(round) => {
                self.say(format!("{round}."));
                if let Some(tournament) = &mut self.tournament {
                    tournament.round = Some(round.to_string());
                }
            }
            ServerMessage::Lobby(page) => self.see_lobby_page(page),
            ServerMessage::Idle => self.see_idle(),
            ServerMessage::Following(name) => self.see_following(&name),
            ServerMessage::Challenges { sent, received } => self.see_challenges(sent, received),
            ServerMessage::Announcement(words) => self.see_announcement(real_now, words),
            ServerMessage::LineTakenDown => self.line = None,
            ServerMessage::Lesson(_) => _ = self.work.get_or_insert_default(),
            ServerMessage::Work(status) => self.see_work_status(status),
            // The others concern the link, not the game.
            _ => {}
        }
        take(&mut self.news)
    }

    /// The link is down, and is being dialled again.
    pub fn lose_link(&mut self, why: &str) -> Vec<News> {
        let line = format!("Reconnecting: {why}.");
        self.unanswered = Unanswered::default();
        self.remark = None;
        self.rematch_offer = None;
        // The server tells the new connection all that still holds.
        self.pause = None;
        self.line = None;
        if let Some(lobby) = &mut self.lobby {
            lobby.holds_prompt = false;
            lobby.part.clear();
        }
        self.offline = Some(line.clone());
        vec![News::Line(line)]
    }

    /// When to call [`Screen::warn`].
    pub fn warning_due(&self) -> Option<Time> {
        if !self.warned && self.prompt() == Some(Prompt::Move) { self.warning_at() } else { None }
    }

    /// Warns the mover that their time is running out.
    pub fn warn(&mut self, now: Time) -> Vec<News> {
        self.warned = true;
        let left = words::seconds(self.move_clock(now).unwrap_or_default());
        vec![News::Line(format!("Hurry: {left} s left to move, or you lose on time."))]
    }

    fn finish(&mut self, table: ShownTable) {
        let wait_remark = self.waiting.take().and_then(|waiting| waiting.remark);
        let decision = self.remark.take().or(wait_remark);
        // How a knockout ended for us was said a moment ago, and must still be read.
        if let Some(round) = self.tournament.take().and_then(|tournament| tournament.round) {
            self.remark = match decision {
                Some(decision) => Some(format!("{decision} {round}.")),
                None => Some(format!("{round}.")),
            };
        }
        self.note_busy();
        self.leave_lobby();
        self.rematch_offer = None;
        self.finished = true;
        self.offline = None;
        self.see_table(table);
    }

    /// A screen stays open after a final table, and nothing of that tournament may show in the next.
    pub(super) fn leave_final_table(&mut self) {
        if take(&mut self.finished) {
            self.table = None;
            self.snapshot = None;
            self.last_result = None;
            self.remark = None;
        }
    }

    fn wait(&mut self, now: Time, whom: Text, ai_at: Option<Time>) {
        self.leave_final_table();
        self.note_busy();
        self.rematch_offer = None;
        // A game that was called off ends with no snapshot.
        if self.is_playing() {
            self.snapshot = None;
        }
        // At one keyboard the other player is already here.
        if self.role == Role::BothPlayers {
            return;
        }
        self.say(match ai_at {
            Some(at) => format!(
                "Waiting for {whom}. The AI steps in after {} s.",
                words::seconds(at.saturating_sub(now))
            ),
            None => format!("Waiting for {whom}."),
        });
        // Why an entrant went on stays true while only whom they wait for changes.
        let mut earlier = None;
        if self.tournament.is_some() {
            earlier = self.waiting.take().and_then(|waiting| waiting.remark);
        }
        self.waiting = Some(Waiting { whom, ai_at, remark: self.remark.take().or(earlier) });
        self.offline = None;
        self.unanswered.request = None;
    }

    fn see_entrants(&mut self, room: Name, names: Vec<Name>) {
        self.leave_final_table();
        let mut tournament = match self.tournament.take() {
            Some(known) if known.room == room => known,
            _ => OwnTournament {
                room,
                entrants: Vec::new(),
                standing: None,
                round: None,
                ends_at: None,
            },
        };
        let is_new = |name: &&Name| !tournament.entrants.contains(name);
        let newcomers: Vec<&str> = names.iter().filter(is_new).map(Name::as_str).collect();
        if !newcomers.is_empty() {
            self.say(format!(
                "Entered in the tournament {}: {} ({} in all).",
                tournament.room,
                newcomers.join(", "),
                names.len()
            ));
        }
        tournament.entrants = names;
        self.tournament = Some(tournament);
    }

    fn set_standing(&mut self, standing: &Standing, of: u32) {
        if let Some(tournament) = &mut self.tournament {
            tournament.standing = Some(words::standing(standing, of));
        }
    }

    fn see_table(&mut self, table: ShownTable) {
        self.say(table_text(&table));
        self.table = Some(table);
    }

    fn see_match(&mut self, now: Time, new: Snapshot) {
        if new.ending.is_none() {
            self.leave_final_table();
        }
        if new.you.is_some() {
            self.note_busy();
            self.leave_lobby();
        }
        self.rematch_offer = None;
        let was_offline = self.offline.take().is_some();
        let mut old = self.snapshot.take().filter(|old| old.id == new.id && old.you == new.you);
        let was_live = old.as_ref().is_some_and(|old| old.ending.is_none());
        if old.is_none() {
            self.move_time = Duration::ZERO;
        }
        if new.ending.is_none() {
            self.table.take_if(|table| now >= table.stays_until);
        }
        if was_live && new.ending.is_some() {
            self.games_finished += 1;
        }
        // After an outage a live match is introduced again, but a result is not told twice.
        if was_offline && was_live {
            old = None;
        }
        let moved = old.as_ref().is_none_or(|old| old.game.ply() != new.game.ply());
        let ended = new.ending.is_some() && (old.is_none() || was_live);
        if old.is_none() {
            self.introduce(&new);
        } else if moved || ended {
            self.remark = None;
        }
        if moved {
            self.tell_board(&new);
        }
        if ended {
            self.news.extend(words::result_lines(&new, self.role).into_iter().map(News::Line));
            self.last_result = words::last_result(&new);
        } else if new.ending.is_none() {
            self.tell_absences(old.as_ref(), &new);
            let turn = new.game.turn();
            if moved && (self.role == Role::BothPlayers || new.you != Some(turn)) {
                self.say(words::turn(turn));
            }
        }
        if moved || ended {
            self.unanswered.late_move |= self.unanswered.request == Some(Sent::Move) && !moved;
            self.unanswered.request = None;
            self.warned = false;
        }
        self.move_time = self.move_time.max(Duration::from_millis(new.clock_ms.unwrap_or(0)));
        self.snapshot = Some(new);
        self.snapshot_at = now;
        self.waiting = None;
    }

    fn introduce(&mut self, snapshot: &Snapshot) {
        let Some(you) = snapshot.you else { return };
        if snapshot.ending.is_some() && self.result_seen != Some(snapshot.id) {
            self.say_and_show("This match ended while you were away.".into());
        }
        let shape = snapshot.game.shape();
        if shape != Shape::CLASSIC {
            self.say(format!("The board is {shape}."));
        }
        self.news.extend(self.reason_for(snapshot).map(News::Line));
        let opponent = snapshot.seat(you.other());
        if opponent.kind == Kind::Program {
            self.say(format!("{} is a program.", opponent.name));
        }
        self.news.extend(words::introduction(snapshot, self.role).map(News::Line));
    }

    fn tell_board(&mut self, snapshot: &Snapshot) {
        if self.is_watching() {
            self.say(words::heading(snapshot));
        }
        self.news.push(News::Board(snapshot.game.board().clone()));
    }

    fn tell_absences(&mut self, old: Option<&Snapshot>, new: &Snapshot) {
        for side in Mark::BOTH {
            let seat = new.seat(side);
            let was_away = old.is_some_and(|old| old.seat(side).held_ms.is_some());
            match seat.held_ms {
                Some(ms) if !was_away => {
                    let held = words::seconds(Duration::from_millis(ms));
                    // That they are back is no longer so. Why the game began still is.
                    if old.is_some() {
                        self.remark = None;
                    }
                    self.say(format!("{} is away; their seat is held for {held} s.", seat.name));
                }
                None if was_away => self.say_and_show(format!("{} is back.", seat.name)),
                Some(_) | None => {}
            }
        }
    }

    fn see_offer(&mut self) {
        // At one keyboard both players are us, so our own offer of a rematch is not news.
        if self.role != Role::BothPlayers
            && let Some(snapshot) = self.snapshot()
            && let Some(you) = snapshot.you
        {
            let offer = format!("{} would like a rematch.", snapshot.seat(you.other()).name);
            self.remark = None;
            self.rematch_offer = Some(offer.clone());
            self.say(offer);
        }
    }

    fn tell_past_rank(&mut self, room: &Name, standings: &[Standing]) {
        if !self.is_watching()
            && let Some(own) = self.own_line(standings)
        {
            let rank = words::place(own.rank, standings.len() as u32);
            self.say_and_show(format!("In the tournament {room} your rank was {rank}."));
        }
    }

    pub(super) fn say(&mut self, line: String) {
        self.news.push(News::Line(line));
    }

    pub(super) fn say_and_show(&mut self, line: String) {
        self.remark = Some(line.clone());
        self.say(line);
    }
}
