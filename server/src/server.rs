//! Starting a server on its own thread, and the handle on it.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::thread::JoinHandle;

use counterstack_shared::files::{self, FileError, Home};
use counterstack_shared::net::{Fingerprint, Invite, PageAt, Presence, Whereabouts};
use counterstack_shared::text::ShortText;
use counterstack_shared::{Cause, Explain, cause, errors};
use tokio::sync::{mpsc, watch};

use crate::browser_certificates::BrowserCertificates;
use crate::config::{Certificate, Config, Ladder, Web};
use crate::context::Output;
use crate::endpoint::{self, Control, Listeners, Site, StoreLine, WebServer};
use crate::hub::{Hub, Records};
use crate::identity::{Identity, OWN_CERTIFICATE};
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::proxies::Proxies;
use crate::reach::{Publicity, Reachability};
use crate::shelf::{Shelf, ShelfLine};
use crate::store::{StoreError, Worker};

/// Why a server did not start.
#[derive(Debug)]
pub enum StartError {
    /// Another program has the port.
    PortInUse(u16),
    /// Another program has the page's port.
    WebPortInUse(u16),
    /// The address cannot be listened on.
    Listen(SocketAddr, io::Error),
    /// The certificate or its key is unusable.
    Identity(FileError),
    /// A limit is outside its own limits. The cause names it.
    Limits(Cause),
    /// The database is unusable.
    Store(StoreError),
    /// Its events cannot be read, or the one that it was given cannot be held.
    Event(Cause),
}

impl Explain for StartError {
    fn explain(&self) -> Cause {
        match self {
            Self::PortInUse(port) => {
                cause!("UDP port {0} is in use; is another server running?", port)
            }
            Self::WebPortInUse(port) => cause!(
                "TCP port {0} is in use, so the page cannot be served there",
                port
            ),
            Self::Listen(address, error) => {
                cause!("cannot listen on {0}: {1}", address, because error)
            }
            Self::Identity(error) => error.explain(),
            Self::Limits(cause) | Self::Event(cause) => cause.clone(),
            Self::Store(error) => error.explain(),
        }
    }
}

errors!(StartError);

/// A server running on a thread of its own. Dropping it tells every client and stops it at once.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    page_at: Option<PageAt>,
    fingerprint: Fingerprint,
    metrics: Metrics,
    presence: watch::Receiver<Arc<Presence>>,
    reachability: Reachability,
    controls: mpsc::UnboundedSender<Control>,
    thread: Option<JoinHandle<Result<(), StoreError>>>,
}

impl Server {
    /// Starts a server. Its own certificate is kept in `home`, and made there on first use.
    ///
    /// # Errors
    /// See [`StartError`].
    pub fn start(config: &Config, home: &Home) -> Result<Self, StartError> {
        config.limits.check().map_err(StartError::Limits)?;
        config
            .ladder
            .iter()
            .try_for_each(Ladder::check)
            .map_err(StartError::Limits)?;
        let identity = match &config.certificate {
            Some(Certificate { chain, key }) => Identity::load(chain, key),
            None => Identity::own(&home.path(OWN_CERTIFICATE)),
        };
        let identity = identity.map_err(StartError::Identity)?;
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::AddrInUse => StartError::PortInUse(config.listen.port()),
            _ => StartError::Listen(config.listen, error),
        };
        let socket = endpoint::bind_udp(config.listen).map_err(failed)?;
        let address = socket.local_addr().map_err(failed)?;
        let fingerprint = identity.fingerprint;

        let listening = config.web.as_ref().map(listen_for_browsers).transpose()?;
        let (listener, page_at) = listening.unzip();
        let has_page = config
            .web
            .as_ref()
            .is_some_and(|it| it.page.file("/").is_some());
        let page_at = page_at.filter(|_| has_page);
        let reachability = Reachability::new(config, address, page_at.as_ref(), fingerprint);

