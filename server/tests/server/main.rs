//! The real server on loopback. It is one program, because each would have to link the whole crate.

#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod event;
mod hosted;
#[cfg(feature = "cli")]
mod ladder;
#[cfg(feature = "cli")]
mod node;
#[cfg(all(feature = "cli", unix))]
mod postgres;
mod quic;
#[cfg(feature = "cli")]
mod stored;
mod support;
mod web;
