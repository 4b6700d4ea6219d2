//! Input belongs to the screen that the player saw. For a moment after a new board or prompt has
//! replaced the old one, whatever comes was meant for the old one.

use tokio::time::Instant;
use ttt_screen::{INPUT_PAUSE, Scene, Screen};

#[derive(Default)]
pub(crate) struct InputPause {
    shown: Scene,
    until: Option<Instant>,
}

impl InputPause {
    /// Tells whether the screen has changed. The first scene replaces nothing, so it has no pause.
    /// Nor does a watcher have one, because they can spoil nothing.
    pub(crate) fn note_screen(&mut self, screen: &Screen) -> bool {
        let old = std::mem::replace(&mut self.shown, screen.scene());
        if old != Scene::Empty && old != self.shown && !screen.is_watching() {
            self.start();
        }
        old != self.shown
    }

    pub(crate) fn start(&mut self) {
        self.until = Some(Instant::now() + INPUT_PAUSE);
    }

    pub(crate) fn end(&mut self) {
        self.until = None;
    }

    pub(crate) fn is_on(&self) -> bool {
        self.until.is_some_and(|until| Instant::now() < until)
    }
}
