//! QUIC under a [`Session`](crate::net::Session): dialling, pinning and framing. Native only.

mod client;
mod dial;
mod framing;
mod trust;

use std::sync::Arc;
use std::time::Duration;

pub use client::{Client, Traffic};
pub use framing::{FrameError, read_frame, write_frame};
pub use trust::fingerprint_of;

/// The name of the protocol in the TLS handshake. Versions are negotiated after it.
pub const ALPN: &[u8] = b"counterstack";

/// The cryptography of both ends.
#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but is small and builds with a C compiler alone"
)]
pub fn crypto() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// Transport settings for a game's trickle of small messages; quinn's defaults suit bulk transfer.
/// The peer may open `streams` two-way streams, and have `window` bytes unread on each.
pub fn transport(streams: u8, window: u32) -> quinn::TransportConfig {
    let mut config = quinn::TransportConfig::default();
    config
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .stream_receive_window(window.into())
        .receive_window(window.into())
        .send_window(256 << 10)
        .datagram_receive_buffer_size(Some(32 << 10))
        // Stale actions are worthless, since the next packet repeats them.
        .datagram_send_buffer_size(8 << 10)
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .max_idle_timeout(Some(quinn::VarInt::from_u32(10_000).into()));
    config
}
