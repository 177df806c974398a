//! Sound through ALSA, which is loaded when the game runs. PipeWire and PulseAudio both serve it.

#![expect(unsafe_code, reason = "platform glue")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use libloading::Library;

use crate::platform::RATE;
use crate::platform::current::mixer::{Mixer, Signal};

/// What the device holds, and so how late a sound can be.
const LATENCY_MICROSECONDS: c_uint = 20_000;
const FRAMES_PER_WRITE: usize = 128;
/// After this much silence the device is let go of, and the thread sleeps.
const LINGER_FRAMES: u32 = 10 * RATE;
/// Between searches for a device.
const RETRY: Duration = Duration::from_secs(3);

const PLAYBACK: c_int = 0;
const SIGNED_16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;

type Handle = *mut c_void;

struct Alsa {
    open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    write: unsafe extern "C" fn(Handle, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    _library: Library,
}

/// Takes the place of the handler that prints a page of errors where there is no device.
extern "C" fn ignore(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

impl Alsa {
    fn load() -> Result<Self, libloading::Error> {
        // SAFETY: the types are those of ALSA's headers, and the library is kept as long as they are.
        unsafe {
            let library = Library::new("libasound.so.2")?;
            library.get::<unsafe extern "C" fn(Handle) -> Handle>("snd_lib_error_set_local")?(
                ignore as Handle,
            );
            Ok(Self {
                open: *library.get("snd_pcm_open")?,
                set_params: *library.get("snd_pcm_set_params")?,
                write: *library.get("snd_pcm_writei")?,
                recover: *library.get("snd_pcm_recover")?,
                close: *library.get("snd_pcm_close")?,
                _library: library,
            })
        }
    }

    /// Returns when `fill` has no more, or the device is gone or was never there.
    fn play(&self, mut fill: impl FnMut(&mut [[i16; 2]]) -> bool) {
        let mut device = std::ptr::null_mut();
        let mut frames = [[0; 2]; FRAMES_PER_WRITE];
        // SAFETY: the handle is used only between a successful open and its close, and a write
        // reads no more than the frames that it is given.
        unsafe {
            if (self.open)(&raw mut device, c"default".as_ptr(), PLAYBACK, 0) < 0 {
                return;
            }
            let mut status = (self.set_params)(
                device,
                SIGNED_16,
                INTERLEAVED,
                2,
                RATE,
                1,
                LATENCY_MICROSECONDS,
            );
            while status >= 0 && fill(&mut frames) {
                let written =
                    (self.write)(device, frames.as_ptr().cast(), FRAMES_PER_WRITE as c_ulong);
                status = if written < 0 {
                    (self.recover)(device, written as c_int, 1)
                } else {
                    0
                };
            }
            (self.close)(device);
        }
    }
}

/// Plays what comes until the sender is dropped. A device is looked for again after each silence
/// and each failure, so one that is plugged in later is found.
pub(in crate::platform::current) fn play_through(signals: Receiver<Signal>, mut mixer: Mixer) {
    let Ok(alsa) = Alsa::load() else { return };
    loop {
        if mixer.is_silent() {
            let Ok(signal) = signals.recv() else { return };
            mixer.obey(signal);
            continue;
        }
        let (opened, mut written, mut silent) = (Instant::now(), 0, 0);
        let mut is_wanted = true;
        alsa.play(|frames| {
            is_wanted = mixer.obey_all(&signals);
            silent = if mixer.is_silent() {
                silent + frames.len() as u32
            } else {
                0
            };
            frames.fill_with(|| {
                mixer
                    .next_frame()
                    .map(|level| (level * f32::from(i16::MAX)) as i16)
            });
            // A file or the null device never makes a writer wait, and music never ends.
            written += frames.len();
            let ahead = written as f64 / f64::from(RATE) - 1.1 * opened.elapsed().as_secs_f64();
            if ahead > 1.0 {
                std::thread::sleep(Duration::from_millis(10));
            }
            is_wanted && silent < LINGER_FRAMES
        });
        // One that opens only to fail is no better than none.
        if is_wanted && written <= FRAMES_PER_WRITE {
            std::thread::sleep(RETRY);
            is_wanted = mixer.obey_all(&signals);
        }
        if !is_wanted {
            return;
        }
        mixer.forget_clips();
    }
}
