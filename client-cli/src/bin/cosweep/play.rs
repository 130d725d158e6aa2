//! `play` and `join`.

use crate::args::{DailyArgs, JoinArgs, PlayArgs, PlayerArgs};
use crate::config::Config;
use crate::entrance::{Entrance, NewRoom};
use crate::failure::Failure;
use crate::link::{Kind, Link, LinkError};
use crate::seated::Seated;
use crate::{daily, plain, tui};

pub async fn run(args: &PlayArgs) -> Result<(), Failure> {
    let config = Config::load()?;
    enter(Entrance::for_play(args, &config)?, &args.player, &config).await
}

pub async fn join(JoinArgs { link, server, watch, player }: JoinArgs) -> Result<(), Failure> {
    let config = Config::load()?;
    let entrance = match link {
        Link::Room(room) => Entrance::Join { room: room.on(server.as_ref(), &config), watch },
        Link::Archive(link) if link.kind == Kind::Challenge => {
            let mut room = NewRoom::for_challenge(server.or(Some(link.server)), link.id);
            room.create.watch = watch;
            room.into()
        }
        Link::Daily(linked) => {
            let server = server.or(Some(linked));
            return daily::run(&DailyArgs { server, top: watch, player, ..DailyArgs::default() })
                .await;
        }
        other => return Err(LinkError::Elsewhere(other.into()).into()),
    };
    enter(entrance, &player, &config).await
}

/// Takes a seat, and plays in the user interface that `player` asks for.
pub async fn enter(
    entrance: Entrance,
    player: &PlayerArgs,
    config: &Config,
) -> Result<(), Failure> {
    let seated = Seated::enter(entrance, player.name.as_deref(), config).await?;
    if player.is_plain() {
        plain::run(seated).await
    } else {
        tui::play(seated, player.ascii, config).await
    }
}
