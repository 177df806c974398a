//! Sound through cpal.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use crate::platform::current::mixer::{Mixer, Resampler, Signal};
use crate::platform::current::reopening::{Output, RETRY, Reopening};
use crate::platform::{RATE, now};

/// Plays what comes until the sender is dropped.
pub(in crate::platform::current) fn play_through(signals: Receiver<Signal>, mixer: Mixer) {
    let shared = Arc::new(Mutex::new(mixer));
    let mut reopening = Reopening::new();
    loop {
        let signal = match signals.recv_timeout(RETRY) {
            Err(RecvTimeoutError::Disconnected) => return,
            received => received.ok(),
        };
        let is_open = reopening.output(now(), || Stream::open(&shared)).is_some();
        let Ok(mut mixer) = shared.lock() else { return };
        if let Some(signal) = signal {
            mixer.obey(signal);
        }
        if !is_open {
            mixer.forget_clips();
        }
    }
}

struct Stream {
    is_lost: Arc<AtomicBool>,
    _playing: cpal::Stream,
}

impl Stream {
    fn open(mixer: &Arc<Mutex<Mixer>>) -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        let config = device.default_output_config().ok()?.config();
        let mut resampler = Resampler::new(RATE, config.sample_rate);
        let channels = usize::from(config.channels);
        let mixer = Arc::clone(mixer);
        let is_lost = Arc::new(AtomicBool::new(false));
        let fill = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
            samples.fill(0.0);
            let Ok(mut mixer) = mixer.lock() else { return };
            for frame in samples.chunks_mut(channels) {
                frame
                    .iter_mut()
                    .zip(resampler.next_frame(|| mixer.next_frame()))
                    .for_each(|(sample, level)| *sample = level);
            }
        };
        let lost = Arc::clone(&is_lost);
        // On macOS a stream follows the default device, and only says so. On Windows it ends.
        let on_error = move |error: cpal::Error| match error.kind() {
            ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied => {}
            _ => lost.store(true, Ordering::Relaxed),
        };
        let stream = device
            .build_output_stream(config, fill, on_error, None)
            .ok()?;
        stream.play().ok().map(|()| Self {
            is_lost,
            _playing: stream,
        })
    }
}

impl Output for Stream {
    fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }
}
