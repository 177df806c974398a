//! A room's chat, and its notices.

use std::collections::VecDeque;
use std::time::Duration;

use counterstack_shared::net::{ChatText, Notice, RoomRequest};
use macroquad::math::Rect;

use crate::messages::{card_called, explain, rules_name, sentence, tr, tr_with};
use crate::paint::{Cut, Style};
use crate::ui::{Field, GAP, Ui};

const LINES_KEPT: usize = 50;

pub(super) struct Chat {
    notices: VecDeque<Notice>,
    draft: Field,
    shown_at: Duration,
}

pub(super) fn wording(notice: &Notice) -> String {
    match notice {
        Notice::Chat(name, text) => tr_with("notice_chat", &[("name", name), ("text", text)]),
        Notice::Joined(name) => tr_with("notice_joined", &[("name", name)]),
        Notice::Left(name) => tr_with("notice_left", &[("name", name)]),
        Notice::Dropped(name) => tr_with("notice_dropped", &[("name", name)]),
        Notice::Returned(name) => tr_with("notice_returned", &[("name", name)]),
        Notice::TimedOut(name) => tr_with("notice_timed_out", &[("name", name)]),
        Notice::Kicked(name) => tr_with("notice_kicked", &[("name", name)]),
        Notice::NewHost(name) => tr_with("notice_new_host", &[("name", name)]),
        Notice::Drafted(name, card) => tr_with(
            "notice_drafted",
            &[("name", name), ("card", &card_called(card.as_str()))],
        ),
        Notice::NewTerms(rules) => tr_with("notice_terms", &[("rules", &rules_name(rules))]),
        Notice::Handicap(name, handicap) => tr_with(
            "notice_handicap",
            &[("name", name), ("level", &handicap.level())],
        ),
        Notice::CalledOff(name) => tr_with("notice_called_off", &[("name", name)]),
        Notice::Aborted(name) => tr_with("notice_aborted", &[("name", name)]),
        Notice::Renamed(old, new) => tr_with("notice_renamed", &[("old", old), ("new", new)]),
        Notice::Seated(name, true) => tr_with("notice_seated", &[("name", name)]),
        Notice::Seated(name, false) => tr_with("notice_benched", &[("name", name)]),
        Notice::Act(act) => sentence(&explain(act)),
        Notice::WatchingInstead => tr("notice_watching").to_owned(),
        Notice::ShuttingDown => tr("notice_shutting_down").to_owned(),
    }
}

impl Chat {
    pub(super) fn new() -> Self {
        Self {
            notices: VecDeque::new(),
            draft: Field::new("", ChatText::MAX_CHARS),
            shown_at: Duration::ZERO,
        }
    }

    /// On a narrow screen another tab can be in its place.
    pub(super) fn was_shown(&self, now: Duration) -> bool {
        now < self.shown_at + crate::ui::LONGEST_FRAME
    }

    pub(super) fn add(&mut self, notice: Notice) {
        // Stepping through choices is one change.
        self.notices.pop_front_if(|last| match (&*last, &notice) {
            (Notice::Handicap(before, _), Notice::Handicap(name, _)) => before == name,
            pair => matches!(pair, (Notice::NewTerms(_), Notice::NewTerms(_))),
        });
        self.notices.truncate(LINES_KEPT - 1);
        self.notices.push_front(notice);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, mut area: Rect) -> Option<RoomRequest> {
        self.shown_at = ui.now;
        let mut line = area.cut_bottom(ui.target(44.0), GAP);
        let send = line.cut_right(80.0, 6.0);
        let sent = ui.field("chat", line, &mut self.draft, tr("chat_hint"))
            | ui.button("send", send, tr("chat_send"));
        area = area.inset(4.0, 0.0);
        for notice in &self.notices {
            // Its place tells a notice from a player who imitates one.
            let style = if matches!(notice, Notice::Chat(..)) {
                Style::body(15.0)
            } else {
                Style::body(14.0).muted().centre()
            };
            let text = wording(notice);
            let height = style.wrap(&text, area.w).len() as f32 * style.line_height();
            if height > area.h {
                break;
            }
            ui.canvas
                .paragraph(area.cut_bottom(height, 3.0), &text, style);
        }
        let text = sent
            .then(|| ChatText::new(&self.draft.text()))
            .filter(|text| !text.is_empty())?;
        self.draft.set("");
        Some(RoomRequest::Chat(text))
    }
}
