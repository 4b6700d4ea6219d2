//! The latest thing that has happened to each player, such as the end of a challenge. It stands
//! until they do something. It is kept by key and stored, so whoever was away still learns of it.

use foldhash::HashMap;
use ttt_protocol::Text;

use crate::ids::{Date, KeyHash};
use crate::outgoing::Notice;
use crate::records::Record;
use crate::words::sentence;
use crate::world::World;

pub(crate) struct News(HashMap<KeyHash, (Text, Date)>);

impl News {
    pub(crate) fn new(saved: Vec<(KeyHash, Text, Date)>) -> News {
        News(saved.into_iter().map(|(key, text, date)| (key, (text, date))).collect())
    }

    pub(crate) fn get(&self, key: KeyHash) -> Option<&Text> {
        self.0.get(&key).map(|(text, _)| text)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether anything has changed.
    pub(crate) fn set(&mut self, key: KeyHash, notice: Option<Notice>, world: &mut World) -> bool {
        let news = notice.map(|notice| (Text::from(sentence(&notice)), world.date()));
        let old = match news.clone() {
            Some(news) => self.0.insert(key, news),
            None => self.0.remove(&key),
        };
        let has_changed = old.is_some() || news.is_some();
        if has_changed {
            world.record(Record::News(key, news));
        }
        has_changed
    }

    pub(crate) fn forget_until(&mut self, date: Date, world: &mut World) {
        for (key, _) in self.0.extract_if(|_, (_, made)| *made <= date) {
            world.record(Record::News(key, None));
        }
    }
}
