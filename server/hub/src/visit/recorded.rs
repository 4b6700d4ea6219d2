//! The students' recorded AIs play. One is seated as the server's own AI is, and is no player.

use ttt_protocol::{Doing, Mark, Name, Person, Reason, Shape};

use super::lapsing::{LAB_ENDS_AFTER, LOOK_EVERY};
use crate::classroom::RecordedAi;
use crate::clock::Timer;
use crate::hub::Hub;
use crate::ids::{Date, PlayerId};
use crate::instruction::{Done, InstructionError};
use crate::outgoing::Refusal;
use crate::queues::{Meeting, Pair};
use crate::records::{FinalTable, Format, Record};
use crate::tournament::shared::Event;
use crate::words;

/// Each AI is X once and O once against every other.
const FORMAT: Format = Format::RoundRobin { games: 2 };

impl Hub {
    /// An AI is offered while its author belongs to this lab.
    fn start_of_lab(&self) -> Date {
        self.world.date() - LAB_ENDS_AFTER.as_secs() as Date
    }

    fn recorded_ais_since(&self, date: Date) -> impl Iterator<Item = &RecordedAi> {
        let all = self.classroom.iter().flat_map(move |classroom| classroom.ais_since(date));
        all.filter(|ai| !self.players.is_banned(&ai.name))
    }

    /// Those that the lobby lists.
    pub(crate) fn recorded_ais(&self) -> impl Iterator<Item = &RecordedAi> {
        self.recorded_ais_since(self.start_of_lab())
    }

    pub(crate) fn recorded_ai_named(&self, name: &Name) -> Option<&RecordedAi> {
        let ai = self.classroom.as_ref()?.ai_named(name, self.start_of_lab())?;
        (!self.players.is_banned(&ai.name)).then_some(ai)
    }

    pub(crate) fn ai_names_of(&self, student: &Name) -> Vec<Name> {
        self.classroom.as_ref().map_or(Vec::new(), |classroom| classroom.ai_names_of(student))
    }

    /// Its line in the lobby's list.
    pub(crate) fn as_person(&self, ai: &RecordedAi) -> Person {
        let tournament = self.tournaments.iter().find(|own| own.recording_of(&ai.name).is_some());
        let doing = tournament.map(|own| Doing::InTournament(own.record().word.clone()));
        let doing = doing.unwrap_or(Doing::Free);
        Person { name: ai.name.clone(), is_program: true, takes_challenges: true, doing }
    }

    /// It accepts at once, however many games it has.
    pub(crate) fn challenge_recorded_ai(
        &mut self,
        player: PlayerId,
        ai: RecordedAi,
        shape: Shape,
    ) -> Result<(), Refusal> {
        if shape != Shape::CLASSIC {
            return Err(Refusal::OnlyClassic(ai.name));
        }
        self.withdraw_challenge(player);
        self.want_no_game(player);
        self.seat_against(player, ai);
        Ok(())
    }

    pub(crate) fn seat_against(&mut self, player: PlayerId, ai: RecordedAi) {
        let pair = Pair::arranged(player, None, Shape::CLASSIC);
        let id = self.seat(pair, Meeting::AsAsked, Some(&ai.name));
        self.world.record(Record::RecordedSeat(id, ai.recording));
    }

    /// The name of the recorded AI with which the player has just finished a game, if it was one.
    pub(crate) fn last_recorded_opponent(&self, player: PlayerId) -> Option<&Name> {
        let seats = &self.series.of(player)?.last().seats;
        seats.iter().find(|seat| seat.is_recorded()).map(|seat| &seat.name)
    }

    /// Opens a round robin of the AIs of those who have been here since this date, and starts it.
    pub(crate) fn hold_programs(
        &mut self,
        room: Name,
        since: Option<Date>,
    ) -> Result<Done, InstructionError> {
        let classroom = self.classroom.as_ref().ok_or(InstructionError::NoLesson)?;
        match self.tournaments.named(&room) {
            Some(own) if own.has_started() => return Err(InstructionError::AlreadyStarted(room)),
            Some(_) => return Err(InstructionError::AlreadyOpen(room)),
            None => {}
        }
        let since = since.unwrap_or(self.start_of_lab());
        let ais: Vec<RecordedAi> = self.recorded_ais_since(since).cloned().collect();
        let mut without: Vec<Name> = classroom.without_ai_since(since).cloned().collect();
        without.retain(|name| !self.players.is_banned(name));
        let entrants = ais.len();
        if entrants < 2 {
            return Err(InstructionError::TooFewAis(entrants));
        }
        super::steering::check_entrants(FORMAT, entrants)?;

        let id = self.add_tournament(room.clone(), FORMAT, Shape::CLASSIC, None);
        for ai in ais {
            let last_match = self.matches.last_id();
            self.tell_tournament(id, Event::RecordedEntered { ai, last_match });
        }
        // Its entrants never leave, so it lapses only when the whole room has been empty.
        self.world.note_someone_here();
        self.world.real_clock.set_once(Timer::Lapse, LOOK_EVERY);
        self.start_tournament(room.clone(), Vec::new(), Vec::new())?;
        Ok(Done::Programs { room, entrants, without })
    }

    /// An AI that is banned, or taken out of its tournament, forfeits its games as a person would.
    pub(crate) fn end_games_of_removed_ais(&mut self) {
        let mut forfeits = Vec::new();
        for game in self.matches.iter().map(|live| live.record()) {
            let is_removed = |name: &Name| {
                let tournament = game.tournament.map(|id| &self.tournaments[id]);
                let entry = tournament.and_then(|own| own.entry_named(name));
                self.players.is_banned(name) || entry.is_some_and(|entry| entry.is_removed)
            };
            let loser = Mark::BOTH
                .into_iter()
                .find(|&side| game.seats[side].is_recorded() && is_removed(&game.seats[side].name));
            forfeits.extend(loser.map(|side| (game.id, side)));
        }
        for (id, side) in forfeits {
            self.give_up(id, side, Reason::Forfeit);
        }
    }

    pub(crate) fn tell_authors_of_ranks(&mut self, table: &FinalTable) {
        let Some(classroom) = &mut self.classroom else { return };
        for line in &table.standings {
            let sentence = words::ai_rank(&table.room, line.rank, table.standings.len());
            classroom.note_rank(&line.name, sentence, &mut self.world);
        }
    }
}
