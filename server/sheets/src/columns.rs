//! Finds the header of a list of students, and which column holds what.

use std::cmp::Reverse;
use std::str::FromStr;

use crate::error::ListError;
use crate::keys::name_key;
use crate::table::{FIRST_ROWS, Row, Table};

// The titles that each kind of column may have, best first. Case, accents and signs do not count.
const FULL_NAME: &str = "student|name|names|student name|full name|students|vollständiger name|\
    nom complet|nombre completo|nome completo|volledige naam|naam|namn|navn|nimi|imię i nazwisko|\
    фио|氏名|名前|姓名";
const FIRST_NAME: &str = "first name|given name|first|forename|vorname|prénom|nombre|nome|voornaam|\
    imię|jméno|křestní jméno|förnamn|fornavn|etunimi|keresztnév|prenume|adı|имя|име|ім'я|όνομα|名|名字";
const LAST_NAME: &str = "last name|surname|family name|last|nachname|familienname|nom de famille|nom|\
    apellidos|apellido|cognome|sobrenome|apelido|achternaam|nazwisko|příjmení|efternamn|efternavn|\
    etternavn|sukunimi|vezetéknév|nume|soyadı|фамилия|прізвище|επώνυμο|姓|姓氏";
const ID: &str = "id|id number|student id|sid|orgdefinedid|student number|id-nummer|matrikelnummer|\
    numéro d'identification|número de id|numer id|idナンバー|sis user id";
const LOGIN: &str = "sis login id|username|login|github username|anmeldename|benutzername|\
    nom d'utilisateur|nombre de usuario|gebruikersnaam|nazwa użytkownika";
/// A title need only contain one of these.
const EMAIL: [&str; 5] = ["mail", "courriel", "correo", "поч", "メール"];

/// Positions in the rows of a table.
#[derive(Default)]
pub struct Columns {
    /// The row that has the titles.
    pub header: usize,
    /// The column of the whole name, or those of its parts, first name first.
    pub name: Vec<usize>,
    /// Best first.
    pub ids: Vec<usize>,
    /// The login, and the e-mail address, where there are any.
    pub logins: Vec<usize>,
    /// GitHub Classroom's `identifier`: a name or anything else that the instructor typed.
    pub identifier: Option<usize>,
}

impl Columns {
    /// The header with most known titles wins, because a title such as "Names" may stand above it.
    pub fn find(table: &Table) -> Option<Columns> {
        let rows = table.rows.iter().enumerate().take(FIRST_ROWS);
        let found = rows.filter_map(|(number, row)| Columns::from_titles(number, row));
        found.min_by_key(|columns| (Reverse(columns.all().len()), columns.header))
    }

    /// Every column that tells who a student is.
    pub fn all(&self) -> Vec<usize> {
        let all = self.name.iter().chain(&self.ids).chain(&self.logins).chain(&self.identifier);
        all.copied().collect()
    }

    fn from_titles(header: usize, row: &Row) -> Option<Columns> {
        let keys: Vec<String> = row.cells.iter().take(1000).map(name_key).collect();
        let all = |titles: &str| -> Vec<usize> {
            let position = |title| keys.iter().position(|key| *key == name_key(title));
            titles.split('|').filter_map(position).collect()
        };
        let best = |titles| all(titles).first().copied();
        let name = match (best(FIRST_NAME), best(LAST_NAME), best(FULL_NAME)) {
            (Some(first), Some(last), _) => vec![first, last],
            // Beside `Vorname`, `Name` is the last name.
            (Some(first), None, Some(name)) if ["name", "naam"].contains(&&*keys[name]) => {
                vec![first, name]
            }
            (_, _, Some(full)) => vec![full],
            // In French and Spanish, the word for one part of a name also means the whole.
            (Some(only), None, None) | (None, Some(only), None) if row.filled() == 1 => vec![only],
            _ => return None,
        };
        let is_email = |&at: &usize| {
            EMAIL.iter().any(|it| keys[at].contains(it)) && !row.cell(at).contains('@')
        };
        let logins = all(LOGIN).into_iter().take(1).chain((0..keys.len()).find(is_email)).collect();
        let identifier = best("identifier").filter(|_| best("github username").is_some());
        // Canvas's "Student, Test" in a plain list has a known title, but is no header.
        (keys.concat() != "studenttest").then(|| Columns {
            header,
            name,
            ids: all(ID),
            logins,
            identifier,
        })
    }
}

/// The titles that an instructor names: `name=Vorname+Nachname,login=Anmeldename,id=Matrikelnummer`.
#[derive(Clone, Default)]
pub struct ChosenColumns {
    name: Vec<String>,
    ids: Vec<String>,
    logins: Vec<String>,
}

impl FromStr for ChosenColumns {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<ChosenColumns, &'static str> {
        let example = "give the titles as in name=Vorname+Nachname,login=Anmeldename,id=Matrikelnummer; \
                       only name is needed";
        let mut chosen = ChosenColumns::default();
        for item in text.split(',').filter(|item| !item.trim().is_empty()) {
            let (kind, titles) = item.split_once('=').ok_or(example)?;
            let list = match kind.trim().to_lowercase().as_str() {
                "name" => &mut chosen.name,
                "id" => &mut chosen.ids,
                "login" => &mut chosen.logins,
                _ => return Err(example),
            };
            list.extend(titles.split('+').map(|title| title.trim().to_owned()));
        }
        if chosen.name.is_empty() { Err(example) } else { Ok(chosen) }
    }
}

impl ChosenColumns {
    pub fn find(&self, table: &Table) -> Result<Columns, ListError> {
        let position = |row: &Row, title: &String| {
            row.cells
                .iter()
                .position(|cell| !cell.trim().is_empty() && name_key(cell) == name_key(title))
        };
        let wanted = || self.name.iter().chain(&self.ids).chain(&self.logins);
        let rows = table.rows.iter().enumerate().take(FIRST_ROWS);
        let likeliest = rows.min_by_key(|(_, row)| {
            Reverse((wanted().filter_map(|title| position(row, title)).count(), row.filled()))
        });
        let Some((header, row)) = likeliest else { return Ok(Columns::default()) };
        let find = |titles: &[String]| -> Result<Vec<usize>, ListError> {
            let missing = |title: &str| ListError::NoSuchColumn {
                wanted: title.into(),
                headers: row.describe(),
            };
            titles.iter().map(|title| position(row, title).ok_or_else(|| missing(title))).collect()
        };
        Ok(Columns {
            header,
            name: find(&self.name)?,
            ids: find(&self.ids)?,
            logins: find(&self.logins)?,
            identifier: None,
        })
    }
}
