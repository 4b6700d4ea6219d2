//! Works out a player's situation, and tells them what has changed in it.

use crate::clock::Timer;
use crate::event::LobbyUse;
use crate::hub::{Hub, Step};
use crate::ids::PlayerId;
use crate::outgoing::{Notice, Wait};
use crate::players::{Place, Player};
use crate::records::Interest;
use crate::situation::{Activity, Details, Entry, Situation};
use ttt_protocol::Kind;

impl Hub {
    /// The one place where a screen is brought up to date.
    pub(crate) fn tell(&mut self, id: PlayerId) {
        let Some(conn) = self.world.links.connection_of(id) else { return };
        let player = &self.players[id];
        let told = self.told.remove(&id).map_or_else(Situation::default, |told| *told);
        let own = self.tournaments.of(id);
        // A program that was given its opponent could do nothing with the news.
        let may_enter =
            own.is_none() && (player.kind != Kind::Program || player.queue_board().is_some());
        let open = self.tournaments.iter().rfind(|open| may_enter && open.takes_entrants());
        let mut situation = Situation {
            announcements: self.announcements.clone(),
            entry: self.entry_of(player).map(Box::new),
            open_tournament: open.map(|open| open.record().word.clone()),
            challenges: (player.lobby != LobbyUse::None).then(|| self.challenges.shown_to(id)),
            news: self.news.get(player.key).cloned(),
            activity: self.activity_of(player),
        };
        // A tournament that has ended stays on the screen until its table comes.
        if own.is_none() && player.table.is_some() && player.place != Place::AtTable {
            situation.entry = told.entry.clone();
        }
        let details = Details {
            player,
            now: self.now(),
            format: own.map(|(tournament, _)| tournament.record().format),
            time_left: own
                .and_then(|(tournament, _)| tournament.running_time_left(&self.world.clock)),
            has_open_one_started: open.is_some_and(|open| open.has_started()),
        };
        for outgoing in situation.changes_since(&told, &details) {
            self.world.reply(conn, outgoing);
        }
        if situation != Situation::default() {
            self.told.insert(id, Box::new(situation));
        }
    }

    /// For a change that concerns the whole room. They are told a few at a time.
    pub(crate) fn tell_everyone(&mut self) {
        self.slow_steps.extend(self.players.iter().map(|player| Step::Tell(player.id)));
    }

    /// Replaces the player's news.
    pub(crate) fn set_news(&mut self, player: PlayerId, news: Option<Notice>) {
        if self.news.set(self.players[player].key, news, &mut self.world) {
            self.players.note_change(player);
            // The same thing can happen twice.
            if let Some(told) = self.told.get_mut(&player) {
                told.news = None;
            }
        }
    }

    fn entry_of(&self, player: &Player) -> Option<Entry> {
        let (tournament, entry) = self.tournaments.of(player.id)?;
        if player.intent.interest == Interest::Elsewhere {
            return None;
        }
        let briefing = tournament.briefing(entry);
        Some(Entry {
            tournament: tournament.record().id,
            room: tournament.record().word.clone(),
            names: tournament.names_for(entry),
            has_started: tournament.has_started(),
            standing: tournament.standing(entry).cloned(),
            is_time_running: tournament.time_left().is_some() && !tournament.is_waiting(),
            stage: briefing.stage,
            decision: briefing.decision,
        })
    }

    fn activity_of(&self, player: &Player) -> Activity {
        let id = player.id;
        let wait = match player.place {
            Place::InLobby | Place::InTournament if self.is_watching(id) => None,
            Place::Seated(..) | Place::Nowhere => None,
            Place::InLobby => return Activity::Idle(player.moves_between_places),
            Place::AtTable => {
                return player
                    .table
                    .as_ref()
                    .map_or(Activity::AtBoard, |table| Activity::AtTable(table.id));
            }
            Place::AtResult => match self.series.of(id) {
                Some(series) if series.offered_by() == Some(id) => series
                    .opponent_of(id)
                    .map(|opponent| Wait::Rematch(self.players[opponent].name.clone())),
                Some(series) if series.offered_by().is_some() => return Activity::RematchOffered,
                _ => None,
            },
            Place::InQueue => Some(Wait::Stranger {
                other_board: self.queues.other_board(player.intent.request.shape()),
                ai_at: self.world.clock.due(Timer::Fill(id)),
            }),
            Place::InRoom => player.intent.request.room().cloned().map(Wait::Room),
            Place::AtCancelled => player.intent.request.room().cloned().map(Wait::Reopening),
            Place::InTournament => self
                .tournaments
                .of(id)
                .and_then(|(tournament, entry)| tournament.briefing(entry).wait),
        };
        wait.map_or(Activity::AtBoard, |wait| Activity::Waiting(player.moves_between_places, wait))
    }
}
