//! Passes a working student's messages to the classroom.

use ttt_protocol::{ClientMessage, Name};

use crate::hub::Hub;
use crate::ids::{KeyHash, PlayerId};
use crate::outgoing::{Outgoing, Refusal};

pub(crate) fn is_for_the_classroom(message: &ClientMessage) -> bool {
    use ClientMessage::*;
    matches!(message, Report(_) | Hand(_) | Recording { .. })
}

impl Hub {
    pub(crate) fn answer_student(&mut self, player: PlayerId, message: ClientMessage) {
        let name = &self.players[player].name;
        let world = &mut self.world;
        let classroom = self.classroom.as_mut().filter(|classroom| classroom.is_working(name));
        let outcome = match (classroom, message) {
            (Some(classroom), ClientMessage::Report(report)) => {
                classroom.note_report(name, report, world)
            }
            (Some(classroom), ClientMessage::Recording { from, sets }) => {
                classroom.note_piece(name, from, sets, world)
            }
            (Some(classroom), ClientMessage::Hand(is_up)) => {
                classroom.set_hand(name, is_up, world);
                Ok(())
            }
            _ => Err(Refusal::NotWorking),
        };
        if let Err(refusal) = outcome {
            world.tell(player, Outgoing::Refusal(refusal));
        }
    }

    /// The student who has this key, if they are connected and working. Only they may upload.
    pub fn working_student(&self, key: KeyHash) -> Option<Name> {
        let name = &self.players[self.players.with_key(key)?].name;
        self.classroom.as_ref()?.is_working(name).then(|| name.clone())
    }
}
