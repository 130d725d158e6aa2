//! `play` and `join`: getting a seat, and handing it to a user interface.

use cosweep::Session;
use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{Create, Join};
use cosweep_protocol::{Command, Invitation, RoomView, ServerUrl, Whole};

use crate::args::{JoinArgs, PlayArgs};
use crate::built_in::{Audience, BuiltIn};
use crate::failure::Failure;
use crate::{invitation, plain};

/// A seat, and what a user interface needs to show around it.
pub struct Seated {
    pub session: Session,
    pub room: RoomView,
    pub invitation: Invitation,
    pub advice: Option<&'static str>,
}

impl Seated {
    fn new(session: Session, joined: &Joined, built_in: Option<Audience>) -> Result<Self, Failure> {
        let invitation = Invitation::best(session.server(), joined);
        let is_host = joined.host == Some(joined.you);
        let advice = invitation::advice(&invitation, built_in).filter(|_| is_host);
        Ok(Self { session, room: RoomView::new(joined)?, invitation, advice })
    }
}

pub async fn play(args: PlayArgs) -> Result<(), Failure> {
    let create = Create {
        name: args.player.name(),
        board: args.board.spec(),
        mode: Some(args.mode),
        lives: Some(Whole(args.lives.get())),
        ..Create::default()
    };
    let audience = if args.host { Audience::LocalNetwork } else { Audience::ThisMachine };
    let (server, built_in) = BuiltIn::unless(args.server, audience)?;
    let (session, joined) = Session::enter(server, Command::Create(create)).await?;
    plain::run(Seated::new(session, &joined, built_in.as_ref().map(|_| audience))?).await
}

pub async fn join(args: JoinArgs) -> Result<(), Failure> {
    let server: ServerUrl = args.server.or(args.room.server).unwrap_or_default();
    let join =
        Join { room: args.room.code.to_string(), name: args.player.name(), watch: args.watch };
    let (session, joined) = Session::enter(server, Command::Join(join)).await?;
    plain::run(Seated::new(session, &joined, None)?).await
}
