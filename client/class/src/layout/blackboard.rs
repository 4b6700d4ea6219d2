//! Blackboard: `Title_login_attempt_2026-12-01-14-05-59_NAME`, beside a receipt for each attempt.

use anyhow::Result;

use super::reading::{Claim, Layout};
use super::system::{Download, System, is_number};

pub(super) const SYSTEM: System = System { layout: Layout::Blackboard, read_name, complete };

const TIME: &str = "2026-12-01-14-05-59";

/// For now the student is the title and the login together, since both may hold underscores.
fn read_name(name: &str) -> Option<Claim> {
    name.match_indices('_').find_map(|(at, _)| {
        let (time, rest) = name[at + 1..].split_at_checked(TIME.len())?;
        let is_time = time.split('-').count() == 6 && time.split('-').all(is_number);
        let file = rest.strip_prefix('_').or((rest == ".txt").then_some(""))?;
        // The word `attempt` is in the instructor's language.
        let (who, _attempt) =
            name[..at].rsplit_once('_').filter(|(who, _)| is_time && who.contains('_'))?;
        Some(Claim { attempt: time.replace('-', "").parse().ok(), ..Claim::new(who, "", file) })
    })
}

fn complete(mut claims: Vec<Claim>, download: &Download) -> Result<Vec<Claim>> {
    let has_title = |title: &str| claims.iter().all(|claim| claim.student.starts_with(title));
    // A receipt begins with `Name: First Last (login)`.
    let title_by_receipt = |receipt: &Claim| {
        let text = (download.read_text)(receipt.entry).ok()?;
        let (_, login) = text.lines().next()?.trim().strip_suffix(')')?.rsplit_once('(')?;
        Some(receipt.student.strip_suffix(login).filter(|title| title.ends_with('_'))?.to_owned())
    };
    let first = claims.first().map_or("", |claim| &claim.student);
    let shared_starts = first.rmatch_indices('_').map(|(at, _)| first[..=at].to_owned());
    let mut receipts = claims.iter().filter(|claim| claim.path.is_empty());
    let mut titles = receipts.find_map(title_by_receipt).into_iter().chain(shared_starts);
    let title = titles.find(|title| has_title(title)).unwrap_or_default();
    for claim in &mut claims {
        claim.student.drain(..title.len());
        claim.id = claim.student.clone();
    }
    Ok(claims)
}
