//! How each opponent plays alone for 10,000 pieces. `counterstack-bot arena` compares two.

#[path = "../tests/table/mod.rs"]
mod table;

use std::time::Instant;

use counterstack_bot::Opponent;
use counterstack_shared::replay::Summary;
use counterstack_shared::rules::Preset;
use table::Table;

const PIECES: u32 = 10_000;

fn main() {
    // Margin time would inflate the attack of so long a game, and guideline has none.
    println!("Alone, up to {PIECES} pieces, guideline rules, seed 1");
    println!("opponent  pieces  topped out  attack/piece  pieces/s  ms/piece");
    for opponent in &Opponent::all() {
        let started = Instant::now();
        let mut table = Table::new(Preset::Guideline.rules(), 1, std::slice::from_ref(opponent));
        let summary = Summary::of(table.play(PIECES, &mut drop));
        let (figures, out) = (&summary.players[0], if summary.complete { "yes" } else { "no" });
        let ms = started.elapsed().as_secs_f64() * 1000.0 / f64::from(figures.pieces);
        let (name, pieces, app, pps) = (opponent.name(), figures.pieces, figures.app, figures.pps);
        println!("{name:<9} {pieces:>6} {out:>11} {app:>13.3} {pps:>9.2} {ms:>9.2}");
    }
}
