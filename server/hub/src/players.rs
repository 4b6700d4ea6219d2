//! Who is here: keys, names, connections, places and bans.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::net::IpAddr;
use std::ops::Index;
use std::sync::Arc;

use ttt_protocol::{Kind, Mark, Name, Opponent, ServerMessage, Shape};
use ttt_screen::{is_called, search_key};

use crate::clock::Timer;
use crate::event::{Arrival, LobbyUse};
use crate::ids::{ConnId, Date, KeyHash, MatchId, PlayerId, Time};
use crate::names::{is_same_student, second_name};
use crate::outgoing::{Dismissal, Outgoing};
use crate::presence::Presence;
use crate::records::{Ban, FinalTable, Intent, Interest, MatchRecord, PlayerRecord, Record};
use crate::settings::Settings;
use crate::world::World;

/// Comparing two names is slow, so a far larger room is not searched to its end for the nearest.
const NAMES_COMPARED: usize = 1000;

/// Where a player is. Only [`Players::move_to`] changes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// Between two places, or absent with at most an entry or a challenge held.
    Nowhere,
    /// Connected, with no game and no wish for one.
    InLobby,
    InQueue,
    InRoom,
    InTournament,
    /// Waiting for a cancelled tournament to be opened again.
    AtCancelled,
    Seated(MatchId, Mark),
    /// Looking at a result, and free to ask for another game.
    AtResult,
    /// Looking at a tournament's final table.
    AtTable,
}

/// What the instructor can see of how a player is getting on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    pub games: u32,
    pub last_move: Option<Time>,
    /// Refusals and forfeits since the last good move.
    pub refusals: u32,
}

/// The other parts get only `&Player`, so nothing outside this file can change one.
#[derive(Debug)]
pub(crate) struct Player {
    pub id: PlayerId,
    pub name: Name,
    pub key: KeyHash,
    pub kind: Kind,
    pub intent: Intent,
    /// The player has not yet had a game with the options that they ask for.
    pub request_is_new: bool,
    pub lobby: LobbyUse,
    /// The last game against a person. If the two meet again, their score goes on from it.
    pub last_game: Option<Arc<MatchRecord>>,
    /// The player's latest game that was called off with no last snapshot.
    pub called_off: Option<MatchId>,
    /// `None` if the player has not come back since the server started.
    pub address: Option<IpAddr>,
    /// `None` while they are connected.
    pub away_since: Option<Date>,
    pub has_redialled: bool,
    pub place: Place,
    pub place_since: Time,
    /// How often they have changed their place.
    pub moves_between_places: u32,
    /// A final table that they look at, or will once their game is over.
    pub table: Option<Arc<FinalTable>>,
    pub activity: Activity,
}

impl Player {
    pub(crate) fn is_seated(&self) -> bool {
        matches!(self.place, Place::Seated(..))
    }

    pub(crate) fn last_active(&self) -> Time {
        self.place_since.max(self.activity.last_move.unwrap_or_default())
    }

    /// The board on which this player would meet a stranger.
    pub(crate) fn queue_board(&self) -> Option<Shape> {
        match self.intent.request.opponent {
            Opponent::Anyone | Opponent::Human => Some(self.intent.request.shape()),
            Opponent::Ai | Opponent::Room(_) => None,
        }
    }

    /// A client with no lobby has nowhere else to be, so it always wants a game.
    fn fit_to_client(&self, intent: Intent) -> Intent {
        Intent { wants_game: intent.wants_game || self.lobby == LobbyUse::None, ..intent }
    }

