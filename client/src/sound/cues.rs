//! What each happening sounds like. Whatever helps the player is a bell on the notes of D major's
//! pentatonic scale, and rises; whatever hurts is a reed or a rumble, and falls. A clear has a note
//! for each line, and a warning more pulses as more is coming.

use super::synth::Voice::{self, Bell, Brass, Breath, Reed, Sine, Wood};
use super::synth::{Note, render};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Cue {
    Focus, Choose, Shift, Turn, Hold, Settle, Drop,
    /// A turn that has made a spin.
    Twist,
    Single, Double, Triple, Quad, Mini, SpinSingle, SpinDouble, SpinTriple, AllClear,
    Combo, ComboEnd, BackToBack,
    /// The loss of back-to-back.
    ChainEnd,
    Attack, Spike, Offset, Incoming, IncomingMore, IncomingFlood, Rise, Danger, KnockOut, Card,
    Count, Go, Victory, Defeat,
}

const fn note(voice: Voice, start_ms: u16, length_ms: u16, glide: (f32, f32), gain: f32) -> Note {
    Note {
        voice,
        start_ms,
        length_ms,
        glide,
        gain,
    }
}

/// One note after another, each so many semitones from the D above middle C.
fn run(
    voice: Voice,
    semitones: &[i8],
    (start_ms, apart_ms, length_ms): (u16, u16, u16),
    gain: f32,
) -> Vec<Note> {
    let hertz = |semitones: i8| 293.66 * (f32::from(semitones) / 12.0).exp2();
    let each = |(&pitch, index): (&i8, u16)| {
        note(
            voice,
            start_ms + index * apart_ms,
            length_ms,
            (hertz(pitch), hertz(pitch)),
            gain,
        )
    };
    semitones.iter().zip(0..).map(each).collect()
}

impl Cue {
    /// With the name that its file has in a pack.
    #[rustfmt::skip]
    pub(crate) const ALL: [(Self, &str); Self::Defeat as usize + 1] = [
        (Self::Focus, "focus"), (Self::Choose, "choose"), (Self::Shift, "shift"), (Self::Turn, "turn"),
        (Self::Hold, "hold"), (Self::Settle, "settle"), (Self::Drop, "drop"), (Self::Twist, "twist"),
        (Self::Single, "single"), (Self::Double, "double"), (Self::Triple, "triple"), (Self::Quad, "quad"),
        (Self::Mini, "mini"), (Self::SpinSingle, "spin-single"), (Self::SpinDouble, "spin-double"),
        (Self::SpinTriple, "spin-triple"), (Self::AllClear, "all-clear"),
        (Self::Combo, "combo"), (Self::ComboEnd, "combo-end"),
        (Self::BackToBack, "back-to-back"), (Self::ChainEnd, "chain-end"),
        (Self::Attack, "attack"), (Self::Spike, "spike"), (Self::Offset, "offset"), (Self::Incoming, "incoming"),
        (Self::IncomingMore, "incoming-more"), (Self::IncomingFlood, "incoming-flood"), (Self::Rise, "rise"),
        (Self::Danger, "danger"), (Self::KnockOut, "knock-out"), (Self::Card, "card"),
        (Self::Count, "count"), (Self::Go, "go"), (Self::Victory, "victory"), (Self::Defeat, "defeat"),
    ];

    pub(super) fn is_a_move(self) -> bool {
        self as u8 <= Self::Twist as u8
    }

