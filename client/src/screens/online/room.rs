//! A room between rounds: its invite, members, settings and chat.

use counterstack_bot::Opponent;
use counterstack_shared::Name;
use counterstack_shared::net::{Member, MemberId, ReplayLink, Room, RoomRequest};

use macroquad::math::Rect;

use super::caption::{score_of, team_name};
use super::chat::Chat;
use super::invitation::Invitation;
use super::reach::ReachAction;
use super::room_dialogs::{confirm, cpu_dialog, member_dialog};
use super::room_settings;
use crate::messages::{tr, tr_with};
use crate::paint::{Canvas, Cut, Icon, Style, theme};
use crate::play::online;
use crate::profile::rulebook::Rulebook;
use crate::screens::shell::Shell;
use crate::ui::{Field, GAP, Intent, List, ROW, Ui};

/// What the player asked for.
pub(super) enum RoomAction {
    Send(online::Intent),
    Copy(String),
    Reach(ReachAction),
    Settings,
    ReadRules,
    EditRules,
    ScreenLink,
    /// Mute, block or report this member.
    Conduct(MemberId, Name),
    PlanEvent,
    WatchReplay(ReplayLink),
    WarmUp,
}

impl RoomAction {
    pub(super) fn ask(request: RoomRequest) -> Self {
        Self::Send(online::Intent::Ask(request))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Players,
    Settings,
    Chat,
}

enum Dialog {
    /// With the name that is being typed, for oneself.
    Member(MemberId, Field),
    Cpu,
    Share,
    /// With the change of settings that would end it, if one would.
    EndSet(Option<RoomRequest>),
    Leave,
}

pub(super) struct RoomView {
    pub(super) chat: Chat,
    pub(super) invitation: Invitation,
    /// Whether the server does.
    pub(super) keeps_replays: bool,

