//! Reading a score. `docs/contributing/sound.md` describes the notation.

use super::instrument::Instrument;

/// A step is a sixteenth note.
pub(super) const STEPS_A_BEAT: u32 = 4;
pub(super) const STEPS_A_BAR: u32 = 16;
const MOST_BARS: u32 = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Note {
    pub(super) instrument: usize,
    /// In steps, as is its length.
    pub(super) start: u32,
    pub(super) length: u32,
    /// 60 is middle C.
    pub(super) pitch: f32,
    pub(super) force: f32,
}

#[derive(Default)]
pub(crate) struct Score {
    /// Beats a minute.
    pub(super) tempo: f32,
    /// How late every second step comes, as a share of a step.
    pub(super) swing: f32,
    pub(super) instruments: Vec<Instrument>,
    /// The notes that start on each step.
    pub(super) steps: Vec<Vec<Note>>,
}

/// The line, from 1, and what should have been there.
#[derive(Debug, PartialEq)]
pub(crate) struct Mistake(pub(crate) usize, pub(crate) &'static str);

/// Some bars for one player, which repeat until their section ends.
#[derive(Clone, Default)]
struct Part<'a> {
    line: usize,
    /// What is played from which step, for how many.
    words: Vec<(&'a str, u32, u32)>,
    steps: u32,
}

impl<'a> Part<'a> {
    fn read(line: usize, text: &'a str) -> Option<Self> {
        let mut part = Self {
            line,
            ..Self::default()
        };
        let mut length = 1;
        for bar in text.split('|') {
            let end = part.steps + STEPS_A_BAR;
            for word in bar.split_ascii_whitespace() {
                if word.len() > 1 && word.bytes().all(|it| b"Xxo.".contains(&it)) {
                    (0..word.len()).try_for_each(|at| part.add(&word[at..=at], 1))?;
                    continue;
                }
                let (what, given) = word.split_once(':').unwrap_or((word, ""));
                if !given.is_empty() {
                    length = given.parse().ok().filter(|it| (1..=16).contains(it))?;
                }
                part.add(what, length)?;
            }
            (part.steps == end).then_some(())?;
        }
        Some(part)
    }

    fn add(&mut self, what: &'a str, length: u32) -> Option<()> {
        match what {
            "." => {}
            "-" => self.words.last_mut()?.2 += length,
            _ => self.words.push((what, self.steps, length)),
        }
        self.steps += length;
        Some(())
    }

    /// What is sounding at `step`.
    fn at(&self, step: u32) -> Option<&'a str> {
        let mut latest_first = self.words.iter().rev();
        Some(latest_first.find(|word| word.1 <= step % self.steps)?.0)
    }
}

/// Its parts by name. Of two with one name, the later counts.
type Section<'a> = Vec<(&'a str, Part<'a>)>;

fn latest<'a, T>(named: &'a [(&str, T)], name: &str) -> Option<&'a T> {
    Some(&named.iter().rev().find(|it| it.0 == name)?.1)
}

/// As in `f#4`.
pub(super) fn pitch_of(name: &str) -> Option<f32> {
    let (letter, sharps, octave) = match *name.as_bytes() {
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        _ => return None,
    };
    let class = [9, 11, 0, 2, 4, 5, 7].get(usize::from(letter.checked_sub(b'a')?))?;
    Some((12 * (char::from(octave).to_digit(9)? + 1) + class + sharps) as f32)
}

/// The pitches of one word, over `chord`.
fn pitches(word: &str, chord: &str, drum: f32) -> Option<Vec<f32>> {
    let mut voices = chord.split('+');
    match *word.as_bytes() {
        [b'X' | b'x' | b'o'] => Some(vec![drum]),
        [b'*'] => voices.skip(1).map(pitch_of).collect(),
        [voice @ b'1'..=b'9', ref marks @ ..] => {
            let raised = match marks {
                [] => 0.0,
                [b'^'] => 7.0,
                [b'\''] => 12.0,
                _ => return None,
            };
            let pitch = pitch_of(voices.nth(usize::from(voice - b'1'))?)?;
            Some(vec![pitch + raised])
        }
        _ => word.split('+').map(pitch_of).collect(),
    }
}

