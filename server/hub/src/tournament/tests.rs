//! A tournament alone: events in, effects out, and no hub.

use std::collections::BTreeMap;
use std::time::Duration;

use ttt_protocol::{Ending, Kind, Mark, Reason, Shape};

use super::games::REST;
use super::lifecycle::Tournament;
use super::scoreboard::Scoreboard;
use super::shared::{Effect, Event};
use crate::clock::{Clock, Timer};
use crate::ids::{EntryId, KeyHash, MatchId, PlayerId, TournamentId};
use crate::presence::Presence;
use crate::records::{FinalTable, Format, MatchRecord, Phase, TournamentRecord, champion};

const GRACE: Duration = Duration::from_secs(60);

/// Entry `n` is the player `n`, who is called `pn`.
struct Bench {
    tournament: Tournament,
    clock: Clock,
    last_match: MatchId,
    live: Vec<MatchRecord>,
    table: Option<Box<FinalTable>>,
}

fn entries_of(game: &MatchRecord) -> [EntryId; 2] {
    game.seats.each_ref().map(|seat| EntryId(seat.name.as_str()[1..].parse().unwrap()))
}

impl Bench {
    fn started(format: Format, entrants: u8) -> Bench {
        let record = TournamentRecord {
            id: TournamentId(1),
            word: "cup".parse().unwrap(),
            format,
            shape: Shape::CLASSIC,
            move_time: None,
            phase: Phase::Open,
            draw: Vec::new(),
        };
        let mut clock = Clock::default();
        let tournament = Tournament::new(
            record,
            Scoreboard::default(),
            &BTreeMap::new(),
            &[],
            GRACE,
            &mut clock,
        );
        let mut bench =
            Bench { tournament, clock, last_match: MatchId(0), live: Vec::new(), table: None };
        for number in 0..entrants {
            bench.send(Event::Entered {
                player: PlayerId(number.into()),
                key: KeyHash([number; 32]),
                name: format!("p{number}").parse().unwrap(),
                kind: Kind::Program,
                last_match: MatchId(0),
            });
            bench.see(EntryId(number.into()), Presence::Here);
        }
        bench.send(Event::Started { seed: [0; 32] });
        bench.settle();
        bench
    }

    /// Returns whether the event had any effect.
    fn send(&mut self, event: Event) -> bool {
        let effects = self.tournament.handle(event, &mut self.clock);
        let has_effects = !effects.is_empty();
        for effect in effects {
            match effect {
                Effect::Play(game, _) => {
                    self.last_match = game.id;
                    self.live.push(*game);
                }
                Effect::Forfeit(game, _) => self.last_match = game.id,
                Effect::End(table) => self.table = table,
                _ => {}
            }
        }
        has_effects
    }

    fn settle(&mut self) {
        while self.table.is_none() && self.send(Event::Settled { last_match: self.last_match }) {}
    }

    fn see(&mut self, entry: EntryId, presence: Presence) {
        self.send(Event::Seen { entry, presence, is_ready: true, kind: Kind::Program });
    }

    fn advance(&mut self, by: Duration) {
        let until = self.clock.now() + by;
        while let Some(due) = self.clock.next_deadline().filter(|&due| due <= until) {
            self.clock.move_to(due);
            let Some(Timer::Tournament(_, timer)) = self.clock.take_due() else { panic!() };
            self.send(Event::Timer(timer));
            self.settle();
        }
        self.clock.move_to(until);
    }

    fn end_game(&mut self, mut game: MatchRecord, winner: Option<Mark>, reason: Reason) {
        game.ending = Some(Ending { winner, reason });
        self.send(Event::GameEnded(&game, [Duration::ZERO; 2]));
        for entry in entries_of(&game) {
            self.see(entry, Presence::Here);
        }
        self.settle();
    }

    /// Plays the games under way. The lower number wins.
    fn play_round(&mut self) {
        for game in std::mem::take(&mut self.live) {
            let [x, o] = entries_of(&game);
            self.end_game(game, Some(if x < o { Mark::X } else { Mark::O }), Reason::Line);
        }
    }

    fn ranks(&self) -> Vec<(u32, u32)> {
        self.table.as_ref().unwrap().standings.iter().map(|line| (line.rank, line.wins)).collect()
    }
}

#[test]
fn a_round_robin_plays_each_pair_twice() {
    let mut bench = Bench::started(Format::RoundRobin { games: 2 }, 3);
    while !bench.live.is_empty() {
        bench.play_round();
    }
    assert_eq!(bench.ranks(), [(1, 4), (2, 2), (3, 0)]);
}

#[test]
fn an_entrant_who_stays_away_forfeits_after_the_grace() {
    let mut bench = Bench::started(Format::RoundRobin { games: 2 }, 3);
    bench.see(EntryId(2), Presence::Away);
    bench.play_round();
    bench.play_round();
    bench.advance(GRACE - REST);
    assert!(bench.live.is_empty() && bench.table.is_none());
    bench.advance(REST);
    assert_eq!(bench.ranks(), [(1, 4), (2, 2), (3, 0)]);
}

#[test]
fn an_arena_ends_with_its_time_and_its_last_game() {
    let mut bench = Bench::started(Format::Arena { left: REST * 2 }, 2);
    bench.play_round();
    bench.advance(REST * 5);
    assert!(bench.table.is_none());
    bench.play_round();
    assert_eq!(bench.ranks(), [(1, 2), (2, 0)]);
}

#[test]
fn with_both_sides_of_a_semi_final_removed_the_other_two_are_first_and_second() {
    let mut bench = Bench::started(Format::Knockout, 4);
    let game = bench.live.remove(0);
    bench.send(Event::Removed(&entries_of(&game)));
    bench.end_game(game, None, Reason::Forfeit);
    bench.play_round();
    bench.play_round();
    assert_eq!(bench.ranks(), [(1, 2), (2, 0)]);
}

#[test]
fn a_knockout_that_lapses_has_no_champion_whatever_the_games_say() {
    for games_played in 0..4 {
        let mut bench = Bench::started(Format::Knockout, 3);
        (0..games_played).for_each(|_| bench.play_round());
        bench.send(Event::Lapsed(0));
        let game = bench.live.remove(0);
        bench.end_game(game, None, Reason::Absent);
        assert_eq!(champion(&bench.table.unwrap().bracket), None);
    }
}