    pub(crate) fn asks_for_room(&self, word: &Name) -> bool {
        self.intent
            .request
            .room()
            .is_some_and(|asked| asked == word || asked.folded() == word.folded())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Players {
    all: BTreeMap<PlayerId, Box<Player>>,
    by_key: foldhash::HashMap<KeyHash, PlayerId>,
    /// By `sort_key`, which is the order of the lobby's list.
    by_name: BTreeMap<String, PlayerId>,
    by_conn: foldhash::HashMap<ConnId, PlayerId>,
    added: u64,
    absent_by_address: HashMap<IpAddr, usize>,
    /// How many connected players would meet a stranger on each board.
    wanting_board: HashMap<Shape, usize>,
    /// Absent players for whom nothing may be held any more.
    possible_departures: Vec<PlayerId>,
    /// Players whose situation, list or offers may have changed.
    changed: Vec<PlayerId>,
    bans: Vec<Ban>,
}

impl Players {
    pub(crate) fn new(bans: Vec<Ban>) -> Players {
        Players { bans, ..Players::default() }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Player> {
        self.all.values().map(|player| &**player)
    }

    pub(crate) fn get(&self, id: PlayerId) -> Option<&Player> {
        self.all.get(&id).map(|player| &**player)
    }

    pub(crate) fn with_key(&self, key: KeyHash) -> Option<PlayerId> {
        self.by_key.get(&key).copied()
    }

    pub(crate) fn named(&self, name: &Name) -> Option<PlayerId> {
        self.by_name.get(&sort_key(name)).copied()
    }

    /// The player with exactly this name, or else those of the `eligible` who have it as their first name.
    pub(crate) fn called(
        &self,
        typed: &Name,
        eligible: impl Fn(PlayerId) -> bool,
    ) -> Vec<PlayerId> {
        if let Some(exact) = self.named(typed) {
            return Vec::from_iter(Some(exact).filter(|&id| eligible(id)));
        }
        let start = search_key(typed.as_str());
        let after_start = self.by_name.range(start.clone()..);
        let candidates =
            after_start.take_while(|(key, _)| key.starts_with(&start)).map(|(_, &id)| id);
        candidates.filter(|&id| eligible(id) && is_called(&self[id].name, typed)).collect()
    }

    /// Only a person can be paired or challenged. So a program gives way to its own student, and to namesakes.
    pub(crate) fn prefer_people(&self, found: Vec<PlayerId>) -> Vec<PlayerId> {
        let in_person =
            |&id: &PlayerId| self.named(&second_name(&self[id].name, Kind::Terminal)).unwrap_or(id);
        let mut people: Vec<PlayerId> = found.iter().map(in_person).collect();
        people.retain(|&id| self[id].kind != Kind::Program);
        people.dedup();
        if people.is_empty() { found } else { people }
    }

    /// Those who have this in their names, whatever its case and accents, by name.
    pub(crate) fn with_in_name(&self, part: &str) -> impl Iterator<Item = PlayerId> {
        let part = search_key(part);
        self.by_name.iter().filter(move |(key, _)| key.contains(&part)).map(|(_, &id)| id)
    }

    /// Of the players who are `eligible`, the one whose name is most like this one.
    pub(crate) fn nearest_name(
        &self,
        name: &Name,
        eligible: impl Fn(PlayerId) -> bool,
    ) -> Option<Name> {
        let typed = sort_key(name);
        let candidates = self.by_name.iter().filter(|&(_, &id)| eligible(id)).take(NAMES_COMPARED);
        // A name that was cut short is nearer than one with a wrong letter.
        let (_, &nearest) = candidates.min_by_key(|(other, _)| {
            (!other.contains(&typed), strsim::osa_distance(other, &typed))
        })?;
        Some(self[nearest].name.clone())
    }

    pub(crate) fn on_connection(&self, conn: ConnId) -> Option<PlayerId> {
        self.by_conn.get(&conn).copied()
    }

    pub(crate) fn count_wanting(&self, shape: Shape) -> usize {
        self.wanting_board.get(&shape).copied().unwrap_or(0)
    }

    fn get_mut(&mut self, id: PlayerId) -> &mut Player {
        self.all.get_mut(&id).expect("no part refers to a player who has been deleted")
    }

    pub(crate) fn activity_mut(&mut self, id: PlayerId) -> &mut Activity {
        &mut self.get_mut(id).activity
    }

    pub(crate) fn take_new_request(&mut self, id: PlayerId) -> bool {
        std::mem::take(&mut self.get_mut(id).request_is_new)
    }

    pub(crate) fn change_intent(
        &mut self,
        id: PlayerId,
        world: &mut World,
        change: impl FnOnce(&mut Intent),
    ) {
        let mut intent = self[id].intent.clone();
        change(&mut intent);
        let intent = self[id].fit_to_client(intent);
        if intent == self[id].intent {
            return;
        }
        let is_connected = world.links.is_connected(id);
        if is_connected && let Some(shape) = self[id].queue_board() {
            count_down(&mut self.wanting_board, shape);
        }
        self.get_mut(id).intent = intent;
        if is_connected && let Some(shape) = self[id].queue_board() {
            *self.wanting_board.entry(shape).or_default() += 1;
        }
        self.note_change(id);
        self.store(id, world);
    }

    pub(crate) fn store(&self, id: PlayerId, world: &mut World) {
        let Player { key, ref name, kind, ref intent, away_since, .. } = self[id];
        let record =
            PlayerRecord { key, name: name.clone(), kind, intent: intent.clone(), away_since };
        world.record(Record::Player(Box::new(record)));
    }

    pub(crate) fn note_new_request(&mut self, id: PlayerId) {
        self.get_mut(id).request_is_new = true;
    }

    pub(crate) fn set_called_off(&mut self, id: PlayerId, game: MatchId) {
        self.get_mut(id).called_off = Some(game);
    }

    pub(crate) fn set_last_game(&mut self, id: PlayerId, game: Arc<MatchRecord>) {
        self.get_mut(id).last_game = Some(game);
    }

    pub(crate) fn set_table(&mut self, id: PlayerId, table: Option<Arc<FinalTable>>) {
        self.get_mut(id).table = table;
    }

    /// Finds the player who owns the key, or makes a new one.
    pub(crate) fn admit(
        &mut self,
        arrival: &Arrival,
        settings: &Settings,
        date: Date,
    ) -> Result<PlayerId, Dismissal> {
        self.bans.retain(|ban| ban.until > date);
        self.check_request_and_bans(arrival)?;
        // No limit keeps a player from what is held for them.
        if let Some(&known) = self.by_key.get(&arrival.key) {
            return Ok(known);
        }
        if self.all.len() >= settings.max_players {
            return Err(Dismissal::ServerFull(settings.max_players));
        }
        let held = self.absent_by_address.get(&arrival.address).copied().unwrap_or(0);
        // Everyone who comes through a tunnel or a proxy arrives from loopback.
        if !arrival.address.is_loopback() && arrival.connections + held > settings.max_per_address {
            return Err(Dismissal::AddressFull(settings.max_per_address));
        }
        let name = self.free_name(arrival)?;
        let intent = Intent {
            request: arrival.request.clone(),
            wants_game: true,
            interest: Interest::Following,
        };
        Ok(self.find_or_add(PlayerRecord {
            key: arrival.key,
            name,
            kind: arrival.kind,
            intent,
            away_since: Some(date),
        }))
    }

    fn check_request_and_bans(&self, arrival: &Arrival) -> Result<(), Dismissal> {
        if let Some(flaw) = arrival.request.flaw() {
            return Err(Dismissal::BadRequest(flaw));
        }
        // A name that nobody typed is a login, which all of a lab's machines may share.
        let has_banned_name = self.is_banned(&arrival.name) && !arrival.renumber;
        if has_banned_name || self.bans.iter().any(|ban| ban.key == Some(arrival.key)) {
            return Err(Dismissal::Banned);
        }
        // A client that was away when it was sent away learns of it when it redials.
        if arrival.redial
            && let Some(sent_away) = &arrival.past.sent_away
        {
            return Err(sent_away.tournament.clone().map_or(Dismissal::Kicked, Dismissal::Removed));
        }
        Ok(())
    }

    fn free_name(&self, arrival: &Arrival) -> Result<Name, Dismissal> {
        let name = &arrival.name;
        if name.is_reserved() {
            return Err(Dismissal::NameReserved);
        }
        if self.named(name).is_none() && !self.is_banned(name) {
            return Ok(name.clone());
        }
        let is_program = |kind| kind == Kind::Program;
        if arrival.is_on_roster
            && self
                .named(name)
                .is_some_and(|holder| is_program(self[holder].kind) != is_program(arrival.kind))
        {
            let second = second_name(name, arrival.kind);
            return if self.named(&second).is_none() {
                Ok(second)
            } else {
                Err(Dismissal::NameTaken(second))
            };
        }
        if !arrival.renumber {
            return Err(Dismissal::NameTaken(name.clone()));
        }
        // With thousands of namesakes, trying every number from 2 would be too slow.
        let mut names = (2..50).chain(self.added..).map(|number| name.numbered(number));
        let is_free = |name: &Name| self.named(name).is_none() && !self.is_banned(name);
        Ok(names.find(is_free).expect("there are more numbers than players"))
    }

    /// The player with this key, or else a new one who is not yet connected.
    pub(crate) fn find_or_add(&mut self, record: PlayerRecord) -> PlayerId {
        let PlayerRecord { key, name, kind, intent, away_since } = record;
        if let Some(&known) = self.by_key.get(&key) {
            return known;
        }
        self.added += 1;
        let id = PlayerId(self.added);
        self.by_key.insert(key, id);
        self.by_name.insert(sort_key(&name), id);
        let player = Player {
            id,
            name,
            key,
            kind,
            request_is_new: false,
            // Until the player connects, nothing says that they cannot have made a challenge.
            lobby: LobbyUse::OnRequest,
            last_game: None,
            called_off: None,
            has_redialled: false,
            table: None,
            away_since,
            moves_between_places: 0,
            activity: Activity::default(),
            intent,
            address: None,
            place: Place::Nowhere,
            place_since: Time::ZERO,
        };
        self.all.insert(id, Box::new(player));
        id
    }

    /// Welcomes the player on a new connection.
    pub(crate) fn connect(
        &mut self,
        id: PlayerId,
        conn: ConnId,
        arrival: &Arrival,
        intent: Intent,
        world: &mut World,
    ) {
        // The server may be the last to learn that the old connection is dead.
        if let Some(old) = self.disconnect(id, world) {
            world.reply(old, Outgoing::Goodbye(Dismissal::Replaced));
        }
        if let Some(address) = self[id].address {
            count_down(&mut self.absent_by_address, address);
        }
        let player = self.get_mut(id);
        player.away_since = None;
        player.table = None;
        player.kind = arrival.kind;
        player.lobby = arrival.lobby;
        player.intent = player.fit_to_client(intent);
        player.has_redialled = arrival.redial;
        player.address = Some(arrival.address);
        if let Some(shape) = self[id].queue_board() {
            *self.wanting_board.entry(shape).or_default() += 1;
        }
        self.by_conn.insert(conn, id);
        self.note_change(id);
        world.links.set(id, conn, Presence::Here);
        world.note_someone_here();
        self.store(id, world);
        world.record(Record::Joined(self[id].name.clone(), world.date()));
        world.send(id, ServerMessage::Welcome { name: self[id].name.clone() });
    }

    /// Returns the connection that the player had.
    pub(crate) fn disconnect(&mut self, id: PlayerId, world: &mut World) -> Option<ConnId> {
        let conn = world.links.disconnect(id)?;
        self.by_conn.remove(&conn);
        self.note_change(id);
        if let Some(shape) = self[id].queue_board() {
            count_down(&mut self.wanting_board, shape);
        }
        if let Some(address) = self[id].address {
            *self.absent_by_address.entry(address).or_default() += 1;
        }
        self.get_mut(id).away_since = Some(world.date());
        world.note_someone_here();
        self.store(id, world);
        world.record(Record::Left(self[id].name.clone(), world.date()));
        Some(conn)
    }

    pub(crate) fn move_to(&mut self, id: PlayerId, place: Place, world: &World) {
        let player = self.get_mut(id);
        player.place = place;
        player.place_since = world.clock.now();
        player.moves_between_places = player.moves_between_places.wrapping_add(1);
        self.note_change(id);
    }

    /// The hub will look at this player again before the event ends.
    pub(crate) fn note_change(&mut self, id: PlayerId) {
        self.changed.push(id);
        if self[id].place == Place::Nowhere {
            self.possible_departures.push(id);
        }
    }

    pub(crate) fn take_changed(&mut self) -> Vec<PlayerId> {
        let mut changed = std::mem::take(&mut self.changed);
        changed.sort();
        changed.dedup();
        changed
    }

    /// Deletes the players who have no connection and no place, and for whom nothing else `is_held`.
    pub(crate) fn remove_departed(
        &mut self,
        world: &mut World,
        is_held: impl Fn(PlayerId) -> bool,
    ) {
        while let Some(id) = self.possible_departures.pop() {
            let is_nowhere = self.all.get(&id).is_some_and(|player| player.place == Place::Nowhere);
            if is_nowhere
                && !world.links.is_connected(id)
                && !is_held(id)
                && let Some(player) = self.all.remove(&id)
            {
                self.by_key.remove(&player.key);
                self.by_name.remove(&sort_key(&player.name));
                world.record(Record::Departed(player.key));
                world.clock.cancel(Timer::Excuse(id));
                if let Some(address) = player.address {
                    count_down(&mut self.absent_by_address, address);
                }
            }
        }
    }

    pub(crate) fn is_banned(&self, name: &Name) -> bool {
        self.bans.iter().any(|ban| is_same_student(&ban.name, name))
    }

    pub(crate) fn ban(&mut self, ban: Ban, world: &mut World) {
        world.record(Record::Banned(ban.clone()));
        self.bans.push(ban);
    }

    pub(crate) fn unban(&mut self, name: &Name, world: &mut World) {
        for ban in self.bans.extract_if(.., |ban| is_same_student(&ban.name, name)) {
            world.record(Record::Unbanned(ban.name));
        }
    }

    pub(crate) fn bans(&self) -> &[Ban] {
        &self.bans
    }

    pub(crate) fn is_empty(&self) -> bool {
        let indexed = self.by_key.len() + self.by_name.len() + self.by_conn.len();
        self.all.len() + indexed + self.absent_by_address.len() + self.wanting_board.len() == 0
    }
}

/// It starts with the name's `search_key`, and is the same for two names only if they are the same name.
fn sort_key(name: &Name) -> String {
    let (plain, folded) = (search_key(name.as_str()), name.folded());
    if plain == folded { plain } else { format!("{plain}\0{folded}") }
}

/// Takes one from a count, and forgets the count when it reaches zero.
fn count_down<K: Eq + Hash>(counts: &mut HashMap<K, usize>, key: K) {
    match counts.get_mut(&key) {
        Some(count) if *count > 1 => *count -= 1,
        _ => {
            counts.remove(&key);
        }
    }
}

/// Players are deleted only between events, so an id from any part is good during one.
impl Index<PlayerId> for Players {
    type Output = Player;

    fn index(&self, id: PlayerId) -> &Player {
        &self.all[&id]
    }
}
