//! The room as a student sees it. Nothing private may be added here: no address, and no word of a
//! room that is not a tournament.

use ttt_protocol::{Doing, Kind, LobbyPage, OpenTournament, Person, Text};
use ttt_screen::search_key;

use crate::classroom::RecordedAi;
use crate::hub::Hub;
use crate::ids::PlayerId;
use crate::players::{Place, Player};
use crate::records::Interest;
use crate::tournament::format::rules::Outlook;

const PEOPLE_A_PAGE: usize = 50;
/// A phone's lobby has room for this many.
const TOURNAMENTS_LISTED: usize = 3;

/// Whom one line of the list stands for.
enum Line<'a> {
    Player(PlayerId),
    Ai(&'a RecordedAi),
}

impl Hub {
    pub(crate) fn lobby_page(&self, viewer: PlayerId, part: Text, skip: u32) -> LobbyPage {
        let is_listed = |&other: &PlayerId| other != viewer && self.world.links.is_connected(other);
        let typed = search_key(part.as_str());
        let players = self.players.with_in_name(&typed).filter(is_listed);
        // The viewer's own AI comes first, and the other AIs after the people.
        let own_ai =
            self.classroom.as_ref().and_then(|room| room.ai_of(&self.players[viewer].name));
        let own_ai = own_ai.and_then(|ai| self.recorded_ai_named(&ai.name));
        let other_ais =
            self.recorded_ais().filter(|ai| own_ai.is_none_or(|own| own.name != ai.name));
        let fits = |ai: &&RecordedAi| search_key(ai.name.as_str()).contains(&typed);
        let mut found = (own_ai.into_iter().filter(fits).map(Line::Ai))
            .chain(players.map(Line::Player))
            .chain(other_ais.filter(fits).map(Line::Ai))
            .skip(skip as usize);
        let mut people = Vec::new();
        for line in found.by_ref().take(PEOPLE_A_PAGE) {
            people.push(match line {
                Line::Player(other) => self.person(&self.players[other]),
                Line::Ai(ai) => self.as_person(ai),
            });
        }
        let has_more = found.next().is_some();
        LobbyPage {
            part,
            people,
            next: if has_more { Some(skip + PEOPLE_A_PAGE as u32) } else { None },
            others: (self.world.links.count().saturating_sub(1) + self.recorded_ais().count())
                as u32,
            tournaments: self.tournaments_open_to(viewer),
        }
    }

    fn tournaments_open_to(&self, id: PlayerId) -> Vec<OpenTournament> {
        let player = &self.players[id];
        let mut open = Vec::new();
        for tournament in self.tournaments.iter() {
            let may_enter = match tournament.entry_of(id) {
                Some(entry) => {
                    let has_games =
                        matches!(tournament.outlook(entry), Outlook::MustPlay | Outlook::MayPlay);
                    has_games
                        && (player.intent.interest == Interest::Elsewhere
                            || tournament.must_rejoin(entry))
                }
                None => tournament.may_enter(&player.name, player.key).is_ok(),
            };
            if may_enter && open.len() < TOURNAMENTS_LISTED {
                let room = tournament.record().word.clone();
                open.push(OpenTournament { room, entrants: tournament.entrants() as u32 });
            }
        }
        open
    }

    fn person(&self, player: &Player) -> Person {
        Person {
            name: player.name.clone(),
            is_program: player.kind == Kind::Program,
            takes_challenges: self.why_busy(player.id).is_none(),
            doing: self.doing(player),
        }
    }

    fn doing(&self, player: &Player) -> Doing {
        if self.is_watching(player.id) {
            return Doing::Watching;
        }
        match player.place {
            Place::Seated(..) => match self.opponent_in_game(player.id) {
                Some(opponent) => Doing::Playing(self.players[opponent].name.clone()),
                None => Doing::PlayingAi,
            },
            Place::InTournament => match self.tournaments.of(player.id) {
                Some((tournament, _)) => Doing::InTournament(tournament.record().word.clone()),
                None => Doing::Free,
            },
            Place::InQueue | Place::InRoom | Place::AtCancelled => Doing::Waiting,
            Place::InLobby | Place::AtResult | Place::AtTable | Place::Nowhere => Doing::Free,
        }
    }
}
