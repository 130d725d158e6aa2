//! Getting a seat in a room, for either user interface.

use cosweep::Session;
use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{Create, Join};
use cosweep_protocol::{
    BoardSpec, Command, Invitation, Lives, Mode, RoomView, ServerUrl, Status, Whole,
};

use crate::args::{JoinArgs, PlayArgs, default_name};
use crate::built_in::{Audience, BuiltIn};
use crate::failure::{Failure, say};
use crate::invitation;
use crate::saved_game::{Note, SavedGame};
use crate::saved_seat::SavedSeat;

/// A way into a room.
pub enum Entrance {
    /// Without a `server`, the room is on a built-in one for `audience`.
    Create {
        board: BoardSpec,
        mode: Mode,
        lives: Lives,
        server: Option<ServerUrl>,
        audience: Audience,
    },
    /// Back into the latest game that was left unfinished on a built-in server.
    Continue,
    Join {
        room: Invitation,
        watch: bool,
    },
}

impl From<&PlayArgs> for Entrance {
    fn from(args: &PlayArgs) -> Self {
        if args.continues {
            return Self::Continue;
        }
        let audience = if args.host { Audience::LocalNetwork } else { Audience::ThisMachine };
        let (board, server) = (args.board.spec(), args.server.clone());
        Self::Create { board, mode: args.mode, lives: args.lives, server, audience }
    }
}

impl From<&JoinArgs> for Entrance {
    fn from(args: &JoinArgs) -> Self {
        let server =
            args.server.as_ref().or(args.room.server.as_ref()).cloned().unwrap_or_default();
        Self::Join { room: Invitation { server, room: args.room.code }, watch: args.watch }
    }
}

/// A seat, and what a user interface shows around it.
pub struct Seated {
    pub session: Session,
    pub room: RoomView,
    /// How the room was on arrival.
    pub joined: Box<Joined>,
    pub invitation: Invitation,
    pub advice: Option<&'static str>,
    /// The room's server, if it is in this process.
    pub built_in: Option<BuiltIn>,
    saved: Option<SavedSeat>,
    /// Declared after the server, which must be done with the folder first.
    game: Option<SavedGame>,
}

impl Seated {
    pub async fn enter(entrance: Entrance, name: Option<String>) -> Result<Self, Failure> {
        match entrance {
            Entrance::Create { board, mode, lives, server, audience } => {
                let (name, lives) = (name.unwrap_or_else(default_name), Some(Whole(lives.get())));
                let create = Create { name, board, mode: Some(mode), lives, ..Create::default() };
                let create = Command::Create(create);
                if let Some(server) = server {
                    return Self::new(Session::enter(server, create).await?, None, None);
                }
                // Having nowhere to save the game, on a read-only disk say, is no reason not to play.
                Self::host(create, audience, None, SavedGame::create().ok()).await
            }
            Entrance::Continue => {
                let none = || Failure::Input("there is no unfinished game to continue".to_owned());
                let (game, Note { seat, audience, port }) = SavedGame::latest().ok_or_else(none)?;
                Self::host(Command::Resume(seat), audience, Some(port), Some(game)).await
            }
            Entrance::Join { room, watch } => Self::join(room, name, watch).await,
        }
    }

    /// Enters a room on a server inside this process.
    async fn host(
        command: Command,
        audience: Audience,
        port: Option<u16>,
        mut game: Option<SavedGame>,
    ) -> Result<Self, Failure> {
        let server = BuiltIn::start(audience, port, game.as_ref().map(|game| game.folder.clone()))?;
        let (session, joined) = Session::enter(server.url.clone(), command).await?;
        match &mut game {
            Some(game) => {
                game.keep(&Note { seat: joined.resume(), audience, port: server.port })?;
            }
            None => {
                say("cosweep: the data folder can't be written to, so this game won't be saved");
            }
        }
        Ok(Self { game, ..Self::new((session, joined), Some(server), None)? })
    }

    /// Returns to a seat that an earlier process was cut off from, or else takes a new one.
    async fn join(link: Invitation, name: Option<String>, watch: bool) -> Result<Self, Failure> {
        while let Some((saved, resume)) = SavedSeat::claim(&link, name.as_deref(), watch) {
            match Session::enter(link.server.clone(), Command::Resume(resume)).await {
                Err(cosweep::Error::Refused(refusal)) if refusal.is_final() => {
                    saved.forget()?;
                }
                entered => return Self::new(entered?, None, Some(saved)),
            }
        }
        let join =
            Join { room: link.room.to_string(), name: name.unwrap_or_else(default_name), watch };
        Self::new(Session::enter(link.server, Command::Join(join)).await?, None, None)
    }

    fn new(
        (session, joined): (Session, Box<Joined>),
        built_in: Option<BuiltIn>,
        saved: Option<SavedSeat>,
    ) -> Result<Self, Failure> {
        let room = RoomView::new(&joined)?;
        let invitation = Invitation::best(session.server(), &joined);
        let advice =
            invitation::advice(&invitation, built_in.as_ref().map(|server| server.audience));
        // Being unable to save the seat, on a read-only disk say, is no reason not to play.
        let save = || SavedSeat::save([session.server(), &invitation.server], &joined).ok();
        let saved = if built_in.is_some() { None } else { saved.or_else(save) };
        let advice = advice.filter(|_| room.host == Some(room.you));
        Ok(Self { session, room, joined, invitation, advice, built_in, saved, game: None })
    }

    /// Gives up the seat, or saves an unfinished game that is in this process. Merely dropping the
    /// seat leaves it to be resumed.
    pub async fn leave(mut self) {
        if self.built_in.is_none() {
            if self.session.leave().await {
                _ = self.saved.map(SavedSeat::forget);
            }
            return;
        }
        self.session.disconnect().await;
        if let Some(game) = &mut self.game {
            game.is_kept = self.room.game.status == Status::Playing;
            if game.is_kept {
                game.touch();
                say("The game is saved. To go on with it: cosweep play --continue");
            }
        }
    }
}
