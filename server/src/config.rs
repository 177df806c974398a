//! What the owner of a server decides before it starts.

use std::net::{Ipv6Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use counterstack_shared::files::Home;
use counterstack_shared::net::{Address, DEFAULT_PORT, PlayerKey, RoomSettings};
use counterstack_shared::rules::{Preset, Rules};
use counterstack_shared::{Cause, text};
use serde::Deserialize;

use crate::database::{Database, OWN_FILE};
use crate::event_file::EventFile;
use crate::limits::Limits;
use crate::page::Page;
use crate::proxies::AddressRange;

/// How a server is set up. The default needs nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The UDP address to listen on. `[::]` means every IPv6 and IPv4 address.
    pub listen: SocketAddr,
    /// A certificate from an authority, instead of the server's own.
    pub certificate: Option<Certificate>,
    /// What clients may use.
    pub limits: Limits,
    /// A page to serve, whose players join the same rooms.
    pub web: Option<Web>,
    /// The player whose game this server runs in. Nobody else can then open a room, and
    /// `Server::presence` shows who is on it.
    pub owner: Option<PlayerKey>,
    /// Without one it has rooms, and remembers nothing.
    pub ladder: Option<Ladder>,
    /// An event to hold from the start.
    pub event: Option<EventFile>,
    /// How many threads carry players' packets and play their rounds.
    pub threads: NonZeroUsize,
    /// Whether its listed rooms are announced on the local network by mDNS. On loopback they never are.
    pub announce: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: SocketAddr::new(Ipv6Addr::UNSPECIFIED.into(), DEFAULT_PORT),
            certificate: None,
            limits: Limits::default(),
            web: None,
            owner: None,
            ladder: None,
            event: None,
            threads: NonZeroUsize::MIN,
            announce: false,
        }
    }
}

/// A server's ladder, and where it and any kept replays are stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ladder {
    /// The default is `server.db` in the server's home.
    pub database: Option<Database>,
    /// Where players reach this one of several servers. The default is the address in its invite.
    pub address: Option<Address>,
    /// Those of every rated set.
    pub rules: Rules,
    /// The wins that take a set between people. Between programs it is one.
    pub first_to: u8,
    /// With 0, a season lasts until the operator ends it.
    pub season_days: u16,
}

impl Default for Ladder {
    fn default() -> Self {
        Self {
            database: None,
            address: None,
            rules: Preset::default().rules(),
            first_to: 2,
            season_days: 90,
        }
    }
}

impl Ladder {
    pub(crate) fn database(&self, home: &Home) -> Database {
        self.database
            .clone()
            .unwrap_or_else(|| Database::Sqlite(home.path(OWN_FILE)))
    }

    pub(crate) fn check(&self) -> Result<(), Cause> {
        let key = Cause::Value("ladder.first_to".to_owned());
        text::check_range(key, self.first_to, 1..=RoomSettings::MAX_FIRST_TO)
    }
}

/// How a server takes browsers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Web {
    /// The TCP address to listen on, for the page and for WebSocket.
    pub listen: SocketAddr,
    /// What to serve.
    pub page: Page,
    /// The page's public address, if a proxy stands before the server.
    pub url: Option<String>,
    /// The proxies that are believed about whose request they pass on.
    pub trusted_proxies: Vec<AddressRange>,
}

impl Web {
    /// Serves `page`, and WebSocket, on the TCP address `listen`, with no proxy.
    pub fn new(listen: SocketAddr, page: Page) -> Self {
        Self {
            listen,
            page,
            url: None,
            trusted_proxies: Vec::new(),
        }
    }
}

/// The PEM files of a certificate.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    /// The certificate, followed by those of its issuers.
    pub chain: PathBuf,
    /// Its private key.
    pub key: PathBuf,
}

impl Certificate {
    /// Neither file is read until a server starts.
    pub fn new(chain: PathBuf, key: PathBuf) -> Self {
        Self { chain, key }
    }
}
