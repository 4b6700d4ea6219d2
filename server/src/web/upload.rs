//! One upload from a page, on a WebSocket of its own: the file comes in pieces, and the report goes back.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use axum::extract::ws::{Message, WebSocket};
use serde::Deserialize;
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, timeout};
use ttt_grader::assignment::{Feedback, FoundAi};
use ttt_hub::{Event, KeyHash};
use ttt_protocol::{Key, Name};

use super::socket;
use super::to_page::ToPage;
use crate::driver::Driver;
use crate::net::admission::Peer;
use crate::uploads::{Job, Ticket, Upload, Uploads};

/// A file comes in pieces no larger than this, so a waiting student costs little memory.
pub(super) const MAX_PIECE_BYTES: usize = 16 << 10;
const TIME_TO_ARRIVE: Duration = Duration::from_secs(120);
const TIME_TO_SEND: Duration = Duration::from_secs(5);
const REPLACED: &str = "a newer file of yours has taken its place";

/// The first message.
#[derive(Deserialize)]
struct Offer {
    /// Only the key of a student who is connected, and so has given the password, will do.
    key: Key,
    name: String,
    bytes: u64,
}

struct Visit<'a> {
    socket: WebSocket,
    uploads: &'a Uploads,
    driver: &'a Driver,
}

pub(super) async fn serve(socket: WebSocket, uploads: &Uploads, driver: &Driver, peer: &Peer) {
    let mut visit = Visit { socket, uploads, driver };
    if let Err(why) = visit.run(peer).await {
        visit.send(ToPage::Goodbye { redial: false, text: format!("{why:#}"), field: None }).await;
    }
    let _ = timeout(TIME_TO_SEND, socket::close(&mut visit.socket)).await;
}

impl Visit<'_> {
    async fn run(&mut self, peer: &Peer) -> Result<()> {
        let Ok(Ok(Offer { key, name, bytes })) =
            peer.in_time(socket::receive_first(&mut self.socket)).await
        else {
            bail!("the file did not come; send it again");
        };
        let student = self.driver.read_hub(move |hub| hub.working_student(KeyHash::of(key))).await;
        let student =
            student.flatten().context("you are not connected; wait a moment, and send it again")?;
        let name = Upload::plain_name(&name);
        if let Some(why) = self.uploads.assignment.why_unfit(&name, bytes) {
            bail!(why);
        }
        let ticket = self.uploads.queue.take_ticket(&student);
        let ticket = ticket.context("too many files are waiting; send yours again in a minute")?;
        let upload = Upload::new(self.uploads, &name)
            .await
            .context("the server cannot keep the file; tell the instructor")?;
        self.send(ToPage::Ready).await;
        let arrival = timeout(TIME_TO_ARRIVE, self.receive(&upload, bytes));
        let arrival = ticket.stop.run_until_cancelled(arrival).await.context(REPLACED)?;
        arrival.ok().context("the file took too long to arrive; send it again")??;

        // From here on the work is done even if the page has gone, so that the student may leave.
        let (feedback, ai) = self.check(&upload, &ticket).await?;
        let event = Event::Checked(student.clone(), Box::new(feedback.findings.clone()));
        self.driver.send_event(Instant::now(), event).await;
        ticket.ask_for(Job::Record);
        self.send(ToPage::Checked(Box::new(feedback.clone()))).await;
        if let Some(ai) = ai {
            self.send(ToPage::Ai { text: "Recording your AI…".into() }).await;
            let outcome = self.record(&upload, &ticket, student, ai).await;
            let text = outcome.err().map(|error| feedback.why_no_ai(&error)).unwrap_or_default();
            self.send(ToPage::Ai { text }).await;
        }
        Ok(())
    }

    async fn receive(&mut self, upload: &Upload, bytes: u64) -> Result<()> {
        let mut file = tokio::fs::File::create_new(upload.path()).await?;
        let mut received = 0;
        while received < bytes {
            let piece = match self.socket.recv().await {
                Some(Ok(Message::Binary(piece))) => piece,
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                _ => bail!("only part of the file came; send it again"),
            };
            received += piece.len() as u64;
            ensure!(received <= bytes, "the file is longer than was said; send it again");
            file.write_all(&piece).await?;
        }
        Ok(file.flush().await?)
    }

    async fn check(
        &mut self,
        upload: &Upload,
        ticket: &Ticket<'_>,
    ) -> Result<(Feedback, Option<FoundAi>)> {
        let assignment = &self.uploads.assignment;
        if upload.is_starter().await {
            let next = "This is the starter as you got it. Change it, and check it again.";
            return Ok((Feedback::of_starter(assignment, next), None));
        }
        ticket.ask_for(Job::Check);
        self.wait_for_turn(ticket, Job::Check).await?;
        let marks = upload.mark(ticket.stop.clone()).await;
        ensure!(!ticket.stop.is_cancelled(), REPLACED);
        Ok(match marks {
            Ok(scorecard) => (Feedback::of(&scorecard), scorecard.ai),
            Err(error) => (Feedback::of_failure(assignment, &error), None),
        })
    }

    async fn record(
        &mut self,
        upload: &Upload,
        ticket: &Ticket<'_>,
        student: Name,
        ai: FoundAi,
    ) -> Result<()> {
        self.wait_for_turn(ticket, Job::Record).await?;
        let recording = upload.record(ai, ticket.stop.clone()).await;
        ensure!(!ticket.stop.is_cancelled(), REPLACED);
        self.driver
            .send_event(Instant::now(), Event::Recorded(student, Box::new(recording?)))
            .await;
        Ok(())
    }

    async fn wait_for_turn(&mut self, ticket: &Ticket<'_>, job: Job) -> Result<()> {
        let mut place = None;
        loop {
            place = ticket.stop.run_until_cancelled(ticket.wait(place)).await.context(REPLACED)?;
            // While an AI waits, the page goes on showing the report.
            if job == Job::Check {
                self.send(ToPage::Queued { place }).await;
            }
            if place.is_none() {
                return Ok(());
            }
        }
    }

    /// A page that has gone, or does not read, only misses the message.
    async fn send(&mut self, message: ToPage) {
        let _ = timeout(TIME_TO_SEND, self.socket.send(Message::text(message.to_json()))).await;
    }
}
