//! Sound on a desktop. One thread renders clips and decodes files, and another mixes for the device.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::mixer::{Mixer, Signal};
use super::recording::Recording;
use super::{Background, system};
use crate::platform::{Music, Order, RATE, SoundBank, SoundFault, SoundNews, Tune};

/// With no sound device they take the same calls, and are silent.
pub(crate) struct Speakers {
    quick: Sender<Signal>,
    slow: Sender<Order>,
    news: Receiver<SoundNews>,
}

impl Speakers {
    pub(crate) fn open(bank: SoundBank) -> Self {
        let ((quick, signals), (slow, orders), (outbox, news)) = (channel(), channel(), channel());
        let (mixer, prepared) = (Mixer::new(outbox.clone()), quick.clone());
        std::thread::spawn(move || system::play_through(signals, mixer));
        std::thread::spawn(move || {
            let mut waiting = VecDeque::new();
            while let Some(order) = waiting.pop_front().or_else(|| orders.recv().ok()) {
                waiting.extend(orders.try_iter());
                // Someone who steps through their music does not wait for each piece on the way.
                let kind = std::mem::discriminant(&order);
                if waiting
                    .iter()
                    .all(|later| std::mem::discriminant(later) != kind)
                {
                    _ = prepared.send(prepare(order, bank, &outbox));
                }
            }
        });
        Self { quick, slow, news }
    }

    /// A page may make no sound until the player has done something.
    pub(crate) fn are_awake(&mut self) -> bool {
        true
    }

    pub(crate) fn obey(&mut self, order: Order) {
        match order {
            Order::Play(sound) => _ = self.quick.send(Signal::Play(sound)),
            Order::Mix { gain, layers } => _ = self.quick.send(Signal::Mix { gain, layers }),
            Order::Tune(_) | Order::Pack(_) => _ = self.slow.send(order),
        }
    }

    pub(crate) fn news(&mut self) -> Option<SoundNews> {
        self.news.try_recv().ok()
    }
}

fn prepare(order: Order, bank: SoundBank, news: &Sender<SoundNews>) -> Signal {
    let read = |path: PathBuf, is_a_clip| {
        let read = Recording::read(&path, is_a_clip);
        read.map_err(|fault| news.send(SoundNews::Refused(path, fault)))
            .ok()
    };
    match order {
        Order::Play(sound) => Signal::Play(sound),
        Order::Mix { gain, layers } => Signal::Mix { gain, layers },
        Order::Tune(tune) => Signal::Music(tune.and_then(|tune| match tune {
            Tune::Score(score) => (bank.band)(score, RATE),
            Tune::Recording { path, loops } => {
                Some(Box::new(read(path, false)?.into_music(loops)) as Box<dyn Music>)
            }
        })),
        Order::Pack(files) => {
            let mut clips = Vec::from_iter((0..bank.count).map(bank.render));
            for (clip, path) in files {
                if let Some(recording) = read(path, true) {
                    clips[clip] = recording.into_clip(&clips[clip]);
                }
            }
            Signal::Clips(clips)
        }
    }
}

/// What a device would be given over so many frames, with each order at its own. The first file
/// that cannot be played ends it.
pub(crate) fn sound_of(
    bank: SoundBank,
    mut orders: Vec<(usize, Order)>,
    frames: usize,
) -> Result<Vec<[f32; 2]>, (PathBuf, SoundFault)> {
    let (outbox, news) = channel();
    let mut mixer = Mixer::new(outbox.clone());
    orders.sort_by_key(|order| order.0);
    let mut orders = orders.into_iter().peekable();
    let frame = |at| {
        while let Some((_, order)) = orders.next_if(|order| order.0 <= at) {
            mixer.obey(prepare(order, bank, &outbox));
            if let Some(SoundNews::Refused(path, fault)) = news.try_iter().last() {
                return Err((path, fault));
            }
        }
        Ok(mixer.next_frame())
    };
    (0..frames).map(frame).collect()
}

/// Finds whether a file can be played, and for how many seconds.
pub(crate) struct Audition(Background<Result<f32, SoundFault>>);

impl Audition {
    pub(crate) fn start(path: &Path) -> Self {
        let path = path.to_owned();
        let listen = move || Recording::read(&path, false).map(|it| it.seconds());
        Self(Background::start(std::iter::once_with(listen)))
    }

    pub(crate) fn verdict(&mut self) -> Option<Result<f32, SoundFault>> {
        self.0.ready().pop()
    }
}

/// How many more bytes of the player's music and sounds can be kept.
pub(crate) fn room_for_recordings() -> usize {
    usize::MAX
}
