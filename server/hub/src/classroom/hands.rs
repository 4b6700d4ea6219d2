//! The queue of raised hands.

use ttt_protocol::Name;
use ttt_screen::is_called;

use super::Classroom;
use crate::instruction::{Done, InstructionError};
use crate::world::World;

impl Classroom {
    /// The student gets an answer even if nothing changes.
    pub(crate) fn set_hand(&mut self, name: &Name, is_up: bool, world: &mut World) {
        let key = name.folded();
        let Some(student) = self.students.get_mut(&key) else { return };
        student.told = None;
        if is_up != student.record.hand_since.is_some() {
            student.record.hand_since = is_up.then(|| world.date());
            student.store(world);
            self.hands.retain(|hand| *hand != key);
            self.hands.extend(is_up.then(|| key.clone()));
        }
        self.tell(&key, world);
        for (ahead, hand) in self.hands.iter().enumerate() {
            if let Some(student) = self.students.get_mut(hand) {
                student.tell(Some(ahead), world);
            }
        }
    }

    /// The instructor lowers a hand. A first name that fits one raised hand is enough.
    pub(crate) fn help(
        &mut self,
        typed: &Name,
        world: &mut World,
    ) -> Result<Done, InstructionError> {
        let mut raised: Vec<Name> = Vec::new();
        for hand in &self.hands {
            raised.push(self.students[hand].record.name.clone());
        }
        let mut found = raised.clone();
        if self
            .students
            .get(&typed.folded())
            .is_some_and(|one| one.record.is_in_class(world.date()))
        {
            found.retain(|name| name.folded() == typed.folded());
        } else {
            found.retain(|name| is_called(name, typed));
        }
        match &found[..] {
            [] => Err(InstructionError::NoHand {
                name: typed.clone(),
                first: raised.first().cloned(),
            }),
            [only] => {
                self.set_hand(only, false, world);
                let next = raised.into_iter().find(|name| name != only);
                Ok(Done::Helped { name: only.clone(), next })
            }
            _ => Err(InstructionError::Ambiguous(found)),
        }
    }

    /// A hand drops once its student no longer counts in the class.
    pub(crate) fn lower_old_hands(&mut self, world: &mut World) {
        for hand in self.hands.clone() {
            let record = &self.students[&hand].record;
            if !record.is_in_class(world.date()) {
                self.set_hand(&record.name.clone(), false, world);
            }
        }
    }
}
