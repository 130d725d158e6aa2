//! Getting a seat in a room, for either user interface.

use cosweep::{SavedRequests, Session};
use cosweep_protocol::event::{Diff, Joined};
use cosweep_protocol::request::{AddBot, AskHint, Create, Join, Quick};
use cosweep_protocol::{
    BoardSpec, Command, Event, Invitation, Mode, RoomView, ServerUrl, Status, Strength, ViewError,
    Whole,
};
use uuid::Uuid;

use crate::args::{JoinArgs, PlayArgs};
use crate::built_in::{Audience, BuiltIn};
use crate::config::Config;
use crate::failure::{Failure, say};
use crate::link::RecordingLink;
use crate::saved_game::{Note, SavedGame};
use crate::saved_seat::SavedSeat;
use crate::{identity, invitation, layout_file, news};

/// A way into a room.
pub enum Entrance {
    /// Without a `server`, the room is on a built-in one for `audience`.
    Create {
        room: Box<Create>,
        bots: Vec<Strength>,
        server: Option<ServerUrl>,
        audience: Audience,
    },
    Quick(ServerUrl, Mode),
    /// Back into the latest game that was left unfinished on a built-in server.
    Continue,
    Join {
        room: Invitation,
        watch: bool,
    },
}

impl Entrance {
    pub fn for_play(args: &PlayArgs, config: &Config) -> Result<Self, Failure> {
        let &PlayArgs { mode, hints, public, .. } = args;
        if args.continues {
            return Ok(Self::Continue);
        }
        if args.quick {
            return Ok(Self::Quick(
                args.server.clone().unwrap_or_else(|| config.default_server()),
                mode,
            ));
        }
        let audience = if args.host { Audience::LocalNetwork } else { Audience::ThisMachine };
        let layout = args.layout.as_deref().map(layout_file::read).transpose()?;
        let board = layout.unwrap_or_else(|| args.board.spec(config.default_board(mode)));
        let lives = Some(Whole(args.lives.get()));
        let room = Create { board, mode: Some(mode), lives, hints, public, ..Create::default() };
        Ok(Self::Create {
            room: room.into(),
            bots: args.bot.clone(),
            server: args.server.clone(),
            audience,
        })
    }

