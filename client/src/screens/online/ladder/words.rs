//! How ratings, ranks and boards are put into words.

use counterstack_shared::net::{Board, Rank, Standing};
use macroquad::color::Color;

use crate::messages::{tr, tr_with};
use crate::paint::theme;
use crate::play::trial;

pub(in crate::screens::online) fn rank(standing: &Standing) -> &'static str {
    match standing.rank() {
        None => tr("rank_provisional"),
        Some(Rank::Iron) => tr("rank_iron"),
        Some(Rank::Bronze) => tr("rank_bronze"),
        Some(Rank::Silver) => tr("rank_silver"),
        Some(Rank::Gold) => tr("rank_gold"),
        Some(Rank::Platinum) => tr("rank_platinum"),
        Some(Rank::Diamond) => tr("rank_diamond"),
        Some(Rank::Master) => tr("rank_master"),
    }
}

pub(in crate::screens::online) fn color(standing: &Standing) -> Color {
    match standing.rank() {
        None => theme::muted(),
        Some(Rank::Iron | Rank::Silver) => theme::TEXT,
        Some(Rank::Bronze) => theme::CORAL,
        Some(Rank::Gold) => theme::AMBER,
        Some(Rank::Platinum) => theme::accent(),
        Some(Rank::Diamond) => theme::AZURE,
        Some(Rank::Master) => theme::rival(),
    }
}

pub(in crate::screens::online) fn rating(standing: &Standing) -> String {
    format!("{}  ·  {}", standing.rating, rank(standing))
}

pub(in crate::screens::online) fn record(standing: &Standing) -> String {
    tr_with(
        "rated_record",
        &[("won", &standing.wins), ("lost", &standing.losses)],
    )
}

pub(super) fn board(board: Board) -> &'static str {
    match board.trial() {
        Some(of) => trial::wording(of).0,
        None if board == Board::Programs => tr("ladder_programs"),
        None => tr("ladder_people"),
    }
}

pub(super) fn result(board: Board, result: u64) -> String {
    board
        .trial()
        .map(|of| trial::write(of, result))
        .unwrap_or_default()
}
