//! The `counterstack-server` command.

mod operate;
mod options;
mod outside;

use std::io::Write;
use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use axum::http::header::CONTENT_TYPE;
use clap::Parser;
use counterstack_server::{Limits, Metrics, PortMapper, Server, health_routes};
use counterstack_shared::files::Home;
use options::{Flags, LogFormat, Options};
use tracing::Level;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let mut flags = Flags::parse();
    if let Some(command) = flags.command.take() {
        let said = runtime.block_on(operate::run(command, &flags.ladder()?))?;
        return Ok(writeln!(std::io::stdout(), "{said}")?);
    }
    let Options {
        config,
        open_port,
        metrics,
        log_format,
        verbose,
    } = flags.resolve()?;
    let logs = tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false);
    let logs = logs.with_max_level(if verbose { Level::DEBUG } else { Level::INFO });
    // Reporting that a log on a full disk cannot be written would panic.
    let logs = logs.log_internal_errors(false);
    match log_format {
        LogFormat::Text => logs.init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    let server = Server::start(&config, &Home::locate())?;
    // Dropping it gives the ports back.
    let mapper = open_port.then(PortMapper::default);
    runtime.block_on(async {
        let mut signals = Signals::new()?;
        if let Some(address) = metrics {
            serve_metrics(address, server.metrics().clone()).await?;
        }
        let mut invite = server.invite();
        invite.room = Some(counterstack_shared::net::RoomName::new("ROOM"));
        let Limits { connections, rooms, spectators, .. } = config.limits;
        tracing::info!(address = %server.address(), connections, rooms, spectators, "listening");
        let link = server.page().map(|page| format!("\nIn a browser: {}", invite.link(page)));
        // Nobody need be reading.
        _ = writeln!(
            std::io::stdout(),
            "Listening on UDP {}\nPlayers who give the same ROOM meet: counterstack join {invite}\nQuick match is in the lobby: counterstack join {}{}",
            server.address(),
            server.invite(),
            link.unwrap_or_default()
        );
        if let Some(event) = &config.event {
            invite.room = Some(event.room.clone());
            let link = server.page().map(|page| format!("\nThe event in a browser: {}", invite.link(page)));
            _ = writeln!(std::io::stdout(), "To enter the event: counterstack join {invite}{}", link.unwrap_or_default());
        }

        let asked = tokio::select! {
            () = signals.next() => true,
            () = server.stopped() => false,
            never = outside::open_port(mapper.as_ref(), &server) => match never {},
        };
        ensure!(asked, "the server stopped unexpectedly");
        tracing::info!("letting running rounds finish; signal again to stop at once");
        server.finish_rounds();
        tokio::select! {
            () = signals.next() => {}
            () = server.stopped() => {}
        }
        Ok(())
    })?;
    server.stop()?;
    tracing::info!("stopped");
    Ok(())
}

async fn serve_metrics(address: SocketAddr, metrics: Metrics) -> anyhow::Result<()> {
    const FORMAT: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let listener = tokio::net::TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot serve metrics on {address}"))?;
    tracing::info!(address = %listener.local_addr()?, "serving metrics");
    let health = health_routes(&metrics);
    let page = axum::routing::get(async move || ([(CONTENT_TYPE, FORMAT)], metrics.to_text()));
    tokio::spawn(axum::serve(listener, health.route("/metrics", page)).into_future());
    Ok(())
}

/// Ctrl+C, and on Unix the SIGTERM with which a service manager stops a program.
struct Signals {
    #[cfg(unix)]
    streams: [tokio::signal::unix::Signal; 2],
}

impl Signals {
    #[cfg(unix)]
    fn new() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self {
            streams: [
                signal(SignalKind::interrupt())?,
                signal(SignalKind::terminate())?,
            ],
        })
    }

    #[cfg(unix)]
    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.streams;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }

    #[cfg(not(unix))]
    fn new() -> std::io::Result<Self> {
        Ok(Self {})
    }

    #[cfg(not(unix))]
    async fn next(&mut self) {
        _ = tokio::signal::ctrl_c().await;
    }
}
