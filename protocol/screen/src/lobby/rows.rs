//! The lobby as rows of words and buttons. The terminal and the browser only draw them.
//!
//! A row keeps its place, and so does each of its buttons, also while it does nothing. So what
//! someone has aimed at is still there when they click.

use serde::Serialize;
use strum::IntoEnumIterator;

use super::choice::Choice;
use super::state::{Listed, Lobby};
use crate::plural::counted;
use crate::state::Screen;
use ttt_protocol::{Doing, Invitation, Level, Person, Shape};

/// Something to choose.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Button {
    /// The word on it.
    pub label: String,
    /// `None` while it cannot be used.
    pub choice: Option<Choice>,
}

/// A person or a kind of game, and what can be done with it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// Who or what it is.
    pub label: String,
    /// A few words more.
    pub detail: String,
    /// From left to right.
    pub buttons: Vec<Button>,
}

/// All that the lobby shows.
#[derive(Debug, Serialize)]
pub struct LobbyView {
    /// The games that need no classmate's name. Their number never changes.
    pub games: Vec<Row>,
    /// A few words on how many are here, or on how to find the rest.
    pub summary: String,
    /// The other players.
    pub people: Vec<Row>,
}

impl Screen {
    /// The lobby, if it is on the screen.
    pub fn lobby_view(&self) -> Option<LobbyView> {
        if !self.is_in_lobby() {
            return None;
        }
        let lobby = self.lobby.as_ref()?;
        let mut games = vec![self.anyone_row(), ai_row(lobby.shape)];
        games.extend(board_rows(lobby.shape));
        games.push(self.tournament_row(lobby));
        let people = lobby.lines().map(|line| person_row(line, lobby)).collect();
        Some(LobbyView { games, summary: summary(lobby), people })
    }

    /// The oldest challenge to the player, or else an offer, or else their own challenge. It shows beside any screen.
    /// The first button says yes, and the second says no.
    pub fn challenge_row(&self) -> Option<Row> {
        if self.offline.is_some() {
            return None;
        }
        if let Some(first) = self.invitations().iter().min_by_key(|invitation| invitation.is_offer)
        {
            let mut detail = wish(first);
            if self.invitations().len() > 1 {
                detail += &format!(" (1 of {})", self.invitations().len());
            }
            let buttons = vec![
                button("accept", Some(Choice::Accept(first.id))),
                button("decline", Some(Choice::Decline(first.id))),
            ];
            return Some(Row { label: first.from.to_string(), detail, buttons });
        }
        let label = format!("You have challenged {}", self.challenge()?.to);
        let buttons = vec![button("", None), button("withdraw", Some(Choice::Withdraw))];
        Some(Row { label, detail: String::new(), buttons })
    }

    fn anyone_row(&self) -> Row {
        let stop = if self.is_waiting() { Some(Choice::Lobby) } else { None };
        let buttons = vec![button("play", Some(Choice::Anyone)), button("stop waiting", stop)];
        Row { label: "Anyone".into(), detail: "or else the AI".into(), buttons }
    }

    fn tournament_row(&self, lobby: &Lobby) -> Row {
        let mut details = Vec::new();
        let mut buttons = Vec::new();
        if let Some(own) = self.tournament() {
            details.push(format!("you are in {}", own.room));
            buttons.push(button(&format!("enter {}", own.room), None));
        }
        for open in &lobby.page.tournaments {
            // The player's own is listed when they must enter it again.
            buttons.retain(|own| own.label != format!("enter {}", open.room));
            details.push(format!("{} has {}", open.room, counted(open.entrants, "entrant")));
            let choice = Choice::Enter(open.room.clone());
            buttons.push(button(&format!("enter {}", open.room), Some(choice)));
        }
        buttons.sort_by(|a, b| a.label.cmp(&b.label));
        let detail = if details.is_empty() { "none to enter".into() } else { details.join(", ") };
        Row { label: "Tournament".into(), detail, buttons }
    }
}

fn button(label: &str, choice: Option<Choice>) -> Button {
    Button { label: label.into(), choice }
}

fn ai_row(shape: Shape) -> Row {
    let mut buttons = Vec::new();
    for level in Level::iter() {
        let can_play = level != Level::Perfect || shape == Shape::CLASSIC;
        buttons.push(button(level.into(), can_play.then_some(Choice::Ai(level))));
    }
    Row { label: "The AI".into(), detail: String::new(), buttons }
}

fn board_rows(shape: Shape) -> [Row; 2] {
    let board = |size, win| Shape::new(size, win).ok().map(Choice::Board);
    let size = shape.size();
    let sizes = Row {
        label: "Board".into(),
        detail: format!("{size}x{size}"),
        buttons: vec![
            button("smaller", board(size - 1, None)),
            button("larger", board(size + 1, None)),
        ],
    };
    let lines = Row {
        label: "To win".into(),
        detail: format!("{} in a row", shape.win()),
        buttons: vec![
            button("fewer", board(size, Some(shape.win() - 1))),
            button("more", board(size, Some(shape.win() + 1))),
        ],
    };
    [sizes, lines]
}

fn person_row(line: &Listed, lobby: &Lobby) -> Row {
    let name = &line.person.name;
    let mut detail = describe(&line.person);
    let mut challenge = None;
    let mut watch = None;
    let is_expected =
        lobby.has_challenged(name) || lobby.received.iter().any(|asks| asks.from == *name);
    if !line.is_here && is_expected && lobby.page.next.is_none() {
        detail = "is away".into();
    } else if !line.is_here {
        // A newcomer may only have pushed them off a full page.
        detail = if lobby.page.next.is_some() { "type their name" } else { "has left" }.into();
    } else if lobby.has_challenged(name) {
        detail = "has your challenge".into();
    } else if line.person.takes_challenges {
        challenge = Some(Choice::Challenge(name.clone()));
    }
    if line.is_here && matches!(line.person.doing, Doing::Playing(_) | Doing::PlayingAi) {
        watch = Some(Choice::Watch(name.clone()));
    }
    let buttons = vec![button("challenge", challenge), button("watch", watch)];
    Row { label: name.to_string(), detail, buttons }
}

fn summary(lobby: &Lobby) -> String {
    let page = &lobby.page;
    if page.others == 0 && lobby.listed.is_empty() {
        "Nobody else is here yet.".into()
    } else if page.others == 0 {
        "Nobody else is here now.".into()
    } else if page.people.is_empty() {
        "No name has those letters.".into()
    } else if page.next.is_some() {
        format!("{} of {} others. Type a name for the rest.", page.people.len(), page.others)
    } else {
        format!("{} here.", counted(page.others, "other player"))
    }
}

pub(super) fn describe(person: &Person) -> String {
    let doing = match &person.doing {
        Doing::Free => "free".into(),
        Doing::Waiting => "waiting for a game".into(),
        Doing::Watching => "watching a game".into(),
        Doing::PlayingAi => "playing the AI".into(),
        Doing::Playing(opponent) => format!("playing {opponent}"),
        Doing::InTournament(room) => format!("in the tournament {room}"),
    };
    if person.is_program { format!("a program, {doing}") } else { doing }
}

/// The words that follow the name of whoever asks.
pub(super) fn wish(invitation: &Invitation) -> String {
    match invitation.shape {
        Shape::CLASSIC => "wants to play you".into(),
        shape => format!("wants to play you on {shape}"),
    }
}
