//! Reaching a server through a real NAT, by mDNS and through a real Caddy.
//!
//! Each test makes network namespaces that have no link to the machine's own network, so it needs
//! root. It runs the server and the bot that are beside the game, so build those first.

#![cfg(target_os = "linux")]

mod browser;
mod https;
mod nearby;
mod network;
mod programs;
#[path = "../rig/mod.rs"]
#[allow(dead_code, reason = "the window's own tests use the rest")]
mod rig;
mod router;
