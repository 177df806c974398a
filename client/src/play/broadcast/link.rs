//! A link to the screen's view of a room.

use std::ops::RangeInclusive;
use std::str::FromStr;

use counterstack_shared::net::{Invite, RoomName};
use counterstack_shared::{Cause, Explain, cause, text};

/// `web/screen.js` looks for this and for `transparent`, before the game has loaded.
const MARK: &str = "#screen=";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ScreenOptions {
    /// In seconds.
    pub(crate) delay: u16,
    pub(crate) transparent: bool,
    /// Whether the chance of winning is shown.
    pub(crate) chance: bool,
    /// Whether the way into the room is shown, to whoever sees the screen.
    pub(crate) invite: bool,
    pub(crate) sound: bool,
}

impl ScreenOptions {
    pub(crate) const DELAYS: RangeInclusive<u16> = 0..=600;

    pub(crate) fn delay_of(text: &str) -> Result<u16, Cause> {
        let (least, most) = Self::DELAYS.into_inner();
        let delay = text.parse().ok().filter(|it| Self::DELAYS.contains(it));
        delay.ok_or_else(|| {
            cause!(
                "the delay must be a whole number of seconds from {0} to {1}",
                least,
                most
            )
        })
    }

    pub(crate) fn switches(&mut self) -> [(&'static str, &mut bool); 4] {
        [
            ("transparent", &mut self.transparent),
            ("chance", &mut self.chance),
            ("invite", &mut self.invite),
            ("sound", &mut self.sound),
        ]
    }

    /// Those that are not as by default, each as `NAME` or `NAME=VALUE`.
    fn words(mut self) -> Vec<String> {
        let delay = (self.delay > 0).then(|| format!("delay={}", self.delay));
        let on = self.switches().into_iter().filter(|(_, is_on)| **is_on);
        Vec::from_iter(delay.into_iter().chain(on.map(|(name, _)| name.to_owned())))
    }

    /// A mistake is refused: one in the delay would otherwise spoil a match without a word.
    fn set(&mut self, word: &str) -> Result<(), Cause> {
        if let Some(delay) = word.strip_prefix("delay=") {
            self.delay = Self::delay_of(delay)?;
            return Ok(());
        }
        let switch = self.switches().into_iter().find(|(name, _)| *name == word);
        let (_, is_on) = switch.ok_or_else(|| {
            cause!(
                "{0} is not an option of the screen; they are delay=SECONDS, transparent, chance, invite and sound",
                format!("{:?}", text::plain(word, 24))
            )
        })?;
        *is_on = true;
        Ok(())
    }

    /// `PAGE#screen=ROOM&delay=SECONDS&transparent`, from the link by which players join the room.
    pub(crate) fn link(self, room_link: &str) -> String {
        let start = room_link.replacen('#', MARK, 1);
        [vec![start], self.words()].concat().join("&")
    }

    /// The same view in a window, which is never transparent.
    pub(crate) fn command(mut self, invite: &Invite) -> String {
        self.transparent = false;
        let start = format!("counterstack screen \"{invite}\"");
        [vec![start], self.words()].concat().join(" --")
    }
}

/// A room, and how to show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ScreenLink {
    pub(crate) server: Invite,
    pub(crate) room: RoomName,
    pub(crate) options: ScreenOptions,
}

#[cfg(target_family = "wasm")]
impl ScreenLink {
    /// Whether `text` is meant as one, rightly written or not.
    pub(crate) fn is_in(text: &str) -> bool {
        text.contains(MARK)
    }
}

impl ScreenLink {
    /// The room's own link, and the words of the options. Any other text is left as it is.
    pub(crate) fn split(text: &str) -> (String, Vec<&str>) {
        let Some((page, rest)) = text.split_once(MARK) else {
            return (text.to_owned(), Vec::new());
        };
        // A chat program may have put these after it.
        let mut words = rest.trim_end_matches(['.', ',', '>', '"', ' ']).split('&');
        let link = format!("{page}#{}", words.next().unwrap_or_default());
        (link, words.filter(|it| !it.is_empty()).collect())
    }
}

/// A room's invite or ordinary link is one with no options.
impl FromStr for ScreenLink {
    type Err = Cause;

    fn from_str(text: &str) -> Result<Self, Cause> {
        let mut options = ScreenOptions::default();
        let (invite, words) = Self::split(text);
        words.into_iter().try_for_each(|it| options.set(it))?;
        let mut server = Invite::from_str(&invite).map_err(|error| error.explain())?;
        let room = server.room.take();
        let room = room.ok_or_else(|| cause!("the screen needs a room, and this names none"))?;
        Ok(Self {
            server,
            room,
            options,
        })
    }
}

#[cfg(test)]
mod tests {
    use counterstack_shared::net::PageAt;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn written(
        ScreenLink {
            server,
            room,
            options,
        }: ScreenLink,
    ) -> String {
        let page = PageAt::Port(server.address.port);
        options.link(
            &Invite {
                room: Some(room),
                ..server
            }
            .link(&page),
        )
    }

    #[test]
    fn a_link_is_read_with_what_a_chat_program_puts_around_it() {
        let link: ScreenLink = "<http://a:9/#screen=%E3%81%AD&chance&delay=30>."
            .parse()
            .unwrap();
        assert_eq!((link.room.as_str(), link.options.delay), ("ね", 30));
        assert_eq!(
            link.options.command(&"a:9/ね".parse().unwrap()),
            "counterstack screen \"a:9/ね\" --delay=30 --chance"
        );
        assert_eq!(
            written(link),
            "http://a:9/#screen=%E3%81%AD&delay=30&chance"
        );
        let plain: ScreenLink = "a:9/x&invite".parse().unwrap();
        assert_eq!(written(plain), "http://a:9/#screen=x-invite");
    }

    #[test]
    fn a_mistake_is_named_and_never_passed_over() {
        for (rest, cause) in [
            ("a&delay=601", "from 0 to 600"),
            ("a&delay=30s", "whole number"),
            ("a&dealy=30", "\"dealy=30\" is not an option"),
            ("a&invite=0", "\"invite=0\" is not an option"),
            ("&chance", "needs a room"),
        ] {
            let error = format!("http://a/{MARK}{rest}")
                .parse::<ScreenLink>()
                .unwrap_err();
            assert!(error.to_string().contains(cause), "{rest}: {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(5), ..Default::default() })]

        #[test]
        fn whatever_is_read_is_written_with_the_same_options(
            rest in r"[aね%26#= ]{0,4}\PC{0,3}(&(delay=[0-9+-]{0,4}|transparent|chance|invite|sound|\PC{0,2})){0,4}",
        ) {
            if let Ok(link) = format!("http://a:9/{MARK}{rest}").parse::<ScreenLink>() {
                let again: ScreenLink = written(link.clone()).parse().unwrap();
                prop_assert!(ScreenOptions::DELAYS.contains(&link.options.delay));
                prop_assert_eq!((again.options, again.server), (link.options, link.server));
            }
        }
    }
}