        let metrics = Metrics::default();
        metrics.woke_at.set(files::unix_time());
        let mut hub = Hub::new(config.limits.clone(), fingerprint, files::entropy());
        hub.set_epoch(files::unix_time());
        hub.announce_page(page_at.clone());
        hub.set_owner(config.owner.as_ref().map(|key| key.id()));
        let shelf = Shelf::open(home, config.owner.is_some());
        let mut shelf = shelf.map_err(|error| StartError::Event(error.explain()))?;
        let events = shelf.catalogue.clone();
        hub.recall_events(events.records());
        if let Some(file) = &config.event
            && hub.hold_event(file).map_err(StartError::Event)?
        {
            tracing::warn!("this event is over; to hold another in its room, give it another name");
        }
        // So that the API has the event from its first request.
        while let Some(Output::Shelve(job)) = hub.poll_output() {
            shelf.take(job);
        }
        shelf
            .write()
            .map_err(|error| StartError::Event(error.explain()))?;
        let (shelf, shelver) = shelf.start();
        let (mut store, mut reader, mut writer) = (None, None, None);
        if let Some(ladder) = &config.ladder {
            let worker = Worker::start(ladder, &config.limits, home, metrics.clone())
                .map_err(StartError::Store)?;
            let whereabouts = worker.is_shared.then(|| {
                let own = || reachable(address, local_network_address).into();
                Whereabouts {
                    address: ladder
                        .address
                        .clone()
                        .unwrap_or_else(own)
                        .to_string()
                        .into(),
                    fingerprint,
                    page: page_at.clone(),
                }
            });
            hub.keep_records(Records::new(ladder.clone(), whereabouts));
            store = Some((worker.jobs, worker.replies));
            reader = Some(worker.reader);
            writer = Some(worker.thread);
        }

        let web = config
            .web
            .as_ref()
            .zip(listener)
            .map(|(settings, listener)| WebParts {
                listener,
                proxies: Proxies(settings.trusted_proxies.clone()),
                site: Site {
                    page: settings.page.clone(),
                    reachability: reachability.clone(),
                    fingerprint,
                    certificates: Arc::new(BrowserCertificates::default()),
                    metrics: metrics.clone(),
                    reader,
                    events,
                },
            });
        let (controls, control_inbox) = mpsc::unbounded_channel();
        let (publisher, presence) = watch::channel(Arc::default());
        let parts = Parts {
            socket,
            tls: identity.tls(web.as_ref().map(|web| web.site.certificates.clone())),
            web,
            hub,
            store,
            shelf,
            threads: config.threads,
            limits: config.limits.clone(),
            metrics: metrics.clone(),
            controls: control_inbox,
            presence: publisher,
            publicity: Publicity::new(config, reachability.clone()),
        };
        let (report, opened) = std::sync::mpsc::channel();
        let serve = move || {
            let served = parts.serve(|| _ = report.send(Ok(())));
            _ = report.send(served);
            // The hub went with the runtime, so this waits only for the last results to be stored.
            let shelved = shelver.join().unwrap_or(Ok(()));
            let stored = writer.and_then(|writer| writer.join().ok());
            stored
                .unwrap_or(Ok(()))
                .and(shelved.map_err(StoreError::from))
        };
        let thread = std::thread::Builder::new()
            .name("server".to_owned())
            .spawn(serve)
            .map_err(failed)?;
        opened
            .recv()
            .expect("the thread reports before it ends")
            .map_err(failed)?;
        Ok(Self {
            address,
            page_at,
            fingerprint,
            metrics,
            presence,
            reachability,
            controls,
            thread: Some(thread),
        })
    }

    /// The address that it listens on, with the real port if it was given 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where its page is, if it serves one. See [`Invite::link`].
    pub fn page(&self) -> Option<&PageAt> {
        self.page_at.as_ref()
    }

    /// An invite to its lobby for other machines. If it listens everywhere, this has the machine's
    /// address on the local network.
    pub fn invite(&self) -> Invite {
        self.invite_through(local_network_address)
    }

    /// An invite to its lobby for this machine.
    pub fn local_invite(&self) -> Invite {
        self.invite_through(|| None)
    }

    fn invite_through(&self, any_address: impl FnOnce() -> Option<IpAddr>) -> Invite {
        Invite {
            address: reachable(self.address, any_address).into(),
            room: None,
            fingerprint: Some(self.fingerprint),
        }
    }

    /// How many clients are connected.
    pub fn connections(&self) -> usize {
        self.metrics.connections.get().try_into().unwrap_or(0)
    }

    /// Who is on it, as of at most half a second ago. It is cheap enough to ask on every frame,
    /// and empty unless the server has an [owner](Config::owner).
    pub fn presence(&self) -> Arc<Presence> {
        self.presence.borrow().clone()
    }

    /// How it can be found from outside, and on the local network.
    pub fn reachability(&self) -> &Reachability {
        &self.reachability
    }

    /// Its counters.
    pub fn metrics(&self) -> &Metrics {
        &self.metrics
    }

    /// Lets running rounds and rated sets finish, starts no others, and then stops. It returns at once.
    pub fn finish_rounds(&self) {
        _ = self.controls.send(Control::FinishRounds);
    }

    /// Resolves when the server has stopped.
    pub async fn stopped(&self) {
        self.controls.closed().await;
    }

    /// Stops it as dropping it does, and says whether all that it keeps is on disk.
    ///
    /// # Errors
    /// If neither the database nor the disk would take a result.
    pub fn stop(mut self) -> Result<(), StoreError> {
        self.halt()
    }

    fn halt(&mut self) -> Result<(), StoreError> {
        _ = self.controls.send(Control::Stop);
        self.thread
            .take()
            .and_then(|thread| thread.join().ok())
            .unwrap_or(Ok(()))
    }
}

