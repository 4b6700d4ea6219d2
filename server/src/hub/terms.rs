//! Decides the board, the marks, the first move and the score of a game outside a tournament.

use rand::{Rng, RngExt};
use ttt_protocol::{First, Game, Kind, Mark, Name};

use super::players::Player;
use crate::journal::{MatchId, MatchRecord, SeatRecord};

/// With no guest, the AI plays. `last` is the host's last match, if a series may follow from it.
pub(super) fn new_match(
    id: MatchId,
    host: &Player,
    guest: Option<&Player>,
    last: Option<&MatchRecord>,
    rng: &mut impl Rng,
) -> MatchRecord {
    let hosts = &host.request;
    let room = hosts.room().cloned();
    let (wished_mark, wished_first) = match guest.map(|guest| &guest.request) {
        None => (hosts.mark.or(Some(Mark::X)), hosts.first.or(Some(First::Me))),
        Some(guests) if room.is_some() => (
            hosts.mark.or(guests.mark.map(Mark::other)),
            hosts.first.or(guests.first.map(for_the_other_side)),
        ),
        // Between strangers the server decides.
        Some(_) => (None, None),
    };
    let mut seats = [seat_of(host), guest.map_or_else(|| seat_of_ai(host), seat_of)];
    let last = last.and_then(|last| Some((last, last.side_of(host.key)?)));
    let last = last.filter(|(last, side)| is_same_opponent(&last.seats[side.other()], &seats[1]));
    if let Some((last, side)) = last {
        seats[0].wins = last.wins(side);
        seats[1].wins = last.wins(side.other());
    }
    let mark = wished_mark.or(last.map(|(_, side)| side)).unwrap_or(Mark::X);
    let host_begins = match (wished_first, last) {
        (Some(First::Me), _) => true,
        (Some(First::Opponent), _) => false,
        (None, Some((last, side))) => last.game.first() != side,
        (Some(First::Random), _) | (None, None) => rng.random::<bool>() == (mark == Mark::X),
    };
    if mark == Mark::O {
        seats.reverse();
    }
    let game = Game::new(hosts.shape(), if host_begins { mark } else { mark.other() });
    let ties = last.map_or(0, |(last, _)| last.all_ties());
    MatchRecord { ties, host: mark, room, ..MatchRecord::new(id, seats, game) }
}

/// A sentence about the player's wishes that the match does not follow, if there are any.
pub(super) fn describe_unmet_wishes(
    player: &Player,
    host: &Player,
    record: &MatchRecord,
) -> Option<String> {
    let asked = &player.request;
    let side = record.side_of(player.key)?;
    let is_between_strangers =
        record.room.is_none() && record.seats.iter().all(|seat| seat.key.is_some());
    let mut options = Vec::new();
    if asked.shape.is_some_and(|shape| shape != record.game.shape()) {
        options.push("board");
    }
    if asked.mark.is_some_and(|mark| mark != side) {
        options.push("mark");
    }
    let hosts_first = host.request.first.filter(|_| side != record.host).map(for_the_other_side);
    let first_differs = hosts_first.is_some() && hosts_first != asked.first;
    if asked.first.is_some() && (is_between_strangers || first_differs) {
        options.push("first move");
    }
    if options.is_empty() {
        return None;
    }
    let why = if is_between_strangers {
        "between strangers the server decides"
    } else {
        "whoever enters a room first sets its options"
    };
    Some(format!("Your choice of {} could not be followed: {why}.", options.join(" and ")))
}

fn seat_of(player: &Player) -> SeatRecord {
    SeatRecord { name: player.name.clone(), kind: player.kind, key: Some(player.key), wins: 0 }
}

fn seat_of_ai(host: &Player) -> SeatRecord {
    let level = host.request.level;
    SeatRecord { name: Name::of_ai(level), kind: Kind::Ai(level), key: None, wins: 0 }
}

/// Each level of the AI counts as another opponent.
fn is_same_opponent(before: &SeatRecord, now: &SeatRecord) -> bool {
    before.key == now.key && (now.key.is_some() || before.kind == now.kind)
}

fn for_the_other_side(first: First) -> First {
    match first {
        First::Me => First::Opponent,
        First::Opponent => First::Me,
        First::Random => First::Random,
    }
}
