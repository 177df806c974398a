//! Thinking in a browser, where there are no threads: jobs go to the page's workers as bytes.

use std::sync::OnceLock;

use counterstack_shared::{Cause, cause};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::mind::{Answer, Mind, Question};

static WORKERS: OnceLock<&dyn Workers> = OnceLock::new();

/// The page's workers, each of which passes a job to `worker::work` in its own copy of the program.
pub trait Workers: Sync {
    /// Jobs are about to come.
    fn prepare(&self);
    /// Hands over a job, and returns its number. An urgent one goes before the others.
    fn submit(&self, job: &[u8], urgent: bool) -> u32;
    /// A job's result, once.
    fn collect(&self, job: u32) -> Option<Vec<u8>>;
    /// Nobody will collect this one.
    fn cancel(&self, job: u32);
}

/// Call this before any CPU plays or any review starts.
pub fn use_workers(workers: &'static dyn Workers) {
    _ = WORKERS.set(workers);
}

/// What a worker is to do. A job's bytes are this, and then what it is done to.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Task {
    Think,
    Judge,
    Confirm,
    Weigh,
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).expect("it is plain data")
}

/// The value that `bytes` start with, and the bytes after it.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> (T, &[u8]) {
    let decoded = bincode::serde::decode_from_slice(bytes, bincode::config::standard());
    let (value, length) = decoded.expect("this same program wrote it");
    (value, &bytes[length..])
}

/// A job that is out. Dropping it calls the job off.
#[derive(Debug)]
pub(crate) struct Ticket(u32);

fn workers() -> &'static dyn Workers {
    *WORKERS.get().expect("use_workers comes first")
}

impl Ticket {
    pub(crate) fn submit(task: Task, input: &impl Serialize) -> Self {
        let urgent = task == Task::Think;
        Self(workers().submit(&encode(&(task, input)), urgent))
    }

    pub(crate) fn result<T: DeserializeOwned>(&self) -> Option<T> {
        workers().collect(self.0).map(|bytes| decode(&bytes).0)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        workers().cancel(self.0);
    }
}

/// A [`Mind`] that never holds up its caller.
#[derive(Debug)]
pub struct Threaded(Option<Ticket>);

impl Threaded {
    /// A mind with nothing to think about yet.
    pub fn spawn() -> Self {
        workers().prepare();
        Self(None)
    }

    pub(crate) fn asking(command: CommandLine) -> Self {
        match command {}
    }
}

impl Mind for Threaded {
    fn ask(&mut self, question: Question) {
        // The earlier job is called off first, so that its worker is free for this one.
        self.0 = None;
        self.0 = Some(Ticket::submit(Task::Think, &question));
    }

    fn answer(&mut self) -> Option<Answer> {
        let answer = self.0.as_ref()?.result()?;
        self.0 = None;
        Some(answer)
    }
}

/// A page cannot start a program.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CommandLine {}

impl CommandLine {
    pub(crate) fn name(&self) -> &str {
        match *self {}
    }
}

impl std::str::FromStr for CommandLine {
    type Err = Cause;

    fn from_str(_: &str) -> Result<Self, Cause> {
        Err(cause!("other programs can play only in the desktop game"))
    }
}
