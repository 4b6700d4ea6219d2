//! The JSON that the pages read: worked out in full, so that they hold no rules. Its types are in
//! `pages/types.js`.

use serde_json::{Value, json};
use ttt_protocol::{Kind, Mark, ServerMessage, Snapshot, Standing};

use super::Invitation;
use crate::wall::Wall;

pub(super) fn message(message: &ServerMessage) -> Value {
    match message {
        ServerMessage::Welcome { name } => json!({ "type": "welcome", "name": name }),
        ServerMessage::Waiting { whom, ai_in_ms } => {
            json!({ "type": "waiting", "whom": whom, "aiInMs": ai_in_ms })
        }
        ServerMessage::Match(shown) => json!({ "type": "match", "match": snapshot(shown) }),
        ServerMessage::Refused(why) => json!({ "type": "refused", "text": why }),
        ServerMessage::Notice(sentence) => json!({ "type": "notice", "text": sentence }),
        ServerMessage::Goodbye { redial, reason } => {
            json!({ "type": "goodbye", "redial": redial, "text": reason })
        }
        ServerMessage::RematchOffered => json!({ "type": "rematch" }),
        ServerMessage::Entrants { room, names } => {
            json!({ "type": "entrants", "room": room, "names": names })
        }
        ServerMessage::Rank { standing: line, of } => {
            json!({ "type": "rank", "standing": standing(line), "of": of })
        }
        ServerMessage::Table { room, standings } => {
            json!({ "type": "table", "room": room, "standings": table(standings) })
        }
        // A page cannot see the WebSocket's own pings, so it gets one in words too.
        _ => json!({ "type": "ping" }),
    }
}

fn snapshot(shown: &Snapshot) -> Value {
    let (game, shape) = (&shown.game, shown.game.shape());
    let index = |&square| shape.position(square) - 1;
    let letter = |square| {
        game.board().get(square).map_or('.', |mark| if mark == Mark::X { 'X' } else { 'O' })
    };
    let seats = Mark::BOTH.map(|mark| {
        let seat = shown.seat(mark);
        json!({ "mark": mark, "name": seat.name, "program": seat.kind == Kind::Program, "wins": seat.wins, "heldMs": seat.held_ms })
    });
    json!({
        "id": shown.id,
        "ply": game.ply(),
        "size": shape.size(),
        "win": shape.win(),
        "cells": shape.squares().map(letter).collect::<String>(),
        "last": game.moves().last().map(index),
        "line": game.winning_line().iter().map(index).collect::<Vec<_>>(),
        "you": shown.you,
        "turn": shown.turn(),
        "seats": seats,
        "ties": shown.ties,
        "clockMs": shown.clock_ms,
        "explanation": shown.explanation(),
        "result": shown.ending.map(|ending| ending.to_string()),
        "winner": shown.ending.and_then(|ending| ending.winner),
        "tournament": shown.tournament,
    })
}

fn standing(line: &Standing) -> Value {
    let Standing { rank, name, wins, ties, losses } = line;
    json!({ "rank": rank, "name": name, "points": line.points(), "wins": wins, "ties": ties, "losses": losses })
}

fn table(standings: &[Standing]) -> Value {
    standings.iter().map(standing).collect()
}

fn result(ended: &Snapshot) -> String {
    let name = |mark| &ended.seat(mark).name;
    match ended.ending.map(|ending| (ending.winner, ending.is_tie())) {
        Some((Some(winner), _)) => format!("{} beat {}", name(winner), name(winner.other())),
        Some((_, true)) => format!("{} tied with {}", name(Mark::X), name(Mark::O)),
        _ => format!("{} and {}: no result", name(Mark::X), name(Mark::O)),
    }
}

pub(super) fn wall(wall: &Wall, invitation: &Invitation) -> Value {
    let tournaments = wall.tournaments.iter().map(|it| json!({ "room": it.room, "phase": it.phase, "entrants": it.entrants, "standings": table(&it.standings) }));
    json!({
        "type": "wall",
        "command": invitation.command,
        "url": invitation.url,
        "matches": wall.matches.iter().map(snapshot).collect::<Value>(),
        "live": wall.live,
        "page": wall.page + 1,
        "pages": wall.pages,
        "waiting": wall.waiting,
        "allWaiting": wall.all_waiting,
        "results": wall.results.iter().map(result).collect::<Value>(),
        "tournaments": tournaments.collect::<Value>(),
    })
}