/// What the server's thread is given. All that needs its runtime is put together there.
struct Parts {
    socket: UdpSocket,
    tls: rustls::ServerConfig,
    web: Option<WebParts>,
    hub: Hub,
    store: Option<StoreLine>,
    shelf: ShelfLine,
    threads: NonZeroUsize,
    limits: Limits,
    metrics: Metrics,
    controls: mpsc::UnboundedReceiver<Control>,
    presence: watch::Sender<Arc<Presence>>,
    publicity: Publicity,
}

struct WebParts {
    listener: TcpListener,
    proxies: Proxies,
    site: Site,
}

impl Parts {
    /// Runs the server to its end. `listening` is called once clients can arrive.
    fn serve(self, listening: impl FnOnce()) -> io::Result<()> {
        let runtime = endpoint::runtime(self.threads)?;
        let _inside = runtime.enter();
        let listeners = Listeners {
            quic: endpoint::open(self.socket, self.tls)?,
            web: match self.web {
                Some(web) => Some(WebServer::new(web.listener, web.proxies, web.site)?),
                None => None,
            },
            publicity: self.publicity,
        };
        listening();
        let serving = endpoint::serve(
            listeners,
            (self.hub, self.store, self.shelf),
            self.limits,
            self.metrics,
            self.controls,
            self.presence,
        );
        Ok(runtime.block_on(runtime.spawn(serving))?)
    }
}

/// `address`, with one of the machine's own if it listens on all.
fn reachable(mut address: SocketAddr, any_address: impl FnOnce() -> Option<IpAddr>) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(any_address().unwrap_or(Ipv4Addr::LOCALHOST.into()));
    }
    address
}

/// The machine's address on the local network, if it has one.
fn local_network_address() -> Option<IpAddr> {
    let is_usable = |interface: &if_addrs::Interface| {
        interface.ip().is_ipv4()
            && interface.is_oper_up()
            && !interface.is_loopback()
            && !interface.is_link_local()
    };
    // Container bridges and tunnels seldom use the range that home routers do.
    let is_home_range =
        |ip: &IpAddr| matches!(ip, IpAddr::V4(v4) if v4.octets().starts_with(&[192, 168]));
    if_addrs::get_if_addrs()
        .unwrap_or_default()
        .into_iter()
        .filter(is_usable)
        .map(|interface| interface.ip())
        .min_by_key(|ip| !is_home_range(ip))
}

fn listen_for_browsers(web: &Web) -> Result<(TcpListener, PageAt), StartError> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::AddrInUse => StartError::WebPortInUse(web.listen.port()),
        _ => StartError::Listen(web.listen, error),
    };
    let listener = endpoint::bind_tcp(web.listen).map_err(failed)?;
    let port = PageAt::Port(listener.local_addr().map_err(failed)?.port());
    let at = match &web.url {
        Some(url) => PageAt::Url(ShortText::new(url)),
        None => port,
    };
    Ok((listener, at))
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.halt();
    }
}
