//! Getting a seat.

use std::sync::Arc;

use cosweep::{SavedRequests, Session, Update};
use cosweep_protocol::daily::EnterDaily;
use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{AddBot, Create, Join, Quick, SetPause};
use cosweep_protocol::{Command, Invitation, Mode, RoomView, ServerUrl, Status};
use uuid::Uuid;

use super::Seated;
use super::comparison::Comparison;
use crate::archive::Archive;
use crate::built_in::{Audience, BuiltIn};
use crate::config::Config;
use crate::entrance::{Entrance, NewRoom};
use crate::failure::Failure;
use crate::record::Record;
use crate::saved_game::{DailyBoard, Note, NothingToContinue, SavedGame};
use crate::saved_seat::SavedSeat;
use crate::{identity, invitation};

/// How a built-in server is to be started.
#[derive(Default)]
struct Hosting {
    audience: Audience,
    port: Option<u16>,
    /// Having nowhere to save the game, on a read-only disk say, is no reason not to play.
    game: Option<SavedGame>,
    daily: Option<DailyBoard>,
}

impl Hosting {
    fn new(audience: Audience) -> Self {
        Self { audience, game: SavedGame::create().ok(), ..Self::default() }
    }

    /// Starts the server, with the record if that can be opened. The second value is a warning.
    fn start(&self) -> Result<(BuiltIn, Option<String>), Failure> {
        let folder = self.game.as_ref().map(|game| game.folder.clone());
        let start = |record| BuiltIn::start(self.audience, self.port, folder.clone(), record);
        let warning = match Record::open() {
            _ if folder.is_none() => {
                "The data folder can't be written to, so this game won't be saved or kept."
                    .to_owned()
            }
            record => match record.and_then(|record| start(Some(record))) {
                Ok(server) => return Ok((server, None)),
                Err(error) => {
                    format!("This game won't be in your record until that can be opened: {error}.")
                }
            },
        };
        Ok((start(None)?, Some(warning)))
    }
}

/// Whether a built-in server may have failed only because it couldn't write its folder.
fn may_be_full_disk(failure: &Failure) -> bool {
    match failure {
        Failure::Server(cosweep::Error::Refused(refusal)) => !refusal.is_final(),
        other => matches!(other, Failure::Io(_)),
    }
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
            Entrance::Create(room) => Self::create(*room, name).await,
            Entrance::Quick(server, mode) => {
                let quick = Quick { name, mode, identity: identity::for_server(&server) };
                Self::visit(server, Command::Quick(quick)).await
            }
            Entrance::Continue => Self::resume(SavedGame::latest()?).await,
            Entrance::Join { room, watch } => Self::join(room, name, chosen_name, watch).await,
            Entrance::Daily(server, board) => Self::daily(server, board, name).await,
        }
    }

    async fn create(room: NewRoom, name: String) -> Result<Self, Failure> {
        let NewRoom { create, bots, server, audience, earlier } = room;
        let command =
            |identity| Command::Create(Create { name: name.clone(), identity, ..create.clone() });
        let mut seated = match server {
            Some(server) => {
                let command = command(identity::for_server(&server));
                Self::visit(server, command).await?
            }
            None => match Self::host(Hosting::new(audience), command).await {
                Err(failure) if may_be_full_disk(&failure) => {
                    Self::host(Hosting { audience, ..Hosting::default() }, command).await?
                }
                seated => seated?,
            },
        };
        seated.earlier = earlier;
        for strength in bots {
            seated.session.send(Command::AddBot(AddBot { strength }));
        }
        Ok(seated)
    }

    /// A separate server finds an unfinished attempt by itself. On this machine it is a saved game.
    async fn daily(
        server: Option<ServerUrl>,
        board: DailyBoard,
        name: String,
    ) -> Result<Self, Failure> {
        let preset = board.preset;
        let command = |identity| Command::Daily(EnterDaily { name, preset, identity });
        if let Some(server) = server {
            let identity = Archive::Server(server.clone()).identity()?;
            return Self::visit(server, command(identity)).await;
        }
        match SavedGame::daily(&board) {
            Err(NothingToContinue::NoGame) => {
                let identity = Record::open()?.identity;
                let hosting = Hosting { daily: Some(board), ..Hosting::new(Audience::ThisMachine) };
                Self::host(hosting, |_| command(identity)).await
            }
            saved => Self::resume(saved?).await,
        }
    }

    async fn resume((game, note): (SavedGame, Note)) -> Result<Self, Failure> {
        let Note { seat, audience, port, daily, .. } = note;
        let hosting = Hosting { audience, port: Some(port), game: Some(game), daily };
        let mut seated = Self::host(hosting, |_| Command::Resume(seat)).await?;
        seated.count_absence_as_pause().await?;
        Ok(seated)
    }

    /// A saved game's clock stands still, which must not give a ranked game free time to think.
    /// A room that allows no pause refuses, and the game goes on as it is.
    async fn count_absence_as_pause(&mut self) -> Result<(), Failure> {
        if self.room.game.status != Status::Playing
            || self.room.game.paused
            || self.room.mode != Mode::Coop
            || self.is_daily()
        {
            return Ok(());
        }
        for paused in [true, false] {
            self.session.send(Command::Pause(SetPause { paused, game: None }));
        }
        while !self.session.is_idle() {
            match self.session.next().await? {
                Update::Event { event, .. } => self.apply(&event)?,
                Update::Interrupted(cause) => return Err(cause.into()),
            }
        }
        Ok(())
    }

    /// Enters a room on a server inside this process. `command` gets the user's identity there.
    async fn host(
        hosting: Hosting,
        command: impl FnOnce(Option<Uuid>) -> Command,
    ) -> Result<Self, Failure> {
        let (server, warning) = hosting.start()?;
        let (session, joined) =
            Session::enter(server.url.clone(), command(server.identity)).await?;
        let Hosting { audience, mut game, daily, .. } = hosting;
        // The day may have changed since the board was chosen.
        let daily =
            daily.zip(joined.game.daily.clone()).map(|(board, day)| DailyBoard { day, ..board });
        if let Some(game) = &mut game {
            game.keep(&Note {
                seat: joined.resume(),
                audience,
                port: server.port,
                daily,
                is_recorded: false,
                is_finished: false,
            })?;
        }
        Ok(Self { game, warning, ..Self::new((session, joined), Some(server), None)? })
    }

    /// Enters a room on a separate server.
    async fn visit(server: ServerUrl, command: Command) -> Result<Self, Failure> {
        Self::new(Session::enter(server, command).await?, None, None)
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
        Self::visit(link.server, Command::Join(join)).await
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
        let is_daily = room.game.daily.is_some();
        // Being unable to save the seat, on a read-only disk say, is no reason not to play.
        let save = || SavedSeat::save([session.server(), &invitation.server], &joined).ok();
        let saved = if built_in.is_some() || is_daily { None } else { saved.or_else(save) };
        let advice = advice.filter(|_| room.host == Some(room.you) && !is_daily);
        let mut seated = Self {
            session,
            room,
            joined,
            invitation,
            advice,
            warning: None,
            comparison: Comparison::default(),
            built_in: built_in.map(Arc::new),
            earlier: None,
            tournaments: Vec::new(),
            saved,
            game: None,
        };
        seated.review_any_loss();
        seated.compare_any_result();
        seated.note_any_table();
        Ok(seated)
    }
}
