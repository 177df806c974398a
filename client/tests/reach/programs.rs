//! The project's own programs, on those machines.

use std::fs::File;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::Arc;

use counterstack_shared::files;
use tempfile::TempDir;

use crate::network::Machine;
use crate::rig::{Desk, Process, eventually, read};

pub(crate) const PAGE: &str = "<title>The page</title>";

/// With a folder of its own, in which there is a page.
pub(crate) struct Program {
    /// Its own drop would signal a process that has been waited for.
    pub(crate) process: ManuallyDrop<Process>,
    home: Arc<TempDir>,
}

impl Program {
    fn start(machine: &Machine, name: &str, arguments: &str, home: Arc<TempDir>) -> Self {
        let path = Path::new(env!("CARGO_BIN_EXE_counterstack")).with_file_name(name);
        assert!(path.exists(), "run `cargo build` first");
        files::write(&home.path().join("page/index.html"), PAGE.as_bytes()).unwrap();
        let output = File::create(home.path().join("output")).unwrap();
        let mut command = Machine::command(path);
        command.args(arguments.split(' ')).current_dir(home.path());
        if arguments.contains("--web ") {
            command.args(["--page", "page"]);
        }
        command.env("COUNTERSTACK_HOME", home.path());
        command.stdout(output.try_clone().unwrap()).stderr(output);
        Self {
            process: ManuallyDrop::new(machine.spawn(&mut command)),
            home,
        }
    }

    pub(crate) fn server(machine: &Machine, arguments: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        Self::start(machine, "counterstack-server", arguments, home.into())
    }

    /// Kills a server, and starts it again with the same folder.
    pub(crate) fn crash(mut self, machine: &Machine, arguments: &str) -> Self {
        self.process.0.kill().unwrap();
        self.process.0.wait().unwrap();
        Self::start(machine, "counterstack-server", arguments, self.home.clone())
    }

    pub(crate) fn bot(machine: &Machine, invite: &str) -> Self {
        let arguments = format!("join {invite} --opponent sprout --json");
        let home = tempfile::tempdir().unwrap();
        Self::start(machine, "counterstack-bot", &arguments, home.into())
    }

    pub(crate) fn output(&self) -> String {
        read(&self.home.path().join("output"))
    }

    /// Waits for `words`, and returns the rest of their line.
    pub(crate) fn says(&self, words: &str) -> String {
        eventually(words, || {
            let output = self.output();
            let (rest, _) = output.split_once(words)?.1.split_once('\n')?;
            Some(rest.to_owned())
        })
    }

    pub(crate) fn succeeds(&mut self) {
        let status = eventually("its end", || self.process.0.try_wait().unwrap());
        assert!(status.success(), "{status}");
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // A server that is asked to end waits for its rounds.
        _ = self.process.0.kill();
        _ = self.process.0.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.output());
        }
    }
}

impl Desk {
    pub(crate) fn choose(&self, control: &str) {
        self.tab_to(control);
        self.press(&["Return"]);
    }
}
