//! One student, as a list names them.

use crate::keys::name_key;

/// Canvas puts the first three among its students, and Excel can end a table with the last.
const NOT_STUDENTS: [&str; 4] = ["pointspossible", "studenttest", "teststudent", "total"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Person {
    /// First name first.
    pub full_name: String,
    /// Best first.
    pub ids: Vec<String>,
    pub logins: Vec<String>,
}

impl Person {
    /// `Lee, Ann` becomes `Ann Lee`. It is `None` for a line that names no student.
    pub fn named(written: &str) -> Option<Person> {
        let key = name_key(written);
        let name = match written.split_once(',') {
            Some((last, first)) => format!("{first} {last}").replace(',', " "),
            None => written.to_owned(),
        };
        let full_name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        (!key.is_empty() && !NOT_STUDENTS.contains(&&*key))
            .then(|| Person { full_name, ..Person::default() })
    }
}