    members: List,
    /// Which panel is shown where there is room for only one.
    tab: Tab,
    dialog: Option<Dialog>,
    /// The CPUs on offer, read when they are first wanted, and the one that is picked.
    cpus: Option<(Vec<Opponent>, usize)>,
}

impl RoomView {
    pub(super) fn new() -> Self {
        Self {
            chat: Chat::new(),
            invitation: Invitation::default(),
            keeps_replays: false,

            members: List::default(),
            tab: Tab::Players,
            dialog: None,
            cpus: None,
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &Shell,
        room: &Room,

        round_running: bool,
    ) -> Option<RoomAction> {
        let me = room.roster.member(room.you)?;
        let is_covered = self.dialog.is_some();
        let action = ui.beneath(is_covered, |ui| {
            self.page(ui, &shell.profile.rulebook, room, me, round_running)
        });
        let Some(dialog) = self.dialog.as_mut().filter(|_| is_covered) else {
            return self.confirmed(room, action?);
        };
        let (action, stays) = match dialog {
            Dialog::Cpu => self.cpu_dialog(ui, shell),
            Dialog::Share => self.invitation.dialog(ui),
            Dialog::Leave => confirm(
                ui,
                tr("room_leave_question"),
                tr("round_leave"),
                RoomAction::Send(online::Intent::LeaveRoom),
            ),
            Dialog::EndSet(change) => {
                let answer = if change.is_some() {
                    tr("room_call_off")
                } else {
                    tr("abort")
                };
                confirm(
                    ui,
                    tr("end_set_question"),
                    answer,
                    RoomAction::Send(online::Intent::EndSet(change.clone())),
                )
            }
            Dialog::Member(id, name) => room.roster.member(*id).map_or((None, false), |member| {
                member_dialog(ui, room, member, name)
            }),
        };
        if !stays || ui.take(Intent::Back) {
            self.dialog = None;
        }
        action
    }

    pub(super) fn cpu_dialog(&mut self, ui: &mut Ui, shell: &Shell) -> (Option<RoomAction>, bool) {
        let (roster, chosen) = self
            .cpus
            .get_or_insert_with(|| (Opponent::roster(&shell.profile.home).0, 0));
        cpu_dialog(ui, roster, chosen)
    }

    /// Holds back an action that would end the set, until the host has been asked.
    pub(super) fn confirmed(&mut self, room: &Room, action: RoomAction) -> Option<RoomAction> {
        match action {
            RoomAction::Send(online::Intent::Ask(RoomRequest::Configure(new)))
                if room.roster.mid_set && new.starts_afresh(&room.settings) =>
            {
                self.dialog = Some(Dialog::EndSet(Some(RoomRequest::Configure(new))));
                None
            }
            action => Some(action),
        }
    }

    fn page(
        &mut self,
        ui: &mut Ui,
        book: &Rulebook,
        room: &Room,
        me: &Member,

        round_running: bool,
    ) -> Option<RoomAction> {
        let (mut column, back) = ui.page(&tr_with("room_title", &[("name", &room.name)]), 1200.0);
        // Escape also closes results and dialogs, so one press too many must not walk out on others.
        let alone = room.roster.members.len() == 1;
        if back && !alone {
            self.dialog = Some(Dialog::Leave);
        }
        let mut actions =
            vec![(back && alone).then_some(RoomAction::Send(online::Intent::LeaveRoom))];
        ui.prefer_focus(if alone { "copy" } else { "main" });
        let is_short = ui.canvas.is_short();
        let mut foot = column.cut_bottom(ui.target(54.0), if is_short { 6.0 } else { 0.0 });
        let mut buttons = if is_short {
            foot.cut_right(foot.w * 0.55, GAP)
        } else {
            foot.centred(720.0, foot.h)
        };
        let can_abort = room.roster.host == room.you && (round_running || room.roster.mid_set);
        let abort = can_abort.then(|| buttons.cut_right(buttons.w * 0.3, GAP));
        let [main, role] = buttons.columns(GAP);
        if round_running {
            actions.push(
                ui.button("main", main, tr("room_watch_round"))
                    .then_some(RoomAction::Send(online::Intent::ShowRound)),
            );
        } else if room.draft.open_to(room.you).is_some() {
            actions.push(
                ui.button("main", main, tr("draft_pick"))
                    .then_some(RoomAction::Send(online::Intent::ShowDraft)),
            );
        } else {
            let (label, request) = match (me.watching, me.ready) {
                (true, _) => (tr("room_take_seat"), RoomRequest::Watch(false)),
                (false, true) => (tr("room_unready"), RoomRequest::Ready(false)),
                (false, false) => (tr("room_ready"), RoomRequest::Ready(true)),
            };
            actions.push(
                ui.button("main", main, label)
                    .then_some(RoomAction::ask(request)),
            );
        }
        let (label, action) = if me.watching || round_running {
            (
                tr("round_leave"),
                RoomAction::Send(online::Intent::LeaveRoom),
            )
        } else {
            (
                tr("room_spectate"),
                RoomAction::ask(RoomRequest::Watch(true)),
            )
        };
        actions.push(ui.button("role", role, label).then_some(action));
        if abort.is_some_and(|rect| ui.button("abort", rect, tr("abort"))) {
            self.dialog = Some(Dialog::EndSet(None));
        }
        ui.canvas.text(
            if is_short {
                foot
            } else {
                column.cut_bottom(44.0, 0.0)
            },
            &status(room, me, round_running),
            Style::body(17.0).color(theme::AMBER).centre(),
        );

        let line = ui.target(38.0);
        let is_narrow = column.w < 600.0;
        let mut policy = column.cut_bottom(line, 6.0);
        let words = if self.keeps_replays {
            tr("policy_present")
        } else {
            tr("policy_none")
        };
        let width = if is_narrow {
            (policy.w - GAP) / 2.0
        } else {
            190.0
        };
        let settings = ui.button(
            "own settings",
            policy.cut_right(width, GAP),
            tr("room_own_settings"),
        );
        actions.push(settings.then_some(RoomAction::Settings));
        if self.keeps_replays {
            let asked = ui.button("kept", policy.cut_right(width, GAP), tr("kept"));
            actions.push(asked.then_some(RoomAction::Send(online::Intent::ListReplays)));
            policy = if is_narrow {
                column.cut_bottom(38.0, 2.0)
            } else {
                policy
            };
        }
        let style = Style::body(14.0).color(if self.keeps_replays {
            theme::TEXT
        } else {
            theme::muted()
        });
        let lines = style.wrap(words, policy.w).len() as f32;
        ui.canvas.fitted_paragraph(
            policy.centred(policy.w, lines * style.line_height() + 0.5),
            words,
            style,
        );

        let mut sharing = column.cut_top(ui.target(if is_short { 44.0 } else { ROW }), GAP);
        let screen = match is_narrow {
            true => column.cut_bottom(line, 6.0),
            false => sharing.cut_right(110.0, GAP),
        };
        let (copied, shares) = self.invitation.line(ui, sharing);
        let projects = ui.button("screen", screen, tr("screen_button"));
        actions.push(projects.then_some(RoomAction::ScreenLink));
        actions.push(copied);
        if shares {
            self.dialog = Some(Dialog::Share);
        }

        let tabs = [
            (Tab::Players, "players tab", tr("room_players")),
            (Tab::Settings, "settings tab", tr("settings")),
            (Tab::Chat, "chat tab", tr("room_chat")),
        ];
        let side_by_side = column.w >= 1000.0 && !(is_short && ui.by_touch);
        let places: [Rect; 3] = if side_by_side {
            column
        } else {
            column.cut_top(ui.target(40.0), GAP)
        }
        .columns(GAP);
        for ((tab, id, title), place) in tabs.into_iter().zip(places) {
            if !side_by_side && ui.tab(id, place, title, self.tab == tab) {
                self.tab = tab;
            }
            if side_by_side || self.tab == tab {
                let mut inner = ui.panel(if side_by_side { place } else { column });
                if side_by_side && !is_short {
                    ui.canvas.text(
                        inner.cut_top(26.0, GAP).inset(4.0, 0.0),
                        title,
                        Style::display(17.0).muted(),
                    );
                }
                actions.push(self.panel(ui, tab, inner, room, book));
            }
        }
        actions.into_iter().flatten().next()
    }

    fn panel(
        &mut self,
        ui: &mut Ui,
        tab: Tab,
        mut area: Rect,
        room: &Room,
        book: &Rulebook,
    ) -> Option<RoomAction> {
        let is_host = room.roster.host == room.you;
        let players = room.roster.players().count() as u8;
        match tab {
            Tab::Chat => self.chat.show(ui, area).map(RoomAction::ask),
            Tab::Settings => room_settings::show(ui, area, book, &room.settings, players, is_host),
            Tab::Players => {
                let mut offers = is_host.then(|| match area.w > 800.0 {
                    true => area.cut_right(380.0, GAP).cut_top(ui.target(44.0), 0.0),
                    false => area.cut_bottom(ui.target(44.0), GAP),
                });
                let add = offers.as_mut().filter(|_| players < room.settings.seats);
                let add = add.map(|line| line.cut_left((line.w - GAP) / 2.0, GAP));
                let mut members: Vec<&Member> = room.roster.members.iter().collect();
                members.sort_by_key(|member| (member.watching, member.team));
                let chosen = ui.list(
                    "members",
                    area,
                    &mut self.members,
                    (members.len(), 52.0),
                    |canvas, row, index| member_row(canvas, row, room, members[index]),
                );
                if let Some(member) = chosen.map(|index| members[index]) {
                    self.dialog = Some(Dialog::Member(
                        member.id,
                        Field::new(member.name.as_str(), Name::MAX_CHARS),
                    ));
                }
                if players < room.settings.seats {
                    area.cut_top(members.len() as f32 * (ui.target(52.0) + 6.0), 0.0);
                    self.invitation.poster(ui, area);
                }
                if add.is_some_and(|rect| ui.button("cpu", rect, tr("room_add_cpu"))) {
                    self.dialog = Some(Dialog::Cpu);
                }
                let plans = offers.is_some_and(|rect| ui.button("event", rect, tr("event_hold")));
                plans.then_some(RoomAction::PlanEvent)
            }
        }
    }
}

/// What the room is waiting for.
fn status(room: &Room, me: &Member, round_running: bool) -> String {
    let unready: Vec<&str> = room
        .roster
        .players()
        .filter(|player| !player.ready || player.away)
        .map(|player| player.name.as_str())
        .collect();
    let first_team = room.roster.players().next().and_then(|player| player.team);
    if round_running {
        tr("room_round_running").to_owned()
    } else if room.roster.players().count() < 2 {
        tr("room_waiting").to_owned()
    } else if first_team.is_some()
        && room
            .roster
            .players()
            .all(|player| player.team == first_team)
    {
        tr("room_one_team").to_owned()
    } else if !me.ready && !me.watching {
        tr("room_ready_up").to_owned()
    } else if room.draft.offers.iter().any(|offer| offer.picked.is_none()) {
        tr("room_drafting").to_owned()
    } else if unready.is_empty() {
        tr("room_starting").to_owned()
    } else {
        tr_with("room_waiting_for", &[("names", &unready.join(", "))])
    }
}

fn member_row(canvas: &mut Canvas, mut row: Rect, room: &Room, member: &Member) {
    let mark = row.cut_left(24.0, 12.0).centred(24.0, 24.0);
    if member.ready && !member.away {
        canvas.rounded(mark, 12.0, theme::accent());
        canvas.icon(Icon::Tick, mark.center(), 14.0, theme::INK);
    } else if !member.watching {
        canvas.outline(mark, 12.0, 2.0, theme::line());
    }
    if !member.watching {
        canvas.text(
            row.cut_right(36.0, 4.0),
            &score_of(room, member).to_string(),
            Style::display(24.0).right(),
        );
    }
    let team = member.team.map(team_name);
    let link = if member.away {
        tr("room_away").to_owned()
    } else {
        tr_with("milliseconds", &[("ms", &member.ping_ms)])
    };
    let level = member.handicap.level();
    let handicap = (level > 0).then(|| tr_with("handicap_tag", &[("level", &level)]));
    let tags = [
        (member.id == room.you).then(|| tr("room_you")),
        (member.id == room.roster.host).then(|| tr("room_host")),
        member.cpu.then(|| tr("room_cpu")),
        member.watching.then(|| tr("room_watching")),
        team.as_deref(),
        handicap.as_deref(),
        Some(&link),
    ];
    let mut lower = row.inset(0.0, 6.0);
    let color = if member.away || member.watching {
        theme::muted()
    } else {
        let own = room.roster.member(room.you).and_then(|me| me.team);
        member
            .team
            .map_or(theme::TEXT, |team| theme::of_team(team, own))
    };
    canvas.text(
        lower.cut_top(23.0, 0.0),
        member.name.as_str(),
        Style::display(18.0).color(color),
    );
    canvas.text(
        lower,
        &tags.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        Style::body(13.0).muted(),
    );
}