    pub fn for_join(args: &JoinArgs, config: &Config) -> Self {
        Self::Join { room: args.room.on(args.server.as_ref(), config), watch: args.watch }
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
    /// `chosen_name` is a name that the user gave for this game. It outranks their usual name.
    pub async fn enter(
        entrance: Entrance,
        chosen_name: Option<&str>,
        config: &Config,
    ) -> Result<Self, Failure> {
        let name = chosen_name.map_or_else(|| config.default_name(), str::to_owned);
        match entrance {
            Entrance::Create { room, bots, server, audience } => {
                let identity = server.as_ref().and_then(identity::for_server);
                let create = Command::Create(Create { name, identity, ..*room });
                let mut seated = match server {
                    Some(server) => Self::new(Session::enter(server, create).await?, None, None)?,
                    // Having nowhere to save the game, on a read-only disk say, is no reason not to play.
                    None => Self::host(create, audience, None, SavedGame::create().ok()).await?,
                };
                bots.into_iter()
                    .for_each(|strength| seated.session.send(Command::AddBot(AddBot { strength })));
                Ok(seated)
            }
            Entrance::Quick(server, mode) => {
                let quick = Quick { name, mode, identity: identity::for_server(&server) };
                Self::new(Session::enter(server, Command::Quick(quick)).await?, None, None)
            }
            Entrance::Continue => {
                let (game, Note { seat, audience, port }) =
                    SavedGame::latest().map_err(|reason| Failure::Input(reason.to_string()))?;
                Self::host(Command::Resume(seat), audience, Some(port), Some(game)).await
            }
            Entrance::Join { room, watch } => Self::join(room, name, chosen_name, watch).await,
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
    async fn join(
        link: Invitation,
        name: String,
        chosen_name: Option<&str>,
        watch: bool,
    ) -> Result<Self, Failure> {
        while let Some((mut saved, resume)) = SavedSeat::claim(&link, chosen_name, watch) {
            let resume = Command::Resume(resume);
            match Session::enter_with(link.server.clone(), resume, saved.waiting()).await {
                Err(cosweep::Error::Refused(refusal)) if refusal.is_final() => {
                    saved.forget()?;
                }
                entered => {
                    let entered = entered?;
                    saved.save_waiting(SavedRequests::default());
                    return Self::new(entered, None, Some(saved));
                }
            }
        }
        let join = Join {
            room: link.room.to_string(),
            name,
            watch,
            identity: identity::for_server(&link.server),
            bot: false,
        };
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
        let mut seated =
            Self { session, room, joined, invitation, advice, built_in, saved, game: None };
        seated.review_any_loss();
        Ok(seated)
    }

    /// Takes in the next event from the server.
    pub fn apply(&mut self, event: &Event) -> Result<(), ViewError> {
        self.room.apply(event)?;
        if let Event::Joined(_) | Event::Diff(Diff { lives_left: Some(0), .. }) = event {
            self.review_any_loss();
        }
        Ok(())
    }

    /// Keeps the unanswered requests with the seat, so that they are sent even if this process is killed.
    pub fn save_waiting(&mut self) {
        if let Some(saved) = &mut self.saved {
            saved.save_waiting(self.session.save());
        }
    }

    /// Whether another person is in the room. Bots and members who are away don't count.
    pub fn has_company(&self) -> bool {
        self.room.members.values().any(|it| it.player != self.room.you && !it.bot && !it.away)
    }

    /// Whether this is a private game, which expects no other person.
    pub fn is_solo(&self) -> bool {
        self.built_in.as_ref().is_some_and(|it| it.audience == Audience::ThisMachine)
            && !self.has_company()
    }

    pub fn is_host(&self) -> bool {
        self.room.host == Some(self.room.you)
    }

    /// Deals a new game. In a race or a duel that is over, it is a rematch, which the host begins at once.
    pub fn restart(&mut self, board: Option<BoardSpec>) {
        let is_rematch = self.room.standings.is_some() && self.room.is_over() && board.is_none();
        self.session.restart(&self.room, board);
        if is_rematch && !self.room.quick && self.is_host() {
            self.session.send(Command::Begin);
        }
    }

    /// Whether this member may start the next game with the same settings.
    pub fn may_restart(&self) -> bool {
        let room = &self.room;
        let anyone_may = room.is_over() && (room.quick || room.mode == Mode::Coop);
        anyone_may && !room.is_watching() || self.is_host() && !room.quick
    }

    /// Whether the finished game counts for a leaderboard, as a sentence.
    pub fn ranking(&self) -> Option<String> {
        let result = self.room.game.result.as_ref().filter(|_| self.room.is_over())?;
        if result.ranked && self.built_in.is_some() {
            // A server inside this process takes its leaderboards with it.
            return Some(
                "Not ranked: only games on a separate server have leaderboards.".to_owned(),
            );
        }
        news::results::ranking(result.ranked, result.unranked)
    }

    /// If a mine has ended the game, asks whether that could have been avoided.
    fn review_any_loss(&mut self) {
        if self.room.game.status == Status::Lost && self.room.game.lives_left == 0 {
            let game = Some(Whole(self.room.game.number));
            self.session.send(Command::Review(AskHint { game, near: None }));
        }
    }

    /// The recording of the game that this member played or saw, once there is one.
    pub fn recording(&self) -> Option<Uuid> {
        let mut entrants = self.room.standings.iter().flat_map(|it| &it.players);
        let own =
            entrants.clone().find(|it| it.player == self.room.you).and_then(|it| it.recording);
        own.or_else(|| self.room.game.result.as_ref()?.recording)
            .or_else(|| entrants.next()?.recording)
    }

    /// A server inside this process has no links that outlast the process.
    pub fn recording_link(&self) -> Option<RecordingLink> {
        let game = self.recording().filter(|_| self.built_in.is_none())?;
        Some(RecordingLink { server: self.invitation.server.clone(), game })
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
                say("The game is saved. To continue it: cosweep play --continue");
            }
        }
    }
}
