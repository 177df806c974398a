//! Writes what the speakers would be given to a WAV file.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use counterstack_shared::files::{self, FileError};
use counterstack_shared::text;

use super::new_file::NewFile;
use crate::platform::{self, LONGEST_MUSIC_SECONDS, Order, RATE, Tune};
use crate::sound::music::{Layer, Mistake, PIECES, Piece, Score};
use crate::sound::own::{self, OwnSounds};
use crate::sound::{BANK, Cue, SoundRequest, SoundSettings};

#[derive(clap::Args)]
pub(crate) struct Rendering {
    /// The WAV file to make.
    file: PathBuf,
    /// One of the game's pieces, a score, or a recording.
    #[arg(long, value_name = "NAME|FILE", required_unless_present = "cue")]
    music: Option<PathBuf>,
    /// The layers from this second on, out of bed, play, streak, blaze, danger and peril, or all [default: bed,play].
    #[arg(long, value_name = "SECOND=LAYER,…", value_parser = layers)]
    layers: Vec<(f64, u8)>,
    /// A cue to play at this second, with any semitones to raise it by, as in 2.5=combo+7.
    #[arg(long, value_name = "SECOND=CUE", value_parser = cue)]
    cue: Vec<(f64, SoundRequest)>,
    /// A folder of sounds to play instead of the game's.
    #[arg(long, value_name = "FOLDER")]
    pack: Option<PathBuf>,
    /// How long it lasts [default: a score once through, or 2 seconds past the last cue].
    #[arg(long, value_parser = seconds)]
    seconds: Option<f64>,
}

fn seconds(text: &str) -> anyhow::Result<f64> {
    let seconds = text.trim().parse()?;
    let most = f64::from(LONGEST_MUSIC_SECONDS);
    ensure!(
        (0.0..=most).contains(&seconds),
        "a time must be from 0 to {most} seconds"
    );
    Ok(seconds)
}

fn timed(text: &str) -> anyhow::Result<(f64, &str)> {
    let (time, what) = text.split_once('=').unwrap_or(("0", text));
    Ok((seconds(time)?, what))
}

fn layers(text: &str) -> anyhow::Result<(f64, u8)> {
    let (time, names) = timed(text)?;
    let add = |bits, name| match Layer::named(name) {
        Some(layer) => Ok(bits | layer.bit()),
        None if name == "all" => Ok(u8::MAX),
        None => bail!("the layers are {}", Layer::ALL.map(|it| it.1).join(", ")),
    };
    Ok((time, names.split(',').try_fold(0, add)?))
}

fn cue(text: &str) -> anyhow::Result<(f64, SoundRequest)> {
    let (time, what) = timed(text)?;
    let (name, semitones) = what.split_once('+').unwrap_or((what, "0"));
    let cue = own::cue_of(name.as_ref());
    let cue =
        cue.with_context(|| format!("the cues are {}", Cue::ALL.map(|it| it.1).join(", ")))?;
    let semitones = semitones.parse()?;
    Ok((
        time,
        SoundRequest {
            semitones,
            ..cue.into()
        },
    ))
}

/// With its length, if that is known.
fn tune(given: &Path) -> anyhow::Result<(Tune, Option<f64>)> {
    if own::is_a_recording(given) {
        let path = given.to_owned();
        return Ok((Tune::Recording { path, loops: false }, None));
    }
    let score: &str = match given.to_str().and_then(Piece::named) {
        Some(piece) => str::from_utf8(piece.score.bytes().unwrap_or_default())?,
        None if !given.exists() => {
            let names = PIECES.each_ref().map(|it| it.name).join(", ");
            bail!(
                "{}: there is no such file, and the pieces are {names}",
                text::printable(given)
            )
        }
        None => files::read_text(given)?.leak(),
    };
    let explain = |Mistake(line, wanted)| {
        anyhow!("{}: line {line}: expected {wanted}", text::printable(given))
    };
    let seconds = Score::read(score).map_err(explain)?.seconds();
    Ok((Tune::Score(score.as_bytes()), Some(seconds)))
}

/// At full volume.
pub(crate) fn render_sound(asked: &Rendering) -> anyhow::Result<()> {
    let is_wav = asked
        .file
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("wav"));
    ensure!(
        is_wav,
        "{}: the name must end in .wav",
        text::printable(&asked.file)
    );
    let file = NewFile::at(&asked.file)?;
    let (tune, length) = asked.music.as_deref().map(tune).transpose()?.unzip();
    let pack = asked.pack.as_deref().map(|folder| {
        let mut clips = files::list(folder)?;
        clips.retain(|it| own::is_a_recording(it));
        let name = own::pack_of(clips.first().with_context(|| {
            format!(
                "{}: there is no folder of sounds here",
                text::printable(folder)
            )
        })?);
        anyhow::Ok(
            OwnSounds {
                clips,
                ..OwnSounds::default()
            }
            .pack(&name),
        )
    });
    let frame = |seconds: f64| (seconds * f64::from(RATE)) as usize;
    let mix = |layers| Order::Mix { gain: 1.0, layers };
    let mut orders = vec![
        (0, Order::Pack(pack.transpose()?.unwrap_or_default())),
        (0, mix(Layer::Bed.bit() | Layer::Play.bit())),
        (0, Order::Tune(tune)),
    ];
    orders.extend(
        asked
            .layers
            .iter()
            .map(|&(at, layers)| (frame(at), mix(layers))),
    );
    let full = SoundSettings {
        volume: 100,
        moves: 100,
        ..SoundSettings::default()
    };
    for &(at, request) in &asked.cue {
        orders.extend(
            full.apply(&[request])
                .map(|it| (frame(at), Order::Play(it))),
        );
    }
    let past_cues = asked.cue.iter().map(|it| it.0 + 2.0).reduce(f64::max);
    let seconds = asked.seconds.or(length.flatten()).or(past_cues);
    let frames = frame(seconds.context("give --seconds for a recording")?);
    let frames = platform::sound_of(BANK, orders, frames)
        .map_err(|(path, fault)| FileError::contents(&path, own::cause_of(fault)))?;
    file.write(&wav(&frames))
}

/// Two channels of 16 bits.
fn wav(frames: &[[f32; 2]]) -> Vec<u8> {
    let size = 4 * frames.len() as u32;
    let format = [16, 1 | 2 << 16, RATE, 4 * RATE, 4 | 16 << 16].map(u32::to_le_bytes);
    let header: [&[u8]; 6] = [
        b"RIFF",
        &(36 + size).to_le_bytes(),
        b"WAVEfmt ",
        format.as_flattened(),
        b"data",
        &size.to_le_bytes(),
    ];
    let samples = frames
        .as_flattened()
        .iter()
        .map(|it| (it * f32::from(i16::MAX)).round() as i16);
    header
        .concat()
        .into_iter()
        .chain(samples.flat_map(i16::to_le_bytes))
        .collect()
}
