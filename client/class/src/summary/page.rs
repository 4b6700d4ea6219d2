//! `summary.html`: what to teach next week. It is one file, with no script.

use ttt_protocol::Text;
use ttt_screen::counted;

use super::counts::{self, Spread};
use crate::sheet::Sheet;
use ttt_grader::assignment::NO_DIAGNOSIS;

const TEMPLATE: &str = include_str!("page.html");

pub(crate) fn page(sheet: &Sheet) -> String {
    let assignments = (0..sheet.len()).map(|row| sheet.cell(row, "assignment"));
    let assignment = assignments.max().unwrap_or_default();
    let name = assignment.rsplit_once(' ').map_or("The class", |(name, _)| name);
    let mut body = format!("<h1>{}: {}</h1>\n", escape(name), counted(sheet.len(), "student"));
    body += &match sheet.out_of() {
        Ok(Some(out_of)) => {
            chart(&format!("Scores, out of {out_of}"), &counts::scores(sheet, out_of))
        }
        _ => chart("Verdicts", &counts::verdicts(sheet)),
    };
    let (unexplained, diagnosed): (Vec<_>, Vec<_>) = counts::mistakes(sheet)
        .into_iter()
        .partition(|(mistake, _)| mistake.contains(NO_DIAGNOSIS));
    body += &mistakes("Mistakes, the most common first", &diagnosed, sheet);
    body += &mistakes("Failed checks whose cause ttt could not name", &unexplained, sheet);
    TEMPLATE.replace("<!-- body -->", &body)
}

pub(crate) fn escape(text: &str) -> String {
    Text::from(text).to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn chart(title: &str, bars: &Spread) -> String {
    let most = bars.iter().map(|(_, count)| *count).fold(1, usize::max);
    let mut html = format!("<h2>{title}</h2>\n<table>\n");
    for (label, count) in bars {
        let percent = 100.0 * *count as f64 / most as f64;
        html += &format!(
            "<tr><th>{label}</th><td>{count}</td><td><div style=\"width: {percent:.1}%\"></div></td></tr>\n"
        );
    }
    html + "</table>\n"
}

fn mistakes(title: &str, mistakes: &[(String, Vec<usize>)], sheet: &Sheet) -> String {
    if mistakes.is_empty() {
        return String::new();
    }
    let mut html = format!("<h2>{title}</h2>\n");
    for (mistake, rows) in mistakes {
        let heading = match mistake.split_once(": ") {
            Some((part, words)) => format!("<code>{}</code> {}", escape(part), escape(words)),
            None => escape(mistake),
        };
        let names: Vec<String> =
            rows.iter().map(|&row| escape(&sheet.cell(row, "student"))).collect();
        html += &format!(
            "<section><b>{}</b><h3>{heading}</h3><p>{}</p></section>\n",
            rows.len(),
            names.join(" · ")
        );
    }
    html
}
