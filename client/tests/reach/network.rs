//! Machines, cables and a home router. A namespace has no name, so it ends with the last thing in it.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::process::Command;

use nix::sched::{CloneFlags, setns, unshare};
use tempfile::TempDir;

use crate::rig::{Process, eventually, read};

/// miniupnpd takes the ranges for documentation to be private, so these are beside one.
pub(crate) const ROUTER: &str = "192.0.1.1";
pub(crate) const FRIEND: &str = "192.0.1.2";
pub(crate) const DESK: &str = "192.168.1.20";

pub(crate) struct Machine(File);

impl Machine {
    pub(crate) fn new() -> Self {
        let make = || {
            unshare(CloneFlags::CLONE_NEWNET).expect("making a network namespace needs root");
            File::open("/proc/thread-self/ns/net").unwrap()
        };
        let machine = Self(std::thread::spawn(make).join().unwrap());
        machine.sh("ip link set lo up");
        machine
    }

    /// The sockets, threads and programs that `work` starts are on this machine, and stay there.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        std::thread::scope(|scope| {
            let there = scope.spawn(|| {
                setns(&self.0, CloneFlags::CLONE_NEWNET).unwrap();
                work()
            });
            there.join().unwrap()
        })
    }

    /// With none of the environment, such as a proxy's address.
    pub(crate) fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let path = std::env::var("PATH").unwrap_or_default();
        command.env_clear().env("PATH", path + ":/usr/sbin");
        command
    }

    pub(crate) fn try_sh(&self, script: &str) -> Result<String, String> {
        let output = self.run(|| Self::command("sh").args(["-ec", script]).output().unwrap());
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        match output.status.success() {
            true => Ok(text(&output.stdout)),
            false => Err(text(&output.stderr)),
        }
    }

    #[track_caller]
    pub(crate) fn sh(&self, script: &str) -> String {
        self.try_sh(script)
            .unwrap_or_else(|error| panic!("{script}: {error}"))
    }

    pub(crate) fn fetch(&self, url: &str) -> Result<String, String> {
        self.try_sh(&format!("curl -fsS --max-time 20 {url}"))
    }

    pub(crate) fn spawn(&self, command: &mut Command) -> Process {
        Process(self.run(|| command.spawn().expect("the program is installed")))
    }

    /// Makes `port` here, with a cable to a new machine that has `address`.
    pub(crate) fn plug_in(&self, port: &str, address: &str) -> Self {
        let other = Self::new();
        let there = format!("/proc/{}/fd/{}", std::process::id(), other.0.as_raw_fd());
        self.sh(&format!(
            "ip link add {port} up type veth peer name eth0 netns {there}"
        ));
        other.sh(&format!(
            "ip address add {address}/24 dev eth0; ip link set eth0 up"
        ));
        other
    }
}

/// A NAT that lets nothing in, and turns nothing round, but what miniupnpd adds to its chains.
const NAT: &str = "table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain input { type filter hook input priority 0; }
    chain forward {
        type filter hook forward priority 0; policy drop;
        iifname lan accept; ct state established,related accept; jump miniupnpd
    }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting {
        type nat hook postrouting priority 100;
        jump postrouting_miniupnpd; oifname wan masquerade
    }
}";

/// Two machines behind a router, and a friend's outside it.
pub(crate) struct House {
    pub(crate) router: Machine,
    pub(crate) desk: Machine,
    pub(crate) sofa: Machine,
    pub(crate) friend: Machine,
    folder: TempDir,
}

impl House {
    pub(crate) fn new() -> Self {
        let router = Machine::new();
        let friend = router.plug_in("wan", FRIEND);
        let desk = router.plug_in("desk", DESK);
        let sofa = router.plug_in("sofa", "192.168.1.21");
        router.sh(&format!(
            "ip link add lan up type bridge mcast_snooping 0
            ip link set desk master lan; ip link set sofa master lan
            ip address add 192.168.1.1/24 dev lan; ip address add {ROUTER}/24 dev wan
            echo 1 > /proc/sys/net/ipv4/ip_forward
            echo '{NAT}' | nft -f -"
        ));
        for machine in [&desk, &sofa] {
            machine.sh("ip route add default via 192.168.1.1");
        }
        Self {
            router,
            desk,
            sofa,
            friend,
            folder: tempfile::tempdir().unwrap(),
        }
    }

    /// The router drops what matches `filter`, in nft's words.
    pub(crate) fn ignore(&self, filter: &str) {
        self.router
            .sh(&format!("nft 'add rule inet filter input {filter} drop'"));
    }

    /// `settings` are lines of its configuration file.
    pub(crate) fn miniupnpd(&self, settings: &str) -> Process {
        let file = |name| self.folder.path().join(name);
        let usual = "ext_ifname=wan\nlistening_ip=lan\nipv6_disable=yes\nsecure_mode=yes\n\
                     min_lifetime=1\nuuid=00000000-0000-4000-8000-000000000001";
        std::fs::write(file("conf"), format!("{usual}\n{settings}\n")).unwrap();
        let mut command = Machine::command("miniupnpd");
        command.arg("-d").arg("-f").arg(file("conf"));
        command.arg("-P").arg(file("pid"));
        command.stderr(File::create(file("log")).unwrap());
        let daemon = self.router.spawn(&mut command);
        let port = match settings.contains("enable_natpmp=yes") {
            true => ":5351",
            false => ":1900",
        };
        eventually("miniupnpd", || {
            self.router.sh("ss -Huln").contains(port).then_some(())
        });
        daemon
    }

    /// The router's rules that pass a port on to `machine`.
    pub(crate) fn mappings_to(&self, machine: &str) -> usize {
        let rules = "nft list chain inet filter prerouting_miniupnpd";
        self.router.sh(rules).matches(machine).count()
    }
}

impl Drop for House {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", read(&self.folder.path().join("log")));
        }
    }
}
