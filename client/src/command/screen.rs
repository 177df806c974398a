//! `counterstack screen`.

use crate::play::broadcast::{ScreenLink, ScreenOptions};
use crate::window;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// HOST[:PORT]/ROOM, or an invite, a link or a screen link copied from the game.
    #[arg(value_name = "INVITE")]
    link: ScreenLink,
    /// Show everything this much later, up to 600.
    #[arg(long, value_name = "SECONDS", value_parser = ScreenOptions::delay_of)]
    delay: Option<u16>,
    /// Show the chance of winning in a duel.
    #[arg(long)]
    chance: bool,
    /// Show how to join between matches. Whoever sees the screen can then come in.
    #[arg(long)]
    invite: bool,
    /// Play the game's sounds.
    #[arg(long)]
    sound: bool,
}

pub(super) fn show(arguments: Arguments) -> anyhow::Result<()> {
    let mut link = arguments.link;
    let options = &mut link.options;
    options.delay = arguments.delay.unwrap_or(options.delay);
    options.chance |= arguments.chance;
    options.invite |= arguments.invite;
    options.sound |= arguments.sound;
    window::project(Ok(link))
}
