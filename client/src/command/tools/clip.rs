//! `counterstack replay export --format gif`.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use counterstack_shared::files::{self, Home};
use counterstack_shared::formats::replay::Playback;
use counterstack_shared::{TICKS_PER_SECOND, Tick, text};
use serde_json::json;

use super::new_file::NewFile;
use super::{print, rounded};
use crate::messages::{self, stopwatch};
use crate::play::clip::{CHAT_LIMIT, Clip, Making, Progress, Stretch, Subject, megabytes};
use crate::profile::settings::Settings;

/// The flags that only a clip has.
#[derive(clap::Args)]
pub(super) struct Flags {
    /// Where in the round a GIF starts, as in 83.5 or 1:23.5 [default: the start].
    #[arg(long, value_name = "S", value_parser = moment, allow_hyphen_values = true)]
    from: Option<Tick>,
    /// Where it ends, at most 10 minutes later [default: the end].
    #[arg(long, value_name = "S", value_parser = moment, allow_hyphen_values = true)]
    to: Option<Tick>,
    /// Describe the GIF as one JSON object.
    #[arg(long)]
    json: bool,
}

impl Flags {
    pub(super) fn are_given(&self) -> bool {
        self.from.is_some() || self.to.is_some() || self.json
    }

    fn stretch(&self, ticks: Tick) -> anyhow::Result<Stretch> {
        let from = self.from.unwrap_or(0);
        let length = stopwatch(ticks);
        ensure!(ticks > 0, "the round ended before anything was played");
        ensure!(
            self.to.is_none_or(|to| from < to),
            "--to must be later than --from, which is {}",
            stopwatch(from)
        );
        ensure!(
            from < ticks,
            "--from must be before the end of the round, which is at {length}"
        );
        let to = self.to.map_or(ticks, |to| to.min(ticks));
        ensure!(
            to - from <= Stretch::LONGEST,
            "a clip can be {} minutes long, and this one would be {}; choose a part with --from and --to",
            Stretch::LONGEST / TICKS_PER_SECOND / 60,
            stopwatch(to - from)
        );
        Ok(Stretch { from, to })
    }
}

/// The nearest tick to seconds, or to minutes and seconds.
fn moment(given: &str) -> Result<Tick, &'static str> {
    let read = || {
        let (minutes, seconds, under) = match given.trim().split_once(':') {
            Some((minutes, seconds)) => (minutes.parse::<u32>().ok()?, seconds, 60.0),
            None => (0, given.trim(), f64::INFINITY),
        };
        let seconds = seconds
            .parse()
            .ok()
            .filter(|it| (0.0..under).contains(it))?;
        Some(((60.0 * f64::from(minutes) + seconds) * f64::from(TICKS_PER_SECOND)).round() as Tick)
    };
    read().ok_or("it needs a time from 0 on, as in 83.5 or 1:23.5")
}

pub(super) fn export(
    playback: Playback,
    followed: Option<usize>,
    flags: &Flags,
    out: &NewFile<'_>,
) -> anyhow::Result<()> {
    let stretch = flags.stretch(playback.replay().ticks())?;
    let settings = settings();
    messages::speak(settings.language.as_deref());
    let clip = make(Subject {
        playback,
        stretch,
        followed,
        look: settings.look,
    })?;
    out.write(&clip.gif)?;
    let (bytes, [width, height]) = (clip.gif.len(), clip.size);
    if bytes > CHAT_LIMIT {
        eprintln!(
            "warning: many chat programs refuse a file of over {} MB; a shorter stretch would be smaller",
            CHAT_LIMIT / 1_000_000
        );
    }
    let seconds = |tick: Tick| rounded(tick as f32 / TICKS_PER_SECOND as f32, 2);
    print(&match flags.json {
        true => json!({
            "file": out.path.to_string_lossy(),
            "bytes": bytes,
            "from": seconds(stretch.from),
            "to": seconds(stretch.to),
            "width": width,
            "height": height,
            "fps": clip.frames_per_second,
        })
        .to_string(),
        false => format!(
            "The clip is in {}: {} to {}, {width} by {height}, {} frames a second, {} MB.",
            text::printable(out.path),
            stopwatch(stretch.from),
            stopwatch(stretch.to),
            clip.frames_per_second,
            megabytes(bytes)
        ),
    })
}

/// So that a clip looks as the player's game does. Where there is no player, no folder is made.
fn settings() -> Settings {
    let home = Home::locate();
    if !files::exists(&Settings::path(&home)) {
        return Settings::default();
    }
    for mistake in messages::add_own_languages(&home) {
        eprintln!("warning: {mistake}");
    }
    Settings::load(&home)
        .inspect_err(|error| eprintln!("warning: {error}"))
        .unwrap_or_default()
}

fn make(subject: Subject) -> anyhow::Result<Clip> {
    let (every, start, end, last) = match stderr().is_terminal() {
        true => (Duration::from_millis(200), "\r", "", "\r               \r"),
        false => (Duration::from_secs(2), "", "\n", ""),
    };
    let mut shown_at = Instant::now();
    // Nobody need be reading, so a failure to show it stops nothing.
    let clip = Making::new(subject).find_map(|progress| match progress {
        Progress::Done(clip) => Some(clip),
        Progress::Working(done) => {
            if shown_at.elapsed() >= every {
                _ = write!(stderr(), "{start}Drawing: {:.0}%{end}", 100.0 * done);
                shown_at = Instant::now();
            }
            None
        }
    });
    _ = write!(stderr(), "{last}");
    clip.context("the clip was not finished")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moment_is_seconds_or_minutes_and_seconds() {
        for (given, tick) in [
            ("0", 0),
            (" 1.5", 90),
            (".1", 6),
            ("83.5", 5010),
            ("1:23.5", 5010),
            ("1e30", Tick::MAX),
        ] {
            assert_eq!(moment(given), Ok(tick), "{given}");
        }
        for given in [
            "", "-1", "NaN", "inf", "1:60", "-1:30", "1:-5", "1:2:3", "1.5:00", "ten",
        ] {
            assert!(moment(given).is_err(), "{given}");
        }
    }

    #[test]
    fn only_what_is_left_within_the_round_counts_towards_the_limit() {
        let stretch = |from, to, ticks| {
            Flags {
                from,
                to,
                json: false,
            }
            .stretch(ticks)
        };
        let longest = Stretch::LONGEST;
        let rest = stretch(Some(1), Some(Tick::MAX), longest + 1).unwrap();
        assert_eq!((rest.from, rest.ticks()), (1, longest));
        let refusal = stretch(None, None, longest + 1).unwrap_err().to_string();
        assert!(
            refusal.starts_with("a clip can be 10 minutes long"),
            "{refusal}"
        );
        assert!(stretch(None, None, 0).is_err());
    }
}
