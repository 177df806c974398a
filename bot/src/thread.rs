//! Thinking on a thread of its own.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::{Answer, Mind, Question};

/// A [`Mind`] that never holds up its caller. Its thread ends when it is dropped.
#[derive(Debug)]
pub struct Threaded {
    questions: Sender<Question>,
    answers: Receiver<Answer>,
}

impl Threaded {
    /// Starts the thread.
    pub fn spawn() -> Self {
        let (questions, inbox) = channel::<Question>();
        let (outbox, answers) = channel();
        std::thread::spawn(move || {
            while let Ok(oldest) = inbox.recv() {
                _ = outbox.send(inbox.try_iter().last().unwrap_or(oldest).think());
            }
        });
        Self { questions, answers }
    }
}

impl Mind for Threaded {
    fn ask(&mut self, question: Question) {
        self.questions.send(question).expect("the thread runs for as long as questions can come");
    }

    fn answer(&mut self) -> Option<Answer> {
        self.answers.try_recv().ok()
    }
}
