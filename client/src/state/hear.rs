//! Brings the state up to date with each message, and says what is news.

use std::time::Duration;

use tokio::time::Instant;
use ttt_protocol::{Kind, Mark, Name, ServerMessage, Shape, Snapshot, Standing};

use super::{
    News, State, Tournament, WARNING, Waiting, away_line, heading, result_lines, turn_line,
};
use crate::net::Heard;

impl State {
    pub(crate) fn hear(&mut self, heard: Heard) -> Vec<News> {
        match heard {
            Heard::Lost(why) => {
                (self.awaiting_answer, self.overtaken, self.rematch_offered) =
                    (false, false, false);
                self.offline = Some(format!("Reconnecting: {why}."));
                self.say(format!("Reconnecting: {why}."));
            }
            Heard::Message(message) => self.hear_message(message),
        }
        std::mem::take(&mut self.news)
    }

    fn hear_message(&mut self, message: ServerMessage) {
        match message {
            // Until the next message says where we stand, what is on screen is still stale.
            ServerMessage::Welcome { .. } if self.offline.is_some() => {
                self.say("Connected again.".into())
            }
            ServerMessage::Waiting { whom, ai_in_ms } => {
                let ai_at =
                    ai_in_ms.and_then(|ms| Instant::now().checked_add(Duration::from_millis(ms)));
                let waiting = Waiting { whom, ai_at, remark: self.remark.take() };
                // At one keyboard the other player is already here.
                if !self.one_keyboard() {
                    self.say(waiting.line());
                    (self.waiting, self.offline, self.awaiting_answer) =
                        (Some(waiting), None, false);
                }
            }
            ServerMessage::Match(snapshot) => self.see(snapshot),
            ServerMessage::Refused(_) if std::mem::take(&mut self.overtaken) => {}
            ServerMessage::Refused(why) => {
                self.awaiting_answer = false;
                self.remark(format!("Sorry, {why}."));
            }
            ServerMessage::Notice(sentence) => {
                self.rematch_offered = false;
                self.remark(sentence.to_string());
            }
            ServerMessage::RematchOffered => self.rematch_offered = !self.one_keyboard(),
            ServerMessage::Entrants { room, names } => self.meet_entrants(room, names),
            ServerMessage::Rank { standing, of } => {
                let line = format!("Rank {} of {of}, points {}", standing.rank, standing.points());
                self.say(format!("{line}."));
                if let Some(tournament) = &mut self.tournament {
                    tournament.standing = Some(line);
                }
            }
            ServerMessage::Table { room, standings } => {
                let table =
                    format!("The tournament {room} is over.\n{}", Standing::table(&standings));
                self.final_table = Some(table.clone());
                self.say(table);
            }
            _ => {}
        }
    }

    fn meet_entrants(&mut self, room: Name, entrants: Vec<Name>) {
        let (known, standing) =
            self.tournament.take().map_or((0, None), |old| (old.entrants.len(), old.standing));
        let newcomers: Vec<_> = entrants.iter().skip(known).map(Name::as_str).collect();
        if !newcomers.is_empty() {
            self.say(format!(
                "Entered in the tournament {room}: {} ({} in all).",
                newcomers.join(", "),
                entrants.len()
            ));
        }
        self.tournament = Some(Tournament { room, entrants, standing });
    }

    fn see(&mut self, new: Snapshot) {
        let resumed = self.offline.take().is_some();
        let same_match = self.shown.take().map(|(old, _)| old).filter(|old| old.id == new.id);
        if same_match.as_ref().is_some_and(|old| old.ending.is_none()) && new.ending.is_some() {
            self.games_finished += 1;
        }
        // After an outage a live match is introduced afresh, but a result is not told twice.
        let old =
            same_match.filter(|old| !resumed || (old.ending.is_some() && new.ending.is_some()));
        let moved = old.as_ref().is_none_or(|old| old.game.ply() != new.game.ply());
        let ended = new.ending.is_some() && old.as_ref().is_none_or(|old| old.ending.is_none());
        if old.is_none() {
            self.introduce(&new);
        } else if moved || ended {
            self.remark = None;
        }
        if moved {
            if self.is_watching() {
                self.news.push(heading(&new));
            }
            self.news.push(News::Board(new.game.board().clone()));
        }
        self.note_absences(old.as_ref(), &new);
        if ended {
            self.news.extend(result_lines(&new));
            let winner = new
                .ending
                .and_then(|ending| ending.winner)
                .map(|mark| new.seat(mark).name.as_str());
            self.last_result = Some(format!("Last game: {} won.", winner.unwrap_or("nobody")));
        } else if let Some(turn) =
            new.turn().filter(|&turn| moved && (self.one_keyboard() || new.you != Some(turn)))
        {
            self.say(turn_line(turn));
        }
        if moved || ended {
            self.overtaken |= self.awaiting_answer && !moved;
            self.awaiting_answer = false;
        }
        let now = Instant::now();
        let clock = new.clock_ms.map(Duration::from_millis);
        self.warn_at = clock.and_then(|left| now.checked_add(left - WARNING.min(left / 2)));
        (self.shown, self.waiting, self.rematch_offered) = (Some((new, now)), None, false);
    }

    fn introduce(&mut self, snapshot: &Snapshot) {
        let Some(you) = snapshot.you else { return };
        let (opponent, shape) = (snapshot.seat(you.other()), snapshot.game.shape());
        if snapshot.ending.is_some() {
            self.remark("This match ended while you were away.".into());
        }
        if shape != Shape::CLASSIC {
            self.say(format!("The board is {shape}."));
        }
        if opponent.kind == Kind::Program {
            self.say(format!("{} is a program.", opponent.name));
        }
        self.news.extend(self.introduction(snapshot).map(News::Line));
    }

    fn note_absences(&mut self, old: Option<&Snapshot>, new: &Snapshot) {
        for side in Mark::BOTH.into_iter().filter(|_| new.ending.is_none()) {
            let seat = new.seat(side);
            match (old.and_then(|old| old.seat(side).held_ms), seat.held_ms) {
                (None, Some(ms)) => {
                    self.say(away_line(seat.name.as_str(), Duration::from_millis(ms)))
                }
                (Some(_), None) => self.remark(format!("{} is back.", seat.name)),
                _ => {}
            }
        }
    }

    fn say(&mut self, line: String) {
        self.news.push(News::Line(line));
    }

    fn remark(&mut self, line: String) {
        self.remark = Some(line.clone());
        self.say(line);
    }
}