    /// At the platform's rate, in one channel.
    #[rustfmt::skip]
    pub(crate) fn samples(self) -> Vec<f32> {
        let mut notes = Vec::new();
        let mut run = |voice, semitones: &[i8], timing, gain| notes.extend(run(voice, semitones, timing, gain));
        let glides: &[(Voice, u16, (f32, f32), f32)] = match self {
            Self::Focus => { run(Sine, &[19], (0, 0, 45), 0.2); &[] }
            Self::Choose => { run(Bell, &[12, 19], (0, 45, 130), 0.2); &[] }
            Self::Shift => &[(Sine, 28, (950.0, 700.0), 0.3), (Breath, 10, (5000.0, 3000.0), 0.1)],
            Self::Turn => &[(Sine, 55, (520.0, 820.0), 0.32), (Breath, 14, (3500.0, 5000.0), 0.1)],
            Self::Hold => &[(Sine, 110, (560.0, 330.0), 0.24), (Breath, 110, (900.0, 3200.0), 0.14)],
            Self::Settle => &[(Sine, 80, (190.0, 70.0), 0.3), (Breath, 25, (1400.0, 600.0), 0.14)],
            // A knock for small speakers, over a thump for large ones.
            Self::Drop => &[(Sine, 190, (135.0, 38.0), 0.46), (Wood, 70, (330.0, 140.0), 0.26), (Breath, 50, (4200.0, 500.0), 0.22)],
            Self::Twist => &[(Bell, 110, (700.0, 1480.0), 0.28), (Breath, 20, (6000.0, 6000.0), 0.1)],
            Self::Single => { run(Bell, &[7], (0, 0, 260), 0.42); &[(Breath, 90, (2500.0, 7000.0), 0.1)] }
            Self::Double => { run(Bell, &[7, 12], (0, 65, 260), 0.36); &[(Breath, 130, (2500.0, 7000.0), 0.1)] }
            Self::Triple => { run(Bell, &[7, 12, 16], (0, 65, 280), 0.34); &[(Breath, 190, (2500.0, 7000.0), 0.1)] }
            Self::Quad => {
                run(Bell, &[7, 12, 16, 24], (0, 55, 480), 0.24);
                run(Brass, &[-12, -5], (0, 0, 520), 0.1);
                &[(Sine, 300, (110.0, 45.0), 0.16), (Breath, 380, (2000.0, 9000.0), 0.08)]
            }
            Self::Mini => { run(Brass, &[21], (50, 0, 190), 0.38); &[(Sine, 90, (500.0, 1100.0), 0.2)] }
            Self::SpinSingle => { run(Brass, &[9], (70, 0, 380), 0.4); &[WIND_UP] }
            Self::SpinDouble => { run(Brass, &[9, 14], (70, 75, 400), 0.35); &[WIND_UP] }
            Self::SpinTriple => {
                run(Brass, &[9, 14], (70, 75, 200), 0.34);
                run(Brass, &[-3, 21], (220, 0, 680), 0.26);
                &[WIND_UP]
            }
            Self::AllClear => {
                run(Bell, &[12, 16, 19, 24, 28, 31, 36], (200, 60, 800), 0.15);
                run(Brass, &[0, 7, 16], (380, 0, 900), 0.09);
                &[]
            }
            // Each is one pitch, which the length of the streak raises.
            Self::Combo => { run(Wood, &[12], (0, 0, 520), 0.36); &[] }
            Self::ComboEnd => { run(Wood, &[4, -3], (0, 70, 150), 0.24); &[] }
            Self::BackToBack => { run(Sine, &[24, 36, 24, 36], (230, 45, 220), 0.2); &[] }
            Self::ChainEnd => { run(Bell, &[30, 25, 18, 13], (110, 45, 150), 0.2); &[(Reed, 420, (620.0, 150.0), 0.16)] }
            Self::Attack => &[(Breath, 300, (700.0, 6500.0), 0.27), (Sine, 220, (240.0, 720.0), 0.13)],
            Self::Spike => {
                run(Brass, &[-12, 0, 7, 12], (130, 0, 750), 0.18);
                run(Breath, &[48], (130, 0, 600), 0.18);
                run(Sine, &[-24], (130, 0, 600), 0.28);
                &[(Breath, 200, (300.0, 5000.0), 0.1)]
            }
            Self::Offset => { run(Bell, &[24, 29, 30], (0, 0, 300), 0.16); &[(Breath, 45, (7500.0, 4000.0), 0.24)] }
            Self::Incoming => { run(Reed, &[3], (0, 0, 190), 0.44); &[] }
            Self::IncomingMore => { run(Reed, &[3, -3], (0, 100, 190), 0.42); &[] }
            Self::IncomingFlood => { run(Reed, &[3, -3, -9, -9], (0, 100, 240), 0.42); &[(Breath, 650, (420.0, 90.0), 0.2)] }
            Self::Rise => &[(Reed, 260, (105.0, 58.0), 0.42), (Breath, 220, (700.0, 130.0), 0.28)],
            Self::Danger => { run(Reed, &[17, 18, 17, 18], (0, 110, 130), 0.38); &[] }
            Self::KnockOut => &[(Breath, 1000, (4500.0, 90.0), 0.28), (Reed, 700, (260.0, 40.0), 0.24), (Sine, 900, (90.0, 30.0), 0.3)],
            Self::Card => { run(Wood, &[26, 21, 33], (40, 50, 240), 0.22); &[(Breath, 70, (1500.0, 9000.0), 0.22)] }
            Self::Count => { run(Wood, &[7], (0, 0, 300), 0.42); &[] }
            Self::Go => { run(Bell, &[12, 19, 24], (0, 0, 480), 0.19); &[] }
            Self::Victory => {
                run(Bell, &[7, 12, 16, 19], (250, 110, 420), 0.22);
                run(Brass, &[0, 12, 19, 24], (700, 0, 1100), 0.12);
                &[]
            }
            Self::Defeat => { run(Sine, &[7, 3, 0, -5], (350, 170, 650), 0.26); &[] }
        };
        notes.extend(glides.iter().map(|&(voice, length_ms, glide, gain)| note(voice, 0, length_ms, glide, gain)));
        render(&notes)
    }
}

