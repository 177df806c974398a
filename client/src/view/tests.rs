use counterstack_shared::formats::replay::{Playback, Recording};

use super::*;
use crate::paint::{Look, Weather};

const SIZE: [u16; 2] = [320, 180];

/// Calls `look` at some moments of a stored duel, each a few ticks after an attack or an offset.
fn after_attacks(mut look: impl FnMut(&mut MatchView, &Match, Duration)) {
    let file = include_bytes!("../../../shared/tests/replays/v3-standard.csreplay");
    let recording = Recording::from_bytes(file).unwrap();
    let mut playback = Playback::new(recording.last().clone().into()).unwrap();
    playback.seek(0);
    let (mut view, mut due, mut seen) = (MatchView::default(), None, 0);
    while seen < 8 {
        let tick = playback.game().tick() + 1;
        let goes_on = playback.step(&mut |event| {
            view.recent
                .retain(|it| age(it.0, time_of(tick)) < effects::LONGEST);
            view.observe(time_of(tick), event);
            if matches!(event, Event::Locked { lock, .. } if lock.sent + lock.cancelled > 0) {
                due.get_or_insert(tick + 1 + seen);
            }
        });
        assert!(goes_on, "the duel has too few attacks");
        if due.take_if(|due| *due == tick).is_some() {
            look(&mut view, playback.game(), time_of(tick));
            seen += 1;
        }
    }
}

fn picture(view: &mut MatchView, game: &Match, now: Duration, look: &Look) -> (Vec<[u8; 3]>, f32) {
    let mut ui = Ui::on(Canvas::in_memory(SIZE[0], SIZE[1]));
    ui.canvas.wear(look);
    ui.now = now;
    let area = ui.canvas.bounds();
    view.draw(&mut ui, area, &Scene::of(game, Some(0)));
    assert_ne!(ui.weather, Weather::default());
    (
        ui.canvas.develop().pixels.clone(),
        ui.canvas.pixels_per_unit(),
    )
}

#[test]
fn no_effect_changes_a_block() {
    let look = Look {
        shake: 0,
        ..Look::default()
    };
    after_attacks(|view, game, now| {
        let (lively, scale) = picture(view, game, now, &look);
        let (plain, _) = picture(&mut MatchView::default(), game, now, &look);
        assert_ne!(lively, plain);
        for (place, seat) in view.laid_out.as_ref().unwrap().1.iter().zip(game.seats()) {
            let cells = (0..20).flat_map(|y| (0..10).map(move |x| (x, y)));
            let filled = cells.filter(|&(x, y)| seat.stack().board().is_filled(x, y));
            for (x, y) in filled.chain(
                seat.falling()
                    .into_iter()
                    .flat_map(|it| it.placement().cells()),
            ) {
                let at = place.cell_at(x, y).center() * scale;
                let pixel = at.y as usize * usize::from(SIZE[0]) + at.x as usize;
                assert_eq!(lively[pixel], plain[pixel], "cell {x}, {y}");
            }
        }
    });
}

#[test]
fn a_spike_adds_up_attacks_until_there_is_a_pause() {
    let mut sample = None;
    after_attacks(|view, _, _| {
        sample = view.recent.iter().find_map(|it| match it.1 {
            Event::Locked { lock, .. } => Some(lock),
            _ => None,
        });
    });
    let (mut lock, mut view) = (sample.unwrap(), MatchView::default());
    (lock.sent, lock.cancelled) = (3, 1);
    let totals = [0, 900, 1800, 2700, 3800].map(|ms| {
        view.observe(Duration::from_millis(ms), Event::Locked { seat: 1, lock });
        view.spikes[1].1
    });
    assert_eq!(totals, [4, 8, 12, 16, 4]);
}
