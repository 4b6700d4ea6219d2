//! The lobby as rows of words and buttons. The terminal and the browser each lay them out.
//!
//! A button keeps its place in its row, also while it does nothing. So what someone has aimed at
//! does not turn into something else.

use serde::Serialize;
use strum::IntoEnumIterator;

use super::choice::Choice;
use super::state::Lobby;
use crate::plural::counted;
use crate::state::{OwnTournament, Screen};
use ttt_protocol::{Doing, Invitation, Level, Name, Person, Shape};

/// The boards that the lobby offers: each one's size, and the length of a line that wins.
const BOARDS: [(u8, u8); 5] = [(3, 3), (4, 4), (6, 4), (9, 5), (15, 5)];

/// Something to choose.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Button {
    /// The words on it.
    pub label: String,
    /// What it does, for someone who cannot see its row.
    pub description: String,
    /// `None` while it cannot be used.
    pub choice: Option<Choice>,
}

/// A person or a kind of game, and what can be done with it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// Who or what it is. No other row of its list has the same.
    pub label: String,
    /// A few words more.
    pub detail: String,
    /// From left to right.
    pub buttons: Vec<Button>,
}

/// All that the lobby shows, from the top.
#[derive(Debug, Serialize)]
pub struct LobbyView {
    /// A few words on how many are here, or on how to find the rest.
    pub summary: String,
    /// The other players.
    pub people: Vec<Row>,
    /// Those that the player is in, or can enter.
    pub tournaments: Vec<Row>,
    /// The board for the next game or challenge. Its detail is the chosen one.
    pub board: Row,
    /// The main action. It has one button, which starts or ends the wait for an opponent.
    pub anyone: Row,
    /// A button for each level of the AI.
    pub ai: Row,
}

impl LobbyView {
    /// Every row, from the top.
    pub fn rows(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.people.iter().collect();
        rows.extend(&self.tournaments);
        rows.extend([&self.board, &self.anyone, &self.ai]);
        rows
    }
}

impl Screen {
    /// The lobby, if it is on the screen.
    pub fn lobby_view(&self) -> Option<LobbyView> {
        if !self.is_in_lobby() {
            return None;
        }
        let lobby = self.lobby.as_ref()?;
        Some(LobbyView {
            summary: summary(lobby),
            people: lobby.people().map(|person| person_row(person, lobby)).collect(),
            tournaments: self.tournament_rows(lobby),
            board: board_row(lobby.shape),
            anyone: self.anyone_row(),
            ai: ai_row(lobby.shape),
        })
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
            let from = &first.from;
            let buttons = vec![
                button("accept", format!("Accept {from}"), Some(Choice::Accept(first.id))),
                button("decline", format!("Decline {from}"), Some(Choice::Decline(first.id))),
            ];
            return Some(Row { label: from.to_string(), detail, buttons });
        }
        let label = format!("You have challenged {}", self.challenge()?.to);
        let cancel = button("cancel", "Cancel your challenge".into(), Some(Choice::Withdraw));
        Some(Row {
            label,
            detail: String::new(),
            buttons: vec![button("", "".into(), None), cancel],
        })
    }

    /// Whether the player waits for a game outside a tournament. An entrant can only do that by
    /// asking for anyone, which has a countdown.
    fn waits_for_an_opponent(&self) -> bool {
        let Some(waiting) = &self.waiting else { return false };
        self.tournament.is_none() || waiting.ai_at.is_some()
    }

    fn anyone_row(&self) -> Row {
        let only = if self.waits_for_an_opponent() {
            // For an entrant `Lobby` could also withdraw. Any look at the list ends their countdown.
            let look = Choice::Find(self.part_to_find().into());
            let stop = if self.tournament.is_some() { look } else { Choice::Lobby };
            button("stop waiting", "Stop waiting".into(), Some(stop))
        } else {
            button("play anyone", "Play anyone".into(), Some(Choice::Anyone))
        };
        Row { label: "Next opponent".into(), detail: "or else the AI".into(), buttons: vec![only] }
    }

    fn tournament_rows(&self, lobby: &Lobby) -> Vec<Row> {
        let mut rows = Vec::new();
        for open in &lobby.page.tournaments {
            let room = &open.room;
            let enter = button("enter", format!("Enter {room}"), Some(Choice::Enter(room.clone())));
            rows.push(tournament_row(room, format!("{} entered", open.entrants), enter));
        }
        // The player's own is among those when they must enter it again.
        if let Some(own) = self.tournament()
            && lobby.page.tournaments.iter().all(|open| open.room != own.room)
        {
            rows.push(self.own_tournament_row(own));
        }
        rows.sort_by(|a, b| a.label.cmp(&b.label));
        rows
    }

    fn own_tournament_row(&self, own: &OwnTournament) -> Row {
        let has_started = own.standing.is_some() || own.round.is_some();
        let is_arena = own.ends_at.is_some();
        // The same choice would end the other wait first.
        let may_withdraw = (is_arena || !has_started) && !self.waits_for_an_opponent();
        let choice = may_withdraw.then_some(Choice::Lobby);
        let withdraw = button("withdraw", format!("Withdraw from {}", own.room), choice);
        let mut detail = format!("you are in, {} entered", own.entrants.len());
        if self.waits_for_an_opponent() {
            detail = "you are in; stop waiting to withdraw".into();
        }
        tournament_row(&own.room, detail, withdraw)
    }
}

