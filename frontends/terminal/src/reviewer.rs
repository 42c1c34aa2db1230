//! The desktop engine on a thread of its own, for the positions of a review.

use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result};
use ferric_game::console::{Answer, Console, Desktop, Question};

type Link = (Sender<Question>, Receiver<Option<Answer>>);

#[derive(Default)]
pub(crate) struct Reviewer {
    /// Made for the first review.
    link: Option<Link>,
    asked: Option<Question>,
}

fn start() -> Link {
    let ((orders, inbox), (outbox, answers)) = (mpsc::channel::<Question>(), mpsc::channel());
    std::thread::spawn(move || {
        let mut engine = Desktop::default();
        for question in inbox {
            outbox
                .send(engine.think(&question, |nodes| nodes >= Desktop::REVIEW_NODES, |_, _| {}))
                .ok();
        }
    });
    (orders, answers)
}

impl Reviewer {
    /// Takes any answer, and asks the next question. Says whether a search is under way.
    pub fn serve(&mut self, console: &mut Console) -> Result<bool> {
        if let Some(answer) = self.link.as_ref().and_then(|(_, answers)| answers.try_recv().ok())
            && self.asked.take() == console.review_question()
        {
            console.review_answer(&answer.context("the engine found no move")?);
        }
        if self.asked.is_none()
            && let Some(question) = console.review_question()
        {
            self.link.get_or_insert_with(start).0.send(question.clone())?;
            self.asked = Some(question);
        }
        Ok(self.asked.is_some())
    }
}