impl Score {
    pub(crate) fn read(text: &str) -> Result<Self, Mistake> {
        let mut score = Self::default();
        // For each instrument, the name of the part that it plays.
        let mut players = Vec::new();
        let mut sections: Vec<(&str, Section<'_>)> = Vec::new();
        for (text, line) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let wants = |what| Mistake(line, what);
            let text = text.trim_ascii();
            let (first, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
            let mut words = rest.split_ascii_whitespace();
            let number = |least: f32, most: f32| {
                let given = rest.trim_ascii().parse().ok();
                given.filter(|it| (least..=most).contains(it))
            };
            match first {
                "" | "key" => {}
                _ if first.starts_with('#') => {}
                "tempo" => score.tempo = number(40.0, 240.0).ok_or(wants("40 to 240"))?,
                "swing" => score.swing = number(0.0, 0.5).ok_or(wants("0 to 0.5"))?,
                "instrument" => {
                    players.push(words.next().unwrap_or_default());
                    let instrument = Instrument::read(words);
                    let expected = wants("a part, a layer, a wave and known settings");
                    score.instruments.push(instrument.ok_or(expected)?);
                }
                "section" => {
                    let name = words.next().unwrap_or_default();
                    let like = words.nth(1).map(|other| latest(&sections, other).cloned());
                    let parts = like.unwrap_or(Some(Vec::new()));
                    sections.push((name, parts.ok_or(wants("an earlier section"))?));
                }
                "form" => {
                    for name in words {
                        let section = latest(&sections, name).ok_or(wants("known sections"))?;
                        score.append(section, &players, line)?;
                    }
                }
                _ => {
                    let is_known = first == "chords" || players.contains(&first);
                    let section = sections.last_mut().filter(|_| is_known);
                    let (_, parts) = section.ok_or(wants("an instrument's part, in a section"))?;
                    let part = Part::read(line, rest).ok_or(wants("bars of 16 steps"))?;
                    parts.push((first, part));
                }
            }
        }
        match score.tempo > 0.0 && !score.steps.is_empty() {
            true => Ok(score),
            false => Err(Mistake(1, "a tempo and a form")),
        }
    }

    fn append(
        &mut self,
        section: &Section<'_>,
        players: &[&str],
        line: usize,
    ) -> Result<(), Mistake> {
        let chords = latest(section, "chords").ok_or(Mistake(line, "chords in each section"))?;
        let offset = self.steps.len() as u32;
        if offset + chords.steps > MOST_BARS * STEPS_A_BAR {
            return Err(Mistake(line, "at most 512 bars"));
        }
        self.steps
            .resize((offset + chords.steps) as usize, Vec::new());
        for (instrument, name) in players.iter().enumerate() {
            let Some(part) = latest(section, name) else {
                continue;
            };
            let Instrument {
                pitch: drum, shift, ..
            } = self.instruments[instrument];
            for repeat in 0..chords.steps.div_ceil(part.steps) {
                for &(word, start, length) in &part.words {
                    let start = repeat * part.steps + start;
                    if start >= chords.steps {
                        break;
                    }
                    let (word, force) = match word.as_bytes() {
                        [b'X'] => (word, 1.0),
                        [b'o'] => (word, 0.35),
                        [.., b'!'] => (&word[..word.len() - 1], 1.0),
                        [.., b'?'] => (&word[..word.len() - 1], 0.4),
                        _ => (word, 0.75),
                    };
                    let pitches = pitches(word, chords.at(start).unwrap_or_default(), drum);
                    for pitch in
                        pitches.ok_or(Mistake(part.line, "notes, or voices of the chord"))?
                    {
                        self.steps[(offset + start) as usize].push(Note {
                            instrument,
                            start: offset + start,
                            length,
                            pitch: pitch + shift,
                            force,
                        });
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn seconds_a_step(&self) -> f64 {
        60.0 / f64::from(self.tempo) / f64::from(STEPS_A_BEAT)
    }

    /// Until it repeats.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn seconds(&self) -> f64 {
        self.steps.len() as f64 * self.seconds_a_step()
    }
}
