//! Shows that long work goes on.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// It is drawn only on a terminal. Its clock runs, so that a slow step does not look like a hang.
/// With no steps it is only that clock.
pub(crate) fn progress_bar(steps: usize, doing: &'static str) -> Result<ProgressBar> {
    let template =
        if steps == 0 { "{msg} {elapsed}" } else { "{msg} [{wide_bar}] {pos}/{len} {elapsed}" };
    let style = ProgressStyle::with_template(template)?.progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(doing);
    bar.enable_steady_tick(Duration::from_millis(250));
    Ok(bar.with_finish(ProgressFinish::AndClear))
}