/// What every full spin starts with.
const WIND_UP: (Voice, u16, (f32, f32), f32) = (Brass, 150, (170.0, 900.0), 0.28);

#[cfg(test)]
mod tests {
    use super::*;

    /// Its level in each twentieth of a second, in each of five bands, scaled to a length of 1.
    fn shape(samples: &[f32]) -> Vec<f32> {
        const PULLS: [f32; 4] = [0.02, 0.06, 0.18, 0.5];
        let (mut shape, mut lows) = (vec![0.0f32; 5 * 40], [0.0; 4]);
        for (at, &level) in samples.iter().enumerate() {
            let mut rest = level;
            for band in 0..4 {
                lows[band] += PULLS[band] * (rest - lows[band]);
                rest -= lows[band];
                shape[at / 2400 * 5 + band] += lows[band] * lows[band];
            }
            shape[at / 2400 * 5 + 4] += rest * rest;
        }
        let whole: f32 = shape.iter().sum();
        shape.iter().map(|it| (it / whole).sqrt()).collect()
    }

    #[test]
    fn every_cue_is_heard_does_not_clip_or_click_and_each_clear_and_warning_is_like_no_other() {
        let mut shapes: Vec<(Cue, Vec<f32>)> = Vec::new();
        for (index, (cue, name)) in Cue::ALL.into_iter().enumerate() {
            assert_eq!(
                (cue as usize, crate::sound::own::cue_of(name.as_ref())),
                (index, Some(cue))
            );
            let samples = cue.samples();
            let peak = samples.iter().fold(0.0f32, |peak, it| peak.max(it.abs()));
            assert!((0.1..1.0).contains(&peak), "{cue:?} peaks at {peak}");
            assert!(
                samples[0] == 0.0 && samples[samples.len() - 1].abs() < 0.001,
                "{cue:?}"
            );
            if (Cue::Single as usize..=Cue::Card as usize).contains(&index) {
                let shape = shape(&samples);
                for (other, its) in &shapes {
                    let likeness: f32 = shape.iter().zip(its).map(|(a, b)| a * b).sum();
                    assert!(likeness < 0.97, "{cue:?} and {other:?}: {likeness}");
                }
                shapes.push((cue, shape));
            }
        }
    }
}
