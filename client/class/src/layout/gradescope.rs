//! Gradescope: `submission_111/…`, and one file that says who made each submission.

use std::collections::HashMap;

use anyhow::{Context, Result};
use yaml_rust2::parser::{Event, Parser};

use super::reading::{Claim, Layout};
use super::system::{Download, System, is_number};

pub(super) const SYSTEM: System = System { layout: Layout::Gradescope, read_name, complete };

const METADATA: &str = "submission_metadata.yml";

fn read_name(name: &str) -> Option<Claim> {
    is_number(name.strip_prefix("submission_")?).then(|| Claim::new(name, "", ""))
}

pub(super) fn metadata(download: &Download) -> Option<usize> {
    let found = download.entries.iter().enumerate().filter(|(_, entry)| entry.name() == METADATA);
    found.min_by_key(|(_, entry)| entry.path.len()).map(|(index, _)| index)
}

/// Each member of a group gets a row. A submission that the file does not name has no owner.
fn complete(folders: Vec<Claim>, download: &Download) -> Result<Vec<Claim>> {
    let advice = || format!("cannot read {METADATA}; export the submissions again");
    let file = metadata(download).with_context(advice)?;
    let submitters = submitters(&(download.read_text)(file)?).with_context(advice)?;
    let mut claims = Vec::new();
    for claim in folders {
        for (number, person) in submitters.get(&claim.student).into_iter().flatten().enumerate() {
            let field = |name: &str| person.get(name).cloned().unwrap_or_default();
            let key = format!("{}/{number}", claim.student);
            claims.push(Claim { key, student: field(":name"), id: field(":sid"), ..claim.clone() });
        }
    }
    Ok(claims)
}

type Person = HashMap<String, String>;

/// The file is read event by event, because a loaded one would turn the ID `007` into a number.
fn submitters(text: &str) -> Result<HashMap<String, Vec<Person>>> {
    let mut found: HashMap<String, Vec<Person>> = HashMap::new();
    // One for each mapping or list that is open: whether it is a mapping, and its current key.
    let mut open: Vec<(bool, Option<String>)> = Vec::new();
    let mut parser = Parser::new_from_str(text);
    loop {
        let event = parser.next_token()?.0;
        let keys: Vec<&str> = open.iter().filter_map(|(_, key)| key.as_deref()).collect();
        match (&event, &keys[..]) {
            (Event::MappingStart(..), [folder, ":submitters"]) => {
                found.entry(folder.to_string()).or_default().push(Person::new());
            }
            (Event::Scalar(value, ..), [folder, ":submitters", field]) => {
                if let Some(person) = found.get_mut(*folder).and_then(|people| people.last_mut()) {
                    let is_null = ["~", "null"].contains(&value.as_str());
                    person.insert(
                        field.to_string(),
                        if is_null { String::new() } else { value.clone() },
                    );
                }
            }
            _ => {}
        }
        let mut word = None;
        match event {
            Event::StreamEnd => return Ok(found),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push((matches!(event, Event::MappingStart(..)), None));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
            Event::Scalar(text, ..) => word = Some(text),
            _ => {}
        }
        // In a mapping, keys and values take turns.
        if let Some((true, key)) = open.last_mut() {
            *key = if key.is_none() { word } else { None };
        }
    }
}
