//! A lab ends by itself. What nobody has come back to for two hours is over, so that it cannot
//! spoil the next lab. This goes by the date, so it makes no difference whether the server ran.

use std::time::Duration;

use crate::clock::Timer;
use crate::hub::Hub;
use crate::ids::{Date, PlayerId};
use crate::outgoing::Unasked;
use crate::tournament::shared::Event;

pub const LAB_ENDS_AFTER: Duration = Duration::from_secs(2 * 60 * 60);
pub(crate) const LOOK_EVERY: Duration = Duration::from_secs(30);

impl Hub {
    pub(crate) fn end_what_has_lapsed(&mut self) {
        let long_ago = self.world.date() - LAB_ENDS_AFTER.as_secs() as Date;
        let room_seen = self.world.last_seen;
        let last_seen =
            |hub: &Hub, player: PlayerId| hub.players[player].away_since.unwrap_or(room_seen);

        let mut lapsed = Vec::new();
        for tournament in self.tournaments.iter().filter(|tournament| tournament.has_started()) {
            let dates = tournament.players().into_iter().map(|player| last_seen(self, player));
            let date = dates.max().unwrap_or(room_seen);
            if date <= long_ago {
                lapsed.push((tournament.record().id, date));
            }
        }
        for &(id, date) in &lapsed {
            self.tell_tournament(id, Event::Lapsed(date));
        }

        let mut deserted = Vec::new();
        for live in self.matches.iter() {
            let is_in_lapsed = lapsed.iter().any(|&(id, _)| live.record().tournament == Some(id));
            let dates = live.people().map(|(_, player)| last_seen(self, player));
            if is_in_lapsed || dates.max().is_some_and(|date| date <= long_ago) {
                deserted.push(live.record().id);
            }
        }
        for id in deserted {
            self.end_by_absence(id, None);
        }

        let mut gone: Vec<PlayerId> = self.players.iter().map(|player| player.id).collect();
        gone.retain(|&player| last_seen(self, player) <= long_ago);
        for player in gone {
            self.end_challenges_of(player, Unasked::Lapsed);
            if !self.world.links.is_connected(player) && !self.players[player].is_seated() {
                if self.tournaments.of(player).is_some_and(|(own, _)| !own.has_started()) {
                    self.tell_own_tournament(player, Event::Withdrawn);
                }
                self.free_place(player);
            }
            self.set_news(player, None);
        }

        if room_seen <= long_ago {
            self.resume();
            self.times_left_over.clear();
        }
        if let Some(classroom) = &mut self.classroom {
            classroom.lower_old_hands(&mut self.world);
        }
        self.news.forget_until(long_ago, &mut self.world);
        if self.world.links.count() > 0 {
            self.world.note_someone_here();
        }
        let is_anything_left = self.players.iter().next().is_some() || !self.news.is_empty();
        if is_anything_left
            || self.is_paused()
            || self.tournaments.iter().any(|own| own.has_started())
        {
            self.world.real_clock.set(Timer::Lapse, LOOK_EVERY);
        }
    }
}
