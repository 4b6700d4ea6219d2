//! What a screen knows of the lobby.

use ttt_protocol::{Challenge, Invitation, LobbyPage, Name, Person, Request, Shape};

use crate::search::search_key;

/// After this many have left, their lines are cleared away.
const MAX_GAPS: usize = 50;

/// A line of the list. It stays when its person goes, so that no line moves under the pointer.
pub(crate) struct Listed {
    pub person: Person,
    pub is_here: bool,
}

pub(crate) struct Lobby {
    /// The list is on the screen. Plain mode only prints it when asked.
    pub shows_list: bool,
    /// The player is looking at the list now.
    pub is_open: bool,
    /// The player has no game, and waits for none.
    pub is_idle: bool,
    /// A choice has been sent, and the prompt stays down until it is answered.
    pub holds_prompt: bool,
    /// The options that the player came with. They hold for each game that is chosen here.
    pub request: Request,
    pub shape: Shape,
    /// What the player has typed, to find someone.
    pub part: String,
    pub page: LobbyPage,
    pub listed: Vec<Listed>,
    pub sent: Option<Challenge>,
    pub received: Vec<Invitation>,
}

impl Lobby {
    pub(crate) fn new(request: &Request, shows_list: bool) -> Lobby {
        Lobby {
            shows_list,
            is_open: false,
            is_idle: false,
            holds_prompt: false,
            request: request.clone(),
            shape: request.shape(),
            part: String::new(),
            page: LobbyPage::default(),
            listed: Vec::new(),
            sent: None,
            received: Vec::new(),
        }
    }

    pub(crate) fn close(&mut self) {
        self.is_open = false;
        self.part.clear();
    }

    /// Whoever is listed already keeps their line, and newcomers go to the end.
    pub(crate) fn show_page(&mut self, page: LobbyPage) {
        let gaps = self.listed.iter().filter(|line| !line.is_here).count();
        if !self.is_open || page.part != self.page.part || gaps > MAX_GAPS {
            self.listed.clear();
        }
        for line in &mut self.listed {
            line.is_here = false;
        }
        for person in &page.people {
            let new = Listed { person: person.clone(), is_here: true };
            match self.listed.iter_mut().find(|line| line.person.name == person.name) {
                Some(line) => *line = new,
                None => self.listed.push(new),
            }
        }
        self.page = page;
        self.is_open = true;
    }

    /// The lines that fit what has been typed. The server's page for that may still be on its way.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Listed> {
        let part = search_key(&self.part);
        self.listed.iter().filter(move |line| search_key(line.person.name.as_str()).contains(&part))
    }

    pub(crate) fn has_challenged(&self, name: &Name) -> bool {
        self.sent.as_ref().is_some_and(|sent| sent.to == *name)
    }
}
