//! Sound that outlasts its device, which can be unplugged, or replaced as the default, at any time.

use std::time::Duration;

/// Looking for a device is slow, and a game makes many sounds a second.
pub(super) const RETRY: Duration = Duration::from_secs(1);

pub(super) trait Output {
    /// Whether it will play no more.
    fn is_lost(&self) -> bool;
}

pub(super) struct Reopening<O> {
    output: Option<O>,
    retry_at: Duration,
}

impl<O: Output> Reopening<O> {
    pub(super) fn new() -> Self {
        Self {
            output: None,
            retry_at: Duration::ZERO,
        }
    }

    /// Whatever `open` has last found, unless that is lost.
    pub(super) fn output(&mut self, now: Duration, open: impl FnOnce() -> Option<O>) -> Option<&O> {
        self.output.take_if(|output| output.is_lost());
        if self.output.is_none() && now >= self.retry_at {
            self.output = open();
            self.retry_at = now + RETRY;
        }
        self.output.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// Its name, and that of the system's default.
    struct Device<'a>(char, &'a Cell<Option<char>>);

    impl Output for Device<'_> {
        fn is_lost(&self) -> bool {
            self.1.get() != Some(self.0)
        }
    }

    #[test]
    fn sound_follows_the_default_device_and_returns_after_there_was_none() {
        let (default, mut searches) = (Cell::new(None), 0);
        let (mut reopening, mut heard) = (Reopening::new(), String::new());
        // The default device at each half second, when a sound is made.
        for (device, step) in "..aaabb....c".chars().zip(0..) {
            default.set(Some(device).filter(|&it| it != '.'));
            let output = reopening.output(RETRY / 2 * step, || {
                searches += 1;
                default.get().map(|name| Device(name, &default))
            });
            heard.extend(output.map(|device| device.0));
        }
        assert_eq!((heard.as_str(), searches), ("aaabbc", 6));
    }
}
