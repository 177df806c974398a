use counterstack_shared::Name;
use counterstack_shared::formats::replay::Replay;
use counterstack_shared::rules::Preset;
use counterstack_shared::sim::{Action, Setup, Timeline};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The first player drops a piece on every tenth tick, until they are out or `ticks` have passed.
fn subject(players: usize, ticks: Tick, from: Tick, to: Tick) -> Subject {
    let names = (0..players).map(|seat| Name::new(&format!("P{seat}")));
    let mut game = Timeline::new(Setup::free_for_all(Preset::Standard.rules(), 1, names).unwrap());
    while game.game().tick() < ticks && game.game().outcome().is_none() {
        if game.game().tick() % 10 == 9 {
            game.act(0, Action::HardDrop, &mut drop);
        }
        game.end_tick(&mut drop);
    }
    let to = to.min(game.game().tick());
    Subject {
        playback: Playback::new(Replay::of(&game, 0).into()).unwrap(),
        stretch: Stretch { from, to },
        followed: None,
        look: Look::default(),
    }
}

fn finish(making: Making) -> Clip {
    let mut shown = 0.0;
    for progress in making {
        match progress {
            Progress::Working(done) => {
                assert!((std::mem::replace(&mut shown, done)..=1.0).contains(&done))
            }
            Progress::Done(clip) => return clip,
        }
    }
    panic!("there was no clip");
}

/// The delay of each frame, and the picture that they leave.
fn watch(clip: &Clip) -> (Vec<u16>, Vec<[u8; 3]>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&clip.gif[..]).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    assert_eq!([decoder.width(), decoder.height()], clip.size);
    let [width, height] = clip.size.map(usize::from);
    let (mut delays, mut picture) = (Vec::new(), vec![[255, 0, 255]; width * height]);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
            if alpha > 0 {
                picture[(top + at / across) * width + left + at % across] = [red, green, blue];
            }
        }
        delays.push(frame.delay);
    }
    (delays, picture)
}

#[test]
fn a_clip_keeps_time_holds_its_end_and_leaves_the_picture_of_that_moment() {
    let subject = || subject(2, 100, 20, 81);
    let clip = finish(Making::new(subject()));
    let (delays, picture) = watch(&clip);
    assert_eq!(delays.iter().sum::<u16>(), 102 + 100);
    assert!(delays.len() > 25 && delays.iter().all(|&delay| delay >= 2));
    assert!(delays.last().is_some_and(|&delay| delay >= 99));

    let mut film = subject().film(QUALITIES[0]);
    let truth = film.frame(81).pixels.as_flattened();
    let errors = truth.iter().zip(picture.as_flattened());
    let errors = Vec::from_iter(errors.map(|(a, b)| usize::from(a.abs_diff(*b))));
    let (worst, sum) = (errors.iter().max().unwrap(), errors.iter().sum::<usize>());
    assert!(*worst < 40 && sum < 2 * errors.len(), "{worst}, {sum}");
    assert!(clip.gif.len() < 200_000, "{}", clip.gif.len());
}

#[test]
fn a_clip_of_one_tick_has_no_delay_that_a_browser_would_slow() {
    for from in 8..11 {
        let (delays, _) = watch(&finish(Making::new(subject(1, 20, from, from + 1))));
        assert!(delays.iter().all(|&delay| delay >= 2), "{delays:?}");
        assert_eq!(delays.iter().sum::<u16>(), 102);
    }
}

#[test]
fn a_clip_that_starts_late_has_the_effects_of_what_came_before() {
    let subject = subject(2, Tick::MAX, 0, Tick::MAX);
    let end = subject.stretch.to;
    let redness = |film: &mut Film, tick| -> usize {
        let pixels = film.frame(tick).pixels.iter();
        pixels.map(|pixel| usize::from(pixel[0])).sum()
    };
    let mut film = subject.film(QUALITIES[0]);
    let flash = redness(&mut film, end);
    assert!(4 * flash > 5 * redness(&mut film, subject.last_tick()));
}

#[test]
fn a_clip_that_outgrows_the_limit_is_made_again_smaller() {
    let within = |limit| {
        finish(Making {
            limit,
            ..Making::new(subject(1, 50, 0, 40))
        })
    };
    let best = within(CHAT_LIMIT);
    let smaller = within(best.gif.len() - 1);
    assert!(smaller.gif.len() < best.gif.len());
    assert!(smaller.frames_per_second < best.frames_per_second);
    let least = within(0);
    assert!(least.size < best.size);
    assert_eq!(watch(&least).0.iter().sum::<u16>(), 167);
}

#[test]
fn every_board_of_a_crowd_is_in_the_picture() {
    for players in [1, 2, 3, 7, 16] {
        let subject = subject(players, 1, 0, 1);
        let mut film = subject.film(QUALITIES[0]);
        let picture = film.frame(0);
        // The floor of each well and the top of its name are long edges in its player's colour.
        let rims =
            [crate::paint::theme::accent(), crate::paint::theme::rival()].map(<[u8; 4]>::from);
        let is_rim = |pixel: &[u8; 3]| rims.iter().any(|rim| rim[..3] == *pixel);
        let pairs = picture.pixels.iter().zip(&picture.pixels[picture.width..]);
        let edges = Vec::from_iter(pairs.map(|(above, pixel)| is_rim(pixel) && !is_rim(above)));
        let long = edges.split(|is_edge| !is_edge).filter(|run| run.len() > 40);
        assert_eq!(long.count(), 2 * players);
    }
}

#[test]
fn another_thread_draws_in_the_language_of_the_one_that_asked() {
    let in_language = |code| {
        messages::speak(Some(code));
        let making = Making::new(subject(1, 5, 0, 1));
        std::thread::spawn(|| finish(making).gif).join().unwrap()
    };
    assert!(in_language("ja") != in_language("en"));
}

#[test]
fn marking_starts_from_the_last_ten_seconds() {
    let marked = |playhead, ticks| Stretch::up_to(playhead, ticks).map(|it| (it.from, it.to));
    assert_eq!(marked(1000, 5000), Some((400, 1000)));
    assert_eq!(marked(0, 5000), Some((0, 600)));
    assert_eq!(marked(0, 30), Some((0, 30)));
    assert_eq!(marked(0, 0), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn a_mark_goes_where_it_is_put_and_the_stretch_stays_one_that_can_be_saved(
        ticks in prop_oneof![1..5u32, 1..100_000u32],
        marks in prop::collection::vec((any::<bool>(), any::<Tick>()), 1..8),
    ) {
        let mut stretch = Stretch::up_to(0, ticks).unwrap();
        for (is_start, tick) in marks {
            let tick = tick % (ticks + 1);
            if is_start {
                stretch.start_at(tick, ticks);
                prop_assert!(stretch.from == tick || tick == ticks);
            } else {
                stretch.end_at(tick);
                prop_assert!(stretch.to == tick || tick == 0);
            }
            prop_assert!(stretch.from < stretch.to && stretch.to <= ticks);
            prop_assert!(stretch.ticks() <= Stretch::LONGEST);
        }
    }
}
