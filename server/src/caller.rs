//! Who is at the other end of a connection.

use counterstack_shared::Name;
use counterstack_shared::net::PlayerId;

/// A client that has proved its key.
#[derive(Clone, Debug)]
pub(crate) struct Caller {
    pub(crate) id: PlayerId,
    /// What replays that release 0.1 kept for them are filed under, if the server keeps any.
    pub(crate) earlier: Option<PlayerId>,
    /// Their run of the program.
    pub(crate) instance: u64,
    /// What they call themselves.
    pub(crate) name: Name,
    /// The same, unless it or its like belongs to another key.
    pub(crate) shown: Name,
    pub(crate) cpu: bool,
    /// On the server's ladder, if they have played there.
    pub(crate) rating: Option<i32>,
    pub(crate) blocked: Vec<PlayerId>,
}
