//! Whole tournaments, played from a seed, in which any share of the room loses its link for any time.

use std::collections::BTreeSet;

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use ttt_protocol::*;

use super::lab::*;
use super::simulation::{any_move, for_each_seed};
use super::tournament_simulation::{check, check_knockout};
use ttt_hub::MatchId;
use ttt_hub::records::champion;
use ttt_hub::view::wall::MainArea;

/// In seconds: under and over the limit of silence, the grace, and the wait for an outage.
const LENGTHS: [u32; 8] = [1, 5, 14, 30, 75, 300, 700, 1500];

#[derive(Clone, Copy, Default)]
struct Link {
    /// The link is down until this second.
    back_at: u32,
    /// The server gives the link up at this second. Until then it is only quiet.
    closes_at: u32,
}

struct Simulation {
    lab: Lab,
    rng: ChaCha8Rng,
    links: Vec<Link>,
    second: u32,
    judged: BTreeSet<MatchId>,
    /// Every outage takes the whole room, and the instructor does nothing.
    is_whole_room: bool,
}

fn number_of(called: &Name) -> Who {
    called.as_str()[1..].parse().unwrap()
}

impl Simulation {
    fn is_down(&self, who: Who) -> bool {
        self.second < self.links[who].back_at
    }

    fn is_running(&self) -> bool {
        !self.lab.engine.hub.unfinished_tournament_ids().is_empty()
    }

    fn begin_outage(&mut self) {
        let share = if self.is_whole_room { 1.0 } else { self.rng.random() };
        let longest = *LENGTHS.choose(&mut self.rng).unwrap();
        let length = self.rng.random_range(1..=longest);
        let is_silent = self.rng.random();
        for who in 0..self.links.len() {
            if self.rng.random_bool(share) {
                let back_at = self.second + length + self.rng.random_range(0..4);
                let closes_at = self.second + if is_silent { 15 } else { 0 };
                self.links[who] = Link { back_at, closes_at };
                self.lab.go_quiet(who);
            }
        }
    }

    fn act(&mut self, who: Who) {
        let lab = &mut self.lab;
        let link = self.links[who];
        if lab.goodbye(who).is_some() {
            return;
        }
        if self.second < link.back_at {
            if self.second >= link.closes_at {
                lab.unplug(who);
            }
        } else if lab.clients[who].conn.is_none() {
            lab.redial(who);
        } else if self.second == link.back_at {
            lab.be_heard(who);
        } else if lab.is_to_move(who) && self.rng.random_bool(0.8) {
            lab.say(who, any_move(lab, who, &mut self.rng).unwrap());
        }
    }

    /// A game that this ends goes to the opponent, here or not, so it is not judged.
    fn send_some_away(&mut self) {
        let field = self.links.len();
        let [one, two] = [(); 2].map(|()| format!("p{}", self.rng.random_range(0..field)));
        let _ = match self.rng.random_range(0..3) {
            0 => self
                .lab
                .instruct(Instruction::Ban { name: name(&one), until: self.lab.date() + 99999 }),
            1 => self.lab.remove(&[&one]),
            _ => self.lab.remove(&[&one, &two]),
        };
        let ended = self.lab.engine.journal.matches.values().filter(|game| game.ending.is_some());
        self.judged.extend(ended.map(|game| game.id));
    }

    fn judge_new_results(&mut self) {
        for game in self.lab.engine.journal.matches.values() {
            let Some(ending) = game.ending else { continue };
            if !self.judged.insert(game.id) {
                continue;
            }
            if let Some(winner) = ending.winner {
                let who = number_of(&game.seats[winner].name);
                assert!(!self.is_down(who), "p{who} won while away: {game:?}");
            }
            let was_played_out = [Reason::Line, Reason::Full].contains(&ending.reason);
            assert!(was_played_out || !self.is_whole_room, "an outage cost a game: {game:?}");
        }
    }

