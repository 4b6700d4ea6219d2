//! One tournament: its entrants, who is free, and who still owes whom a game.

use std::collections::HashMap;

use ttt_protocol::Name;

use super::players::PlayerId;
use crate::record::{Format, MatchRecord, Phase, TournamentRecord};
use crate::scoreboard::{Entry, Scoreboard};

#[derive(Debug, Default)]
pub(crate) struct Entrant {
    /// `None` after a kick, until the name's next user takes the entry over.
    pub player: Option<PlayerId>,
    /// Absent for longer than the grace.
    pub gone: bool,
    /// Games begun with the first move, against each other entry.
    opened: Vec<u32>,
    games: u32,
    last_opponent: Option<Entry>,
}

#[derive(Debug)]
pub(crate) struct Tournament {
    pub record: TournamentRecord,
    pub entrants: Vec<Entrant>,
    pub scoreboard: Scoreboard,
    pub live_games: usize,
    by_name: HashMap<String, Entry>,
    /// Longest waiting first. No two of the first `settled` can play each other, so only the
    /// others need be tried.
    free: Vec<Entry>,
    settled: usize,
}

impl Tournament {
    pub(crate) fn new(record: TournamentRecord) -> Tournament {
        Tournament {
            record,
            entrants: Vec::new(),
            scoreboard: Scoreboard::default(),
            live_games: 0,
            by_name: HashMap::new(),
            free: Vec::new(),
            settled: 0,
        }
    }

    pub(crate) fn entry_of(&self, name: &Name) -> Option<Entry> {
        self.by_name.get(&name.folded()).copied()
    }

    /// X's entry, then O's.
    pub(crate) fn entries_in(&self, record: &MatchRecord) -> [Entry; 2] {
        record
            .seats
            .each_ref()
            .map(|seat| self.entry_of(&seat.name).expect("only entrants are seated"))
    }

    pub(crate) fn add(&mut self, name: Name) -> Entry {
        let entry = self.entrants.len();
        self.by_name.insert(name.folded(), entry);
        self.entrants.push(Entrant::default());
        self.scoreboard.add(name);
        entry
    }

    pub(crate) fn set_free(&mut self, entry: Entry) {
        self.free.push(entry);
    }

    pub(crate) fn set_busy(&mut self, entry: Entry) {
        if let Some(index) = self.free.iter().position(|&free| free == entry) {
            self.free.remove(index);
            self.settled -= usize::from(index < self.settled);
        }
    }

    pub(crate) fn is_free(&self, entry: Entry) -> bool {
        self.free.contains(&entry)
    }

    /// Takes the next two who should play off the free list, with the first mover first.
    pub(crate) fn next_pair(&mut self) -> Option<[Entry; 2]> {
        if self.record.phase != Phase::Running {
            return None;
        }
        let pair =
            self.next_suitable_pair().or_else(|| match (self.record.format, &self.free[..]) {
                // With no other game to wait for, a repeat is all there is.
                (Format::Arena { .. }, &[a, b, ..]) if self.live_games == 0 => Some([a, b]),
                _ => None,
            })?;
        pair.into_iter().for_each(|entry| self.set_busy(entry));
        Some(self.in_order_of_play(pair))
    }

    fn next_suitable_pair(&mut self) -> Option<[Entry; 2]> {
        while let Some(&newcomer) = self.free.get(self.settled) {
            if let Some(&waiting) =
                self.free[..self.settled].iter().find(|&&waiting| self.suit(waiting, newcomer))
            {
                return Some([waiting, newcomer]);
            }
            self.settled += 1;
        }
        None
    }

    fn suit(&self, a: Entry, b: Entry) -> bool {
        match self.record.format {
            Format::RoundRobin { .. } => self.owed(a, b) > 0,
            Format::Arena { .. } => {
                self.entrants[a].last_opponent != Some(b)
                    && self.entrants[b].last_opponent != Some(a)
            }
        }
    }

    fn opened(&self, first: Entry, second: Entry) -> u32 {
        self.entrants[first].opened.get(second).copied().unwrap_or(0)
    }

    pub(crate) fn in_order_of_play(&self, [a, b]: [Entry; 2]) -> [Entry; 2] {
        if self.opened(a, b) <= self.opened(b, a) { [a, b] } else { [b, a] }
    }

    /// The games of a round robin that these two have yet to begin.
    pub(crate) fn owed(&self, a: Entry, b: Entry) -> u32 {
        self.games_a_pair().saturating_sub(self.opened(a, b) + self.opened(b, a))
    }

    fn games_a_pair(&self) -> u32 {
        match self.record.format {
            Format::RoundRobin { games } => games,
            Format::Arena { .. } => 0,
        }
    }

    /// Whether a round robin must still wait for someone absent who owes a game.
    pub(crate) fn awaits_an_absentee(&self) -> bool {
        let all_games = self.games_a_pair() * (self.entrants.len() as u32 - 1);
        let awaited = |entrant: &&Entrant| entrant.games < all_games && !entrant.gone;
        let free = self.free.iter().map(|&entry| &self.entrants[entry]);
        self.entrants.iter().filter(awaited).count() > free.filter(awaited).count()
    }

    pub(crate) fn note_game(&mut self, [first, second]: [Entry; 2]) {
        let opened = &mut self.entrants[first].opened;
        opened.resize(opened.len().max(second + 1), 0);
        opened[second] += 1;
        for (entry, opponent) in [(first, second), (second, first)] {
            self.entrants[entry].games += 1;
            self.entrants[entry].last_opponent = Some(opponent);
        }
    }
}
