//! The questions and notices over a server's lobby.

use counterstack_shared::Name;
use counterstack_shared::net::{MoveCode, PlayerId, Query, ReplayId};
use macroquad::math::Rect;

use super::ask;
use crate::messages::{tr, tr_with};
use crate::paint::{Cut, Qr, Style, theme};
use crate::platform;
use crate::play::online::{Intent, OnlineGame};
use crate::screens::shell::Shell;
use crate::ui::{self, Field, GAP, ROW, Ui};

pub(super) enum Dialog {
    /// With the name that is being typed, and what the player has asked for.
    Consent(Field, Option<Intent>),
    Publish(Vec<u8>),
    Published(ReplayId, String, Option<Qr>),
    /// This device's identity, for another.
    Code(String, Option<Qr>),
    /// With whether what was last entered is no code.
    EnterCode(Field, bool),
    TakeOver(MoveCode),
    Unblock(PlayerId, Name),
    Erase,
}

/// A code or a link, to read or to scan. Returns the place for the buttons.
fn poster(
    ui: &mut Ui,
    (title, detail): (&str, &str),
    (text, size): (&str, f32),
    qr: Option<&Qr>,
) -> Rect {
    let mut area = ui.dialog(
        (title, theme::TEXT),
        detail,
        if ui.canvas.is_short() { 4 } else { 6 },
    );
    let foot = area.cut_bottom(ui.target(ROW), GAP);
    ui.canvas.text(
        area.cut_bottom(34.0, 4.0),
        text,
        Style::body(size).color(theme::accent()).centre(),
    );
    qr.into_iter().for_each(|qr| ui.canvas.qr(area, qr));
    foot
}

impl Dialog {
    pub(super) fn consent(name: &Name, then: Intent) -> Self {
        let given = if *name == Name::new("") {
            ""
        } else {
            name.as_str()
        };
        Self::Consent(Field::new(given, Name::MAX_CHARS), Some(then))
    }

    pub(super) fn published(id: ReplayId, link: String) -> Self {
        let qr = Qr::of(&link);
        Self::Published(id, link, qr)
    }

    pub(super) fn code(code: String, link: &str) -> Self {
        Self::Code(code, Qr::of(link).filter(|_| link.contains("://")))
    }

    /// Returns what to do, once it is closed.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        game: &OnlineGame,
    ) -> Option<Vec<Intent>> {
        let server = game.server();
        let agreed = |answer: Option<&str>, intent: Intent| {
            answer.map(|it| Vec::from_iter((it == "agree").then_some(intent)))
        };
        let is_closed = |ui: &mut Ui, place, label| {
            ui.button("cancel", place, label) || ui.take(ui::Intent::Back)
        };
        match self {
            Self::Consent(name, then) => {
                let mut rows = ui.dialog(
                    (tr("consent"), theme::TEXT),
                    &tr_with("consent_detail", &[("server", &server)]),
                    2,
                );
                let entered = ui.labelled_field(
                    "name",
                    rows.cut_top(ui.target(ROW), GAP),
                    tr("your_name"),
                    name,
                );
                let [agree, cancel] = rows.columns(GAP);
                if ui.button("agree", agree, tr("consent_agree")) || entered {
                    return Some(vec![Intent::Rename(Name::new(&name.text())), then.take()?]);
                }
                is_closed(ui, cancel, tr("cancel")).then(Vec::new)
            }
            Self::Publish(file) => {
                let answer = ui.question(
                    tr("publish_question"),
                    &tr_with("publish_detail", &[("server", &server)]),
                    &[("agree", tr("publish"))],
                );
                answer.and_then(|_| {
                    agreed(answer, Intent::Query(Query::Publish, std::mem::take(file)))
                })
            }
            Self::Published(id, link, qr) => {
                let [copy, withdraw, close] =
                    poster(ui, (tr("publish_done"), ""), (link, 15.0), qr.as_ref()).columns(6.0);
                if ui.button("copy", copy, tr("room_copy_link")) {
                    platform::copy(link);
                    shell.inform(tr("room_copied"));
                }
                if ui.button("withdraw", withdraw, tr("publish_withdraw")) {
                    return Some(vec![ask(Query::Withdraw(id.clone()))]);
                }
                is_closed(ui, close, tr("ok")).then(Vec::new)
            }
            Self::Code(code, qr) => {
                let foot = poster(
                    ui,
                    (tr("account_offer"), tr("account_offer_detail")),
                    (code, 28.0),
                    qr.as_ref(),
                );
                is_closed(ui, foot, tr("ok")).then(Vec::new)
            }
            Self::EnterCode(field, is_wrong) => {
                let detail = if *is_wrong {
                    tr("account_not_a_code")
                } else {
                    tr("account_take_detail")
                };
                let mut rows = ui.dialog((tr("account_take"), theme::TEXT), detail, 2);
                let entered = ui.field(
                    "code",
                    rows.cut_top(ui.target(ROW), GAP),
                    field,
                    "XXXX-XXXX-XXXX-XXXX",
                );
                let [go, cancel] = rows.columns(GAP);
                if ui.button("go", go, tr("ok")) || entered {
                    *is_wrong = true;
                    *self = Self::TakeOver(MoveCode::read(&field.text())?);
                    ui.change_screen(None);
                    return None;
                }
                is_closed(ui, cancel, tr("cancel")).then(Vec::new)
            }
            Self::TakeOver(code) => {
                let answer = ui.question(
                    tr("account_take_question"),
                    tr("account_take_warning"),
                    &[("agree", tr("account_take_agree"))],
                );
                agreed(answer, Intent::TakeIdentity(*code))
            }
            Self::Unblock(player, name) => agreed(
                ui.question(name.as_str(), "", &[("agree", tr("account_unblock"))]),
                ask(Query::Unblock(*player)),
            ),
            Self::Erase => {
                let detail = tr_with("account_erase_detail", &[("server", &server)]);
                agreed(
                    ui.question(
                        tr("account_erase_question"),
                        &detail,
                        &[("agree", tr("account_erase"))],
                    ),
                    ask(Query::Erase),
                )
            }
        }
    }
}