    fn play_a_second(&mut self, may_remove: bool) {
        let is_anyone_down = (0..self.links.len()).any(|who| self.is_down(who));
        // One outage may begin during another, unless each takes the whole room.
        let chance = if is_anyone_down { 400 } else { 15 };
        if !(is_anyone_down && self.is_whole_room) && self.rng.random_ratio(1, chance) {
            self.begin_outage();
        }
        for who in 0..self.links.len() {
            self.act(who);
        }
        self.lab.advance(SECOND);
        self.judge_new_results();
        if !self.is_running() {
            self.check_that_the_champion_is_here();
        } else if may_remove && self.rng.random_ratio(1, 60) {
            self.send_some_away();
        } else if self.rng.random_ratio(1, 300) {
            self.lab.restart();
        }
        self.second += 1;
    }

    /// Only a last game that was played to its end can be won by someone who has just gone.
    fn check_that_the_champion_is_here(&self) {
        let Some(champion) = self.champion() else { return };
        let last = self.lab.engine.journal.matches.values().next_back();
        let was_played = last.is_some_and(|game| game.game.ending().is_some());
        assert!(was_played || !self.is_down(number_of(&champion)), "{champion} won while away");
    }

    fn champion(&self) -> Option<Name> {
        let store = &self.lab.engine.journal.store;
        champion(&store.bracket(&store.tournaments().unwrap()[0]).unwrap()).cloned()
    }

    /// The wall and each entrant, also one who was away at the end, must agree with the bracket.
    fn check_last_words(&mut self) {
        let expected = self.champion();
        let MainArea::Bracket(wall) = self.lab.engine.hub.wall(&mut Default::default(), None).main
        else {
            panic!("the wall shows no bracket")
        };
        assert_eq!(wall.rounds.last().unwrap()[0].pairing.winner, expected);
        assert_eq!(wall.phase, ttt_hub::records::Phase::Finished);
        let standings = self.lab.engine.journal.store.standings(ttt_hub::TournamentId(1)).unwrap();
        for who in 0..self.links.len() {
            if self.lab.clients[who].conn.is_none() && self.lab.goodbye(who).is_none() {
                self.lab.redial(who);
            }
            if !standings.iter().any(|(line, _)| number_of(&line.name) == who) {
                let goodbye = self.lab.goodbye(who);
                assert!(matches!(goodbye, Some(Dismissal::Removed(_) | Dismissal::Banned)));
                continue;
            }
            let (verdict, _) = self.lab.clients[who].screen.verdict().unwrap();
            let is_champion = expected.as_ref().map(number_of) == Some(who);
            assert_eq!(verdict == "You won the tournament", is_champion);
            assert_eq!(self.lab.was_told(who, "It has no champion"), expected.is_none());
        }
    }
}

fn simulate(seed: u64) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let format = [ROUND_ROBIN, ARENA, Format::Knockout, Format::Knockout][seed as usize % 4];
    let is_knockout = format == Format::Knockout;
    let field = rng.random_range(2..=if is_knockout { 12 } else { 5 });
    let mut lab = Lab::seeded(seed);
    lab.open("cup", format).unwrap();
    for number in 0..field {
        lab.join(&format!("p{number}"), room("cup"));
    }
    lab.instruct(Instruction::Start(name("cup"))).unwrap();
    let is_whole_room = rng.random_ratio(1, 3);
    let links = vec![Link::default(); field];
    let mut simulation =
        Simulation { lab, rng, links, second: 0, judged: BTreeSet::new(), is_whole_room };
    while simulation.is_running() {
        assert!(simulation.second < 100_000, "the tournament never ended");
        simulation.play_a_second(is_knockout && !is_whole_room);
    }
    if is_knockout {
        simulation.check_last_words();
        check_knockout(&simulation.lab, field);
    } else {
        check(&simulation.lab, field, format);
    }
    simulation.lab.empty_out();
}

#[test]
fn nobody_wins_while_away_and_all_name_the_same_champion() {
    for_each_seed(0..60, simulate);
}
