//! An opponent described in a TOML file. Whatever it leaves out is as for the strongest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use counterstack_shared::files::{self, FileError};
use counterstack_shared::{Name, text};
use serde::Deserialize;

use super::{Opponent, OpponentError};
use crate::engine::{Judge, Network, Sight, Temper};

/// Several times the size of any network.
const MAX_WEIGHTS_BYTES: usize = 4 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OpponentFile {
    name: Option<String>,
    pps: Option<f64>,
    nodes: Option<u64>,
    depth: Option<usize>,
    threads: Option<usize>,
    sees: Option<Sight>,
    /// A file from `train`, relative to this one.
    weights: Option<PathBuf>,
    #[serde(default)]
    temper: BTreeMap<String, f32>,
}

impl Opponent {
    /// Reads an opponent's file.
    ///
    /// # Errors
    /// If it cannot be read or has a mistake. The error names the file and the key.
    pub fn from_file(path: &Path) -> Result<Self, OpponentError> {
        read(path).map_err(|error| OpponentError::File(error.to_string()))
    }
}

fn read(path: &Path) -> Result<Opponent, FileError> {
    let file: OpponentFile = files::read_toml(path)?;
    file.check().map_err(|problem| FileError::contents(path, problem))?;
    let network = match &file.weights {
        Some(weights) => Arc::new(read_network(&path.with_file_name("").join(weights))?),
        None => Network::embedded(),
    };
    let Opponent { pieces_per_second, mut style, .. } = Opponent::strongest();
    style.nodes = file.nodes.unwrap_or(style.nodes);
    style.depth = file.depth.unwrap_or(style.depth);
    style.threads = file.threads.unwrap_or(style.threads);
    style.sight = file.sees.unwrap_or(style.sight);

    let temper =
        file.tempered(network.temper).map_err(|problem| FileError::contents(path, problem))?;
    style.judge = Judge::Network(network, temper);
    let name =
        file.name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
    Ok(Opponent {
        name: Name::new(&name).as_str().to_owned(),
        pieces_per_second: file.pps.unwrap_or(pieces_per_second),
        style,
    })
}

fn read_network(path: &Path) -> Result<Network, FileError> {
    let bytes = files::read_up_to(path, MAX_WEIGHTS_BYTES)?;
    Network::from_bytes(&bytes).map_err(|error| FileError::contents(path, error))
}

impl OpponentFile {
    fn check(&self) -> Result<(), String> {
        self.pps.map_or(Ok(()), |pps| text::within("pps", pps, Opponent::PACES))?;
        self.nodes.map_or(Ok(()), |nodes| text::within("nodes", nodes, 1..=10_000_000))?;
        self.depth.map_or(Ok(()), |depth| text::within("depth", depth, 1..=9))?;
        self.threads.map_or(Ok(()), |threads| text::within("threads", threads, 1..=64))
    }

    fn tempered(&self, mut temper: Temper) -> Result<Temper, String> {
        for (key, &figure) in &self.temper {
            let Some(index) = Temper::KNOBS.iter().position(|(name, _)| name == key) else {
                let known = Temper::KNOBS.map(|(name, _)| name).join(", ");
                return Err(format!("[temper] has no key {key:?}; it has {known}"));
            };
            text::within(&format!("temper.{key}"), figure, Temper::KNOBS[index].1.clone())?;
            temper.figures()[index] = figure;
        }
        Ok(temper)
    }
}
