//! Canvas: `lastfirst_LATE_12001_67001_NAME-1.java`, all in one folder.

use std::collections::HashMap;

use anyhow::Result;

use super::reading::{Claim, Layout};
use super::system::{Download, System, is_number};
use ttt_grader::submission::file::without_copy_number;

pub(super) const SYSTEM: System = System { layout: Layout::Canvas, read_name, complete };

fn read_name(name: &str) -> Option<Claim> {
    let words: Vec<&str> = name.split('_').collect();
    let is_late = |word: &&str| word.eq_ignore_ascii_case("late");
    // After the student's ID comes the upload's, or the name of what was typed in.
    let is_upload = |at: usize| match words.get(at..) {
        Some([only]) => ["text.html", "link.html"].contains(only),
        Some([number, _, ..]) => is_number(number),
        _ => false,
    };
    let is_id = |&at: &usize| {
        let is_anonymous = words[..at].iter().filter(|word| !is_late(word)).eq([&"anon"]);
        is_upload(at + 1) && (is_number(words[at]) || (is_anonymous && !is_late(&words[at])))
    };
    let at = (1..words.len()).find(is_id)?;
    let mut who = &words[..at];
    let late = at > 1 && (is_late(&who[0]) || is_late(&who[at - 1]));
    if late {
        who = if is_late(&who[at - 1]) { &who[..at - 1] } else { &who[1..] };
    }
    let upload = words[at + 1].parse::<u64>();
    let file = words[at + 1 + usize::from(upload.is_ok())..].join("_");
    Some(Claim {
        late: Some(late),
        upload: upload.unwrap_or(0),
        ..Claim::new(&who.join("_"), words[at], &file)
    })
}

/// Canvas numbers a name that was used before, which would break an `import`. A student's own
/// `part-1.py` looks the same, so a number is taken off only where no two files would then clash.
fn complete(mut claims: Vec<Claim>, _: &Download) -> Result<Vec<Claim>> {
    let mut names: HashMap<(String, String), Vec<String>> = HashMap::new();
    let plain = |claim: &Claim| Some((claim.key.clone(), without_copy_number(claim.path.first()?)));
    for claim in claims.iter() {
        names
            .entry(plain(claim).unwrap_or_default())
            .or_default()
            .extend(claim.path.first().cloned());
    }
    names.retain(|_, names| names.iter().all(|name| *name == names[0]));
    for claim in &mut claims {
        if let Some(own) = plain(claim).filter(|own| names.contains_key(own)) {
            claim.path[0] = own.1;
        }
    }
    Ok(claims)
}
