//! The server's flags and its configuration file. A flag overrides the file.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Parser, ValueEnum};
use counterstack_server::{
    AddressRange, Certificate, Config, Database, EventFile, Ladder, Limits, Page, PageError, Web,
    rules_named,
};
use counterstack_shared::files::{self, Home};
use counterstack_shared::net::Address;
use serde::Deserialize;

use crate::operate::Command;

/// One task takes every packet off the socket, and could keep no more than these busy.
const MOST_THREADS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// Hosts Counterstack rooms and a ladder. It needs no configuration.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example: counterstack-server --listen 0.0.0.0:7450 --web 0.0.0.0:7450"
)]
pub(crate) struct Flags {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    /// postgres://USER:PASSWORD@HOST/NAME or sqlite:FILE [default: server.db in the server's folder].
    #[arg(
        long,
        value_name = "URL",
        global = true,
        env = "COUNTERSTACK_DATABASE",
        hide_env_values = true
    )]
    database: Option<String>,
    /// Where players reach this one of several servers on a database [default: as in its invite].
    #[arg(long, value_name = "HOST:PORT")]
    address: Option<Address>,
    /// Threads for players and their rounds [default: one for each core, up to 4].
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The UDP address for players [default: [::]:7450, which is all IPv6 and IPv4].
    #[arg(long, value_name = "ADDR:PORT")]
    listen: Option<SocketAddr>,
    /// Serve the game to browsers on this TCP address. With the port of --listen, a link works in
    /// the desktop game too.
    #[arg(long, value_name = "ADDR:PORT")]
    web: Option<SocketAddr>,
    /// The folder of the built page [default: web, beside this program or one folder up].
    #[arg(long, value_name = "DIR")]
    page: Option<PathBuf>,
    /// The page's public address, for links, if a proxy stands before it.
    #[arg(long, value_name = "URL")]
    web_url: Option<String>,
    /// Believe X-Forwarded-For from these proxies: addresses or ranges such as 10.0.0.0/8.
    #[arg(long, value_name = "ADDR,...", value_delimiter = ',')]
    trusted_proxies: Option<Vec<AddressRange>>,
    /// Ask the home router to pass the ports on, by PCP, NAT-PMP or UPnP, until the server stops.
    #[arg(long)]
    open_port: bool,
    /// Announce listed rooms to games on the local network, by mDNS.
    #[arg(long)]
    announce: bool,
    /// A TOML file of these options; docs/hosting/configuration.md has an example.
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    /// Hold the event that a TOML file describes; docs/hosting/events.md has an example.
    #[arg(long, value_name = "FILE")]
    event: Option<PathBuf>,
    /// Serve Prometheus metrics at http://ADDR:PORT/metrics, with /healthz and /readyz.
    #[arg(long, value_name = "ADDR:PORT")]
    metrics: Option<SocketAddr>,
    /// A PEM certificate chain from an authority, instead of the server's own.
    #[arg(long, value_name = "FILE", requires = "key")]
    certificate: Option<PathBuf>,
    /// That certificate's PEM private key.
    #[arg(long, value_name = "FILE", requires = "certificate")]
    key: Option<PathBuf>,
    /// How logs are written to standard error [default: text].
    #[arg(long)]
    log_format: Option<LogFormat>,
    /// Also log each connection and each refused request.
    #[arg(long)]
    verbose: bool,
    /// Connections in all [default: 2000].
    #[arg(long, value_name = "N")]
    max_connections: Option<usize>,
    /// Connections from one IPv4 address or IPv6 /64 [default: 64].
    #[arg(long, value_name = "N")]
    max_connections_per_address: Option<usize>,
    /// Rooms in all [default: 1000].
    #[arg(long, value_name = "N")]
    max_rooms: Option<usize>,
    /// Spectators in one room [default: 32].
    #[arg(long, value_name = "N")]
    max_spectators: Option<usize>,
    /// Minutes after which a client that does nothing is closed [default: 30].
    #[arg(long, value_name = "N")]
    idle_minutes: Option<u64>,
    /// Keep this many MiB of replays for those who played or watched, oldest out first [default: 0].
    #[arg(long, value_name = "MIB")]
    keep_replays: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    listen: Option<SocketAddr>,
    web: Option<SocketAddr>,
    page: Option<PathBuf>,
    event: Option<PathBuf>,
    web_url: Option<String>,
    trusted_proxies: Vec<AddressRange>,
    open_port: bool,
    announce: bool,
    metrics: Option<SocketAddr>,
    log_format: LogFormat,
    verbose: bool,
    certificate: Option<Certificate>,
    limits: Limits,
    database: Option<String>,
    address: Option<String>,
    threads: Option<NonZeroUsize>,
    ladder: LadderFile,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LadderFile {
    rules: Option<String>,
    first_to: Option<u8>,
    season_days: Option<u16>,
}

#[derive(Debug)]
pub(crate) struct Options {
    pub(crate) config: Config,
    pub(crate) open_port: bool,
    pub(crate) metrics: Option<SocketAddr>,
    pub(crate) log_format: LogFormat,
    pub(crate) verbose: bool,
}

impl Flags {
    fn file(&self) -> anyhow::Result<File> {
        Ok(self
            .config
            .as_deref()
            .map(files::read_toml)
            .transpose()?
            .unwrap_or_default())
    }

    /// A service's working directory is nowhere in particular, so the file's paths start from the file.
    fn folder(&self) -> PathBuf {
        self.config
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
            .to_owned()
    }

