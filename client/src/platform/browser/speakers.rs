//! Sound in a browser. `web/speakers.js` has the other end, and has a worker make the samples.

use std::path::Path;
use std::sync::Mutex;

use serde_json::{Value, json};

use super::bridge::{ask, exchange, take, tell};
use crate::platform::{
    LARGEST_RECORDING_MB, LONGEST_CLIP_SECONDS, LONGEST_MUSIC_SECONDS, Music, Order, RATE, Sound,
    SoundBank, SoundFault, SoundNews, Tune,
};

pub(crate) struct Speakers {
    have_woken: bool,
}

impl Speakers {
    pub(crate) fn open(bank: SoundBank) -> Self {
        let limits = [
            (LARGEST_RECORDING_MB << 20) as u32,
            LONGEST_MUSIC_SECONDS,
            LONGEST_CLIP_SECONDS,
        ];
        tell(json!([
            "openSpeakers",
            bank.count,
            RATE,
            limits[0],
            limits[1],
            limits[2]
        ]));
        Self { have_woken: false }
    }

    pub(crate) fn are_awake(&mut self) -> bool {
        self.have_woken = self.have_woken || ask(json!(["speakersAreAwake"])).unwrap_or_default();
        self.have_woken
    }

    pub(crate) fn obey(&mut self, order: Order) {
        match order {
            Order::Play(Sound {
                clip,
                gain,
                pan,
                pitch,
            }) => tell(json!(["playSound", clip, gain, pan, pitch])),
            Order::Tune(None) => tell(json!(["stopMusic"])),
            Order::Tune(Some(Tune::Score(score))) => _ = exchange(json!(["playScore"]), score),
            Order::Tune(Some(Tune::Recording { path, loops })) => {
                tell(json!(["playRecording", path, loops]))
            }
            Order::Mix { gain, layers } => tell(json!(["mixMusic", gain, layers])),
            Order::Pack(files) => tell(json!(["usePack", files])),
        }
    }

    pub(crate) fn news(&mut self) -> Option<SoundNews> {
        let (path, fault): (String, String) = ask(json!(["soundNews"]))?;
        Some(fault_named(&fault).map_or(SoundNews::Ended, |fault| {
            SoundNews::Refused(path.into(), fault)
        }))
    }
}

fn fault_named(name: &str) -> Option<SoundFault> {
    Some(match name {
        "unreadable" => SoundFault::Unreadable,
        "not sound" => SoundFault::NotSound,
        "silent" => SoundFault::Silent,
        "too large" => SoundFault::TooLarge,
        "too long for music" => SoundFault::TooLongForMusic,
        "too long for a clip" => SoundFault::TooLongForAClip,
        _ => return None,
    })
}

pub(crate) struct Audition;

impl Audition {
    pub(crate) fn start(path: &Path) -> Self {
        tell(json!(["audition", path]));
        Self
    }

    pub(crate) fn verdict(&mut self) -> Option<Result<f32, SoundFault>> {
        let (seconds, fault): (String, String) = ask(json!(["verdict"]))?;
        Some(fault_named(&fault).map_or(Ok(seconds.parse().unwrap_or_default()), Err))
    }
}

pub(crate) fn room_for_recordings() -> usize {
    const MOST_BYTES: usize = 100 << 20;
    MOST_BYTES.saturating_sub(ask(json!(["bytesOfRecordings"])).unwrap_or_default())
}

/// In a worker. With no `blocks`, it answers with the clip numbered `which`. Otherwise it answers
/// with so many blocks of music, with the layers in `which`, from the start of any score that it holds.
pub(crate) fn work_on_sound(
    bank: SoundBank,
    score_length: usize,
    which: usize,
    blocks: usize,
    rate: u32,
) {
    static BAND: Mutex<Option<Box<dyn Music>>> = Mutex::new(None);
    let mut band = BAND.lock().expect("a worker has one thread");
    if score_length > 0 {
        *band = (bank.band)(&take(score_length), rate);
    }
    let mut bytes = Vec::new();
    let mut add = |samples: &[f32]| {
        samples
            .iter()
            .for_each(|it| bytes.extend_from_slice(&it.to_le_bytes()))
    };
    if blocks == 0 {
        add(&(bank.render)(which));
    }
    for _ in 0..blocks {
        let block = band.as_mut().and_then(|band| band.next_block(which as u8));
        add(block.unwrap_or_default().as_flattened());
    }
    exchange(Value::Null, &bytes);
}
