//! Brightspace: `501-77 - First Last - Dec 1, 2026 926 PM`, as a folder for each upload or before
//! each file's name. A later upload may hold only the files that changed.

use std::collections::HashMap;

use anyhow::Result;

use super::reading::{Claim, Layout};
use super::system::{Download, System, is_number};

pub(super) const SYSTEM: System = System { layout: Layout::Brightspace, read_name, complete };

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

fn read_name(name: &str) -> Option<Claim> {
    let fields: Vec<&str> = name.split(" - ").collect();
    let (id, _) =
        fields[0].split_once('-').filter(|(id, other)| is_number(id) && is_number(other))?;
    let date = (2..fields.len()).find(|&at| numbers(fields[at]).iter().any(is_year))?;
    let claim = Claim::new(&fields[1..date].join(" - "), id, &fields[date + 1..].join(" - "));
    Some(Claim { upload: minute(fields[date]).unwrap_or(0), ..claim })
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

fn is_year(number: &u64) -> bool {
    (2000..3000).contains(number)
}

/// A number that is greater for a later time.
fn minute(date: &str) -> Option<u64> {
    let date = date.to_lowercase();
    let month = MONTHS.iter().position(|month| date.contains(month))? as u64;
    let (day, year, time) = match numbers(&date)[..] {
        [day, year, time] => (day, year, time),
        [day, year, hour @ 0..24, minute @ 0..60] => (day, year, hour * 100 + minute),
        _ => return None,
    };
    let is_valid = day <= 31 && is_year(&year) && time < 2400;
    let time = match date.replace('.', "").trim_end() {
        end if end.ends_with("am") => time % 1200,
        end if end.ends_with("pm") => time % 1200 + 1200,
        _ => time,
    };
    is_valid.then(|| ((year * 12 + month) * 32 + day) * 2400 + time)
}

/// Dates in other languages are not understood. That matters only where a file came twice.
fn complete(mut claims: Vec<Claim>, _: &Download) -> Result<Vec<Claim>> {
    let mut uploads: HashMap<(String, Vec<String>), Vec<u64>> = HashMap::new();
    for claim in claims.iter_mut().filter(|claim| !claim.path.is_empty()) {
        let times = uploads.entry((claim.key.clone(), claim.path.clone())).or_default();
        times.push(claim.upload);
        if times.len() > 1 && times.contains(&0) {
            claim.doubt = Some("ttt cannot read the dates of the uploads; delete the older ones");
        }
    }
    Ok(claims)
}
