//! Where an invite or a link leads.

use std::str::FromStr;

use counterstack_shared::net::{Invite, InviteError, MoveCode, ReplayLink};

use crate::play::broadcast::ScreenLink;

/// What the player has come to a server's lobby for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Errand {
    Seek,
    Watch(ReplayLink),
    Publish(Vec<u8>),
    /// The identity of another device.
    Collect(MoveCode),
    /// Going by the name that has just come with one.
    TakeName,
}

impl Errand {
    /// The one that a link has after its `#`.
    pub(crate) fn in_link(link: &str) -> Option<Self> {
        let watch = ReplayLink::read(link).map(|(_, replay)| Self::Watch(replay));
        watch.or_else(|| MoveCode::in_link(link).map(Self::Collect))
    }
}

/// Whatever can be typed or pasted as a way to a server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Destination {
    pub(crate) invite: Invite,
    pub(crate) errand: Option<Errand>,
}

impl FromStr for Destination {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let text = &ScreenLink::split(text).0;
        let errand = Errand::in_link(text);
        let server = text.split('#').next().filter(|_| errand.is_some());
        Ok(Self {
            invite: server.unwrap_or(text).parse()?,
            errand,
        })
    }
}
