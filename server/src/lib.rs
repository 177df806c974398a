//! Counterstack's server. It relays each player's actions to the room, replays them itself, and
//! announces only the results of its own replay.
//!
//! ```no_run
//! use counterstack_server::{Config, Server};
//! use counterstack_shared::files::Home;
//!
//! let server = Server::start(&Config::default(), &Home::locate())?;
//! println!("{}", server.invite());
//! # Ok::<(), counterstack_server::StartError>(())
//! ```

mod archive;
mod browser_certificates;
mod caller;
mod config;
mod context;
mod database;
mod endpoint;
mod event_file;
mod event_record;
mod events;
mod health;
mod hub;
mod identity;
mod ids;
mod jobs;
mod likeness;
mod limits;
mod matchmaking;
mod metrics;
mod page;
mod proxies;
mod rating;
mod reach;
mod room;
mod room_names;
mod server;
mod shelf;
#[cfg(test)]
mod simulation;
mod store;

pub use config::{Certificate, Config, Ladder, Web};
pub use database::Database;
pub use event_file::{EventFile, rules_named};
pub use health::health_routes;
pub use limits::Limits;
pub use metrics::Metrics;
pub use page::{Page, PageError};
pub use proxies::{AddressRange, AddressRangeError};
pub use reach::{PortMapper, Reachability, RoomFinder};
pub use server::{Server, StartError};
pub use shelf::open_event;
pub use store::{FastSet, Operator, Report, StoreError};