fn button(label: &str, description: String, choice: Option<Choice>) -> Button {
    Button { label: label.into(), description, choice }
}

fn tournament_row(room: &Name, detail: String, button: Button) -> Row {
    Row { label: format!("Tournament {room}"), detail, buttons: vec![button] }
}

fn ai_row(shape: Shape) -> Row {
    let mut buttons = Vec::new();
    for level in Level::iter() {
        let word: &str = level.into();
        let can_play = level != Level::Perfect || shape == Shape::CLASSIC;
        let choice = can_play.then_some(Choice::Ai(level));
        buttons.push(button(word, format!("Play the {word} AI"), choice));
    }
    Row { label: "Play the AI".into(), detail: String::new(), buttons }
}

fn board_row(chosen: Shape) -> Row {
    let mut buttons = Vec::new();
    for (size, win) in BOARDS {
        let shape = Shape::new(size, Some(win)).expect("each of these boards is allowed");
        let choice = Some(Choice::Board(shape));
        buttons.push(button(&format!("{size}x{size}"), shape.to_string(), choice));
    }
    Row { label: "Board".into(), detail: chosen.to_string(), buttons }
}

fn person_row(person: &Person, lobby: &Lobby) -> Row {
    let name = &person.name;
    let mut detail = describe_briefly(person);
    let mut challenge = None;
    if lobby.has_challenged(name) {
        detail = "has your challenge".into();
    } else if person.takes_challenges {
        challenge = Some(Choice::Challenge(name.clone()));
    }
    let is_playing = match person.doing {
        Doing::Playing(_) | Doing::PlayingAi => true,
        // A program's next game follows at once.
        Doing::InTournament(_) => person.is_program,
        Doing::Free | Doing::Waiting | Doing::Watching => false,
    };
    let buttons = vec![
        button("challenge", format!("Challenge {name}"), challenge),
        button("watch", format!("Watch {name}"), is_playing.then(|| Choice::Watch(name.clone()))),
    ];
    Row { label: name.to_string(), detail, buttons }
}

fn summary(lobby: &Lobby) -> String {
    let page = &lobby.page;
    if page.others == 0 {
        "Nobody else is here.".into()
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

/// A row has no room for a second long name.
fn describe_briefly(person: &Person) -> String {
    let mut person = person.clone();
    if let Doing::Playing(opponent) = &mut person.doing
        && let Some((first_name, _)) = opponent.as_str().split_once(' ')
        && let Ok(first_name) = first_name.parse()
    {
        *opponent = first_name;
    }
    describe(&person)
}

/// The words that follow the name of whoever asks.
pub(super) fn wish(invitation: &Invitation) -> String {
    match invitation.shape {
        Shape::CLASSIC => "wants to play you".into(),
        shape => format!("wants to play you on {shape}"),
    }
}
