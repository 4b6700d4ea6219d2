//! What a screen knows of the lobby.

use ttt_protocol::{Challenge, Invitation, LobbyPage, Name, Person, Request, Shape};

use crate::search::search_key;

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
    /// The board for the next game or challenge.
    pub shape: Shape,
    /// What the player has typed, to find someone.
    pub part: String,
    /// Its people are in the order in which they are shown.
    pub page: LobbyPage,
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
            sent: None,
            received: Vec::new(),
        }
    }

    pub(crate) fn close(&mut self) {
        self.is_open = false;
        self.part.clear();
    }

    /// Whoever is listed already keeps their order, and newcomers go to the end. So an arrival
    /// moves no line.
    pub(crate) fn show_page(&mut self, mut page: LobbyPage) {
        if self.is_open && page.part == self.page.part {
            let listed = &self.page.people;
            page.people.sort_by_cached_key(|person| {
                listed.iter().position(|old| old.name == person.name).unwrap_or(listed.len())
            });
        }
        self.page = page;
        self.is_open = true;
    }

    /// Those who fit what has been typed. The server's page for that may still be on its way.
    pub(crate) fn people(&self) -> impl Iterator<Item = &Person> {
        let part = search_key(&self.part);
        let fits = move |person: &&Person| search_key(person.name.as_str()).contains(&part);
        self.page.people.iter().filter(fits)
    }

    pub(crate) fn has_challenged(&self, name: &Name) -> bool {
        self.sent.as_ref().is_some_and(|sent| sent.to == *name)
    }
}
