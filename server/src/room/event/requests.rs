//! What the members of an event's room can ask of it.

use counterstack_shared::net::{EventRequest, Refusal, Ruling};
use counterstack_shared::tournament::{Act, Bench, Rating, Stage, TournamentError};

use crate::context::Context;
use crate::limits::PASSWORD_GUESSES;
use crate::room::Room;

impl Room {
    pub(in crate::room) fn event_request(
        &mut self,
        context: &mut Context,
        index: usize,
        request: EventRequest,
    ) -> Result<(), Refusal> {
        let asker = &self.occupants[index];
        let (member, name) = (asker.member.id, asker.member.name.clone());
        let as_organiser = self
            .organises(asker)
            .then_some(())
            .ok_or(TournamentError::NotOrganiser);
        match request {
            EventRequest::Plan(plan) if self.event.is_none() => match member == self.host {
                true => self.begin_event(context, index, plan)?,
                false => return Err(Refusal::NotHost),
            },
            _ if self.event.is_none() => return Err(TournamentError::NoEvent.into()),
            EventRequest::Plan(plan) => {
                as_organiser?;
                let (was_public, is_public) = (self.tournament()?.plan().public, plan.public);
                self.tournament()?.replan(plan)?;
                if is_public != was_public {
                    self.announce_act(context, Act::Published(is_public));
                }
            }
            EventRequest::Enter => self.join_in(context, index)?,
            EventRequest::SitOut => {
                self.require_not_playing(member)?;
                self.bench(context, &name, Bench::Own)?
            }
            // It is sent unasked, so it is never refused.
            EventRequest::Rating(rating) => _ = self.tournament()?.rate(&name, Rating::Own(rating)),
            EventRequest::View(viewing) => self.view(context, index, viewing)?,
            EventRequest::Organise(guess) => {
                let key = asker.caller.id;
                let may_guess = self.guesses.spend(PASSWORD_GUESSES, context.now);
                let event = self.hosted()?;
                if !may_guess {
                    return Err(Refusal::TooManyMessages);
                } else if !event.password.is_some_and(|it| it.is(&guess)) {
                    return Err(TournamentError::WrongPassword.into());
                }
                event.record.organiser = Some((key, name.clone()));
                self.announce_act(context, Act::Organises(name));
            }
            EventRequest::Resume => {
                let is_left_paused =
                    self.event_stage() == Some(Stage::Paused) && self.organiser().is_none();
                if !(is_left_paused && self.tournament()?.find(&name).is_some()) {
                    as_organiser?;
                }
                if self.event_stage() != Some(Stage::Running) {
                    self.tournament()?.resume()?;
                    self.announce_act(context, Act::Resumed(name));
                }
            }
            EventRequest::Rule(ruling) => as_organiser.and_then(|()| self.rule(context, ruling))?,
        }
        Ok(())
    }

    fn rule(&mut self, context: &mut Context, ruling: Ruling) -> Result<(), TournamentError> {
        let tournament = self.tournament()?;
        let act = match ruling {
            Ruling::Start => return self.start_event(context),
            Ruling::Seed(name, seed) => return tournament.reseed(&name, seed),
            Ruling::Bench(name) => return self.bench(context, &name, Bench::Organiser),
            Ruling::Substitute(out, by) => return self.substitute(context, out, by),
            Ruling::Close if tournament.is_over() || tournament.stage() == Stage::Entry => {
                self.close_event(context);
                return Ok(());
            }
            Ruling::Close => return Err(TournamentError::NotOver),
            Ruling::Pause => tournament.pause().map(|()| Act::Paused)?,
            Ruling::Stop => tournament.stop().map(|()| Act::Stopped)?,
            Ruling::Seat(name) => {
                match tournament.find(&name) {
                    Some(_) => tournament.unbench(&name)?,
                    None => self.enter(
                        self.index_named(&name)
                            .ok_or(TournamentError::NoSuchEntrant)?,
                    )?,
                }
                Act::Seated(name)
            }
            Ruling::Replay(id, players) => tournament.replay(id, players)?,
            Ruling::Overrule(id, players, side) => tournament.overrule(id, players, side)?,
            Ruling::PlayOff(players) => tournament.play_off(players)?,
        };
        self.announce_if_begun(context, act);
        Ok(())
    }
}
