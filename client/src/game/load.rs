//! Starts a student's AI, for `ttt play FILE` and `ttt bot`.

use anyhow::{Context, Result, bail};
use tokio_util::sync::CancellationToken;
use ttt_grader::ai::{Program, ProgramOptions};
use ttt_grader::assignment::{Assignment, Feedback};
use ttt_grader::run::Purpose;
use ttt_grader::worker::SingleCheck;

pub(crate) struct ProgramToLoad {
    pub options: ProgramOptions,
    /// With this, the AI is found as that assignment's check finds it, and plays from a recording.
    pub assignment: Option<Assignment>,
}

impl ProgramToLoad {
    pub(crate) async fn load(&self, purpose: Purpose, ascii: bool) -> Result<Program> {
        let Some(assignment) = &self.assignment else {
            return Program::start(&self.options, purpose).await;
        };
        let ProgramOptions { timeout, adapter, file, .. } = &self.options;
        let check = SingleCheck {
            assignment,
            file: file
                .as_ref()
                .context("--assignment needs a source file; give its name, with no --")?,
            others: &[],
            adapter: adapter.as_deref(),
            timeout: *timeout,
            budget: None,
            ascii,
            no_sandbox: false,
        };
        let never = CancellationToken::new();
        let scorecard = check.run(&never).await?;
        let Some(ai) = scorecard.ai.clone() else {
            bail!("this file has no AI that can play yet.\n{}", Feedback::of(&scorecard).next);
        };
        Ok(Program::of_recording(check.record(ai, &never).await?))
    }
}