    pub(crate) fn ladder(&self) -> anyhow::Result<Ladder> {
        let (file, folder, usual) = (self.file()?, self.folder(), Ladder::default());
        let from_flag = self
            .database
            .as_ref()
            .map(|url| Database::from_url(url, Path::new("")));
        let from_file = file.database.map(|url| Database::from_url(&url, &folder));
        let address = file.address.map(|it| it.parse()).transpose()?;
        let rules = file.ladder.rules.map(|given| rules_named(&given, &folder));
        Ok(Ladder {
            database: from_flag.or(from_file).transpose()?,
            address: self.address.clone().or(address),
            rules: rules.transpose()?.unwrap_or(usual.rules),
            first_to: file.ladder.first_to.unwrap_or(usual.first_to),
            season_days: file.ladder.season_days.unwrap_or(usual.season_days),
        })
    }

    pub(crate) fn resolve(self) -> anyhow::Result<Options> {
        let (file, folder) = (self.file()?, self.folder());
        let from_file = file
            .certificate
            .map(|files| Certificate::new(folder.join(files.chain), folder.join(files.key)));

        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let mut config = Config {
            ladder: Some(self.ladder()?),
            threads: self
                .threads
                .or(file.threads)
                .unwrap_or(cores.min(MOST_THREADS)),
            ..Config::default()
        };
        config.listen = self.listen.or(file.listen).unwrap_or(config.listen);
        config.certificate = self
            .certificate
            .zip(self.key)
            .map(|(chain, key)| Certificate::new(chain, key))
            .or(from_file);
        let page = self.page.or(file.page.map(|page| folder.join(page)));
        let url = self.web_url.or(file.web_url);
        let proxies = self.trusted_proxies.unwrap_or(file.trusted_proxies);
        let event = self.event.or(file.event.map(|event| folder.join(event)));
        config.event = event.as_deref().map(EventFile::read).transpose()?;
        config.web = match self.web.or(file.web) {
            Some(listen) => Some(web(
                listen,
                read_page(page, event.is_some())?,
                url,
                proxies,
            )?),
            None if page.is_some() || url.is_some() => {
                anyhow::bail!("a page or its address needs --web ADDR:PORT to be served on")
            }
            None if !proxies.is_empty() => {
                anyhow::bail!("trusted proxies need --web ADDR:PORT to pass requests to")
            }
            None => None,
        };
        config.announce = self.announce || file.announce;
        config.limits = file.limits;
        let limits = &mut config.limits;
        // All of an event's entrants may be behind one router.
        let entrants = config.event.as_ref().and_then(|it| it.plan.entrants);
        if limits.connections_per_address == Limits::default().connections_per_address {
            limits.connections_per_address += entrants.map_or(0, usize::from);
        }
        limits.connections = self.max_connections.unwrap_or(limits.connections);
        limits.connections_per_address = self
            .max_connections_per_address
            .unwrap_or(limits.connections_per_address);
        limits.rooms = self.max_rooms.unwrap_or(limits.rooms);
        limits.spectators = self.max_spectators.unwrap_or(limits.spectators);
        limits.idle_minutes = self.idle_minutes.unwrap_or(limits.idle_minutes);
        limits.replays_mib = self.keep_replays.unwrap_or(limits.replays_mib);
        Ok(Options {
            config,
            open_port: self.open_port || file.open_port,
            metrics: self.metrics.or(file.metrics),
            log_format: self.log_format.unwrap_or(file.log_format),
            verbose: self.verbose || file.verbose,
        })
    }
}

/// An event's results are worth serving without a page.
fn read_page(folder: Option<PathBuf>, has_event: bool) -> Result<Page, PageError> {
    match folder.map_or_else(|| Page::locate(&Home::locate()), |it| Page::read(&it)) {
        Err(why @ PageError::NotBuilt) if has_event => {
            eprintln!("note: only the API is served, since {why}");
            Ok(Page::default())
        }
        page => page,
    }
}

fn web(
    listen: SocketAddr,
    page: Page,
    url: Option<String>,
    proxies: Vec<AddressRange>,
) -> anyhow::Result<Web> {
    let is_url = |url: &String| {
        ["http://", "https://"]
            .iter()
            .any(|scheme| url.starts_with(scheme))
            && url.len() <= 200
            && url.chars().all(|c| c.is_ascii_graphic() && c != '#')
    };
    ensure!(
        url.iter().all(is_url),
        "the page's address should look like https://play.example.org/"
    );
    let mut web = Web::new(listen, page);
    web.url = url;
    web.trusted_proxies = proxies;
    Ok(web)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::Flags;

    /// `path` is the names of the subcommands that lead to `command`.
    fn check_examples(command: &clap::Command, path: &[&str]) {
        let help = command.clone().render_long_help().to_string();
        let example = help.lines().find_map(|line| line.strip_prefix("Example: "));
        let example = example.unwrap_or_else(|| panic!("{path:?} has no example"));
        let words: Vec<&str> = example.split(' ').collect();
        assert!(
            words[0] == "counterstack-server" && words[1..].starts_with(path),
            "{example}"
        );
        if let Err(error) = Flags::command().try_get_matches_from(words) {
            panic!("{example}: {error}");
        }
        for subcommand in command.get_subcommands() {
            check_examples(subcommand, &[path, &[subcommand.get_name()]].concat());
        }
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        check_examples(&Flags::command(), &[]);
    }
}
