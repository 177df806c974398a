//! Ending a round with no result: because a player missed its start, or on the host's word.

use counterstack_shared::net::{Notice, ServerMessage};

use super::Room;
use super::set::INTERMISSION;
use super::table::{MAIN, TableId};
use crate::context::Context;
use crate::events::Event;

impl Room {
    /// Those who are there stay ready, so with two sides left they are dealt another round.
    pub(super) fn call_off_if_start_missed(&mut self, context: &mut Context, at: TableId) {
        let table = &self.tables[at];
        let Some(round) = &table.round else { return };
        let seats = round.missed_start();
        if seats.is_empty() {
            return;
        }
        let absent: Vec<_> = seats
            .iter()
            .map(|&seat| table.lineup[seat].clone())
            .collect();
        self.call_off_round(context, at);
        self.note_rated_absence(&seats);
        for player in absent {
            // Or a client that is connected and never plays would be dealt round after round.
            if let Some(index) = self
                .index_of(player.member)
                .filter(|_| self.rated.is_none())
            {
                self.occupants[index].member.ready = false;
            }
            let notice = ServerMessage::Notice(Notice::CalledOff(player.name));
            self.send_to_table(context, at, &notice);
        }
        if at == MAIN && !self.has_two_sides(at) {
            self.call_off_set(context, at);
        } else if !self.set_has_result(at) {
            self.end_set(context, at);
        }
    }

    /// With nothing to stop it does nothing: the round may have ended while the request travelled.
    pub(super) fn abort(&mut self, context: &mut Context, host_index: usize) {
        if !self.is_mid_set() {
            return;
        }
        if self.is_playing() {
            self.call_off_round(context, MAIN);
        }
        self.call_off_set(context, MAIN);
        self.tell(
            context,
            Notice::Aborted(self.occupants[host_index].member.name.clone()),
        );
    }

    pub(super) fn call_off_round(&mut self, context: &mut Context, at: TableId) {
        let table = &mut self.tables[at];
        let Some(round) = table.round.take() else {
            return;
        };

        tracing::info!(room = self.id.0, "round called off");
        context.emit(Event::RoundCalledOff);
        table.audience.forget_round();
        table.called_off = Some(round.id);
        table.attendance = None;
        // Programs are ready again at once, which would leave no time to read why.
        table.next_round_at = context.now + INTERMISSION;
        self.send_to_table(context, at, &ServerMessage::RoundCalledOff(round.id));
        self.roster_changed = true;
    }
}
