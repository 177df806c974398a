//! How each opponent plays alone for 10,000 pieces, and against the one below it.

#[path = "../tests/table/mod.rs"]
mod table;

use std::time::Instant;

use counterstack_bot::Opponent;
use counterstack_shared::replay::Summary;
use counterstack_shared::rules::Preset;
use table::Table;

const PIECES: u32 = 10_000;
const GAMES: u64 = 50;

fn main() {
    let opponents = Opponent::all();
    // Margin time would inflate the attack of so long a game, and guideline has none.
    println!("Alone, up to {PIECES} pieces, guideline rules, seed 1");
    println!("opponent  pieces  topped out  attack/piece  pieces/s  ms/piece");
    for opponent in &opponents {
        let started = Instant::now();
        let mut table = Table::new(Preset::Guideline.rules(), 1, std::slice::from_ref(opponent));
        let summary = Summary::of(table.play(PIECES, &mut drop));
        let (figures, out) = (&summary.players[0], if summary.complete { "yes" } else { "no" });
        let ms = started.elapsed().as_secs_f64() * 1000.0 / f64::from(figures.pieces);
        let (name, pieces, app, pps) = (opponent.name(), figures.pieces, figures.app, figures.pps);
        println!("{name:<9} {pieces:>6} {out:>11} {app:>13.3} {pps:>9.2} {ms:>9.2}");
    }
    println!("\nAgainst the one below, standard rules, both at 2 pieces a second");
    for pair in opponents.windows(2) {
        let pair = [&pair[1], &pair[0]].map(|opponent| opponent.clone().at_pace(2.0).unwrap());
        let won = |&seed: &u64| {
            let mut table = Table::new(Preset::Standard.rules(), seed, &pair);
            table.play(u32::MAX, &mut drop).outcome().is_some_and(|outcome| outcome.winners == [0])
        };
        println!(
            "{} won {} of {GAMES} against {}",
            pair[0].name(),
            (0..GAMES).filter(won).count(),
            pair[1].name()
        );
    }
}
