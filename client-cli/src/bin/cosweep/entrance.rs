//! The ways into a room, and the options that choose them.

use cosweep_protocol::game::Repeat;
use cosweep_protocol::records::Recording;
use cosweep_protocol::request::Create;
use cosweep_protocol::{BoardSpec, Invitation, Mode, Preset, ServerUrl, Strength, Whole};
use uuid::Uuid;

use crate::args::PlayArgs;
use crate::built_in::Audience;
use crate::config::Config;
use crate::failure::Failure;
use crate::link::{Kind, Reference};
use crate::saved_game::DailyBoard;
use crate::{layout_file, playback};

/// A way into a room.
pub enum Entrance {
    Create(Box<NewRoom>),
    Quick(ServerUrl, Mode),
    /// Back into the latest game that was left unfinished on a built-in server.
    Continue,
    Join {
        room: Invitation,
        watch: bool,
    },
    /// Into the attempt at a daily board, on a server or else on this machine.
    Daily(Option<ServerUrl>, DailyBoard),
}

#[derive(Default)]
pub struct NewRoom {
    pub create: Create,
    pub bots: Vec<Strength>,
    /// Without one, the room is on a built-in server for `audience`.
    pub server: Option<ServerUrl>,
    pub audience: Audience,
    /// The earlier game on a board that comes from a file. The server knows nothing of that game.
    pub earlier: Option<Repeat>,
}

impl From<NewRoom> for Entrance {
    fn from(room: NewRoom) -> Self {
        Self::Create(room.into())
    }
}

impl NewRoom {
    /// A room for the board of `game`, which is on `server` or else in the record on this machine.
    pub fn for_challenge(server: Option<ServerUrl>, game: Uuid) -> Self {
        let board = BoardSpec { challenge: Some(game), ..BoardSpec::default() };
        Self { create: Create { board, ..Create::default() }, server, ..Self::default() }
    }

    /// A room for the board of a recording from a file.
    pub fn for_recording(recording: &Recording) -> Self {
        let first = recording.first_cell().map(|at| [Whole(at.0), Whole(at.1)]);
        let board = BoardSpec { first, ..BoardSpec::layout(recording.layout.clone()) };
        let summary = &recording.summary;
        let earlier = Repeat {
            time_ms: summary.rates.map(|_| summary.time_ms),
            name: summary.players.first().map(|player| player.name.clone()),
        };
        let lives = (summary.mode != Mode::Duel).then_some(Whole(recording.lives));
        Self {
            create: Create { board, lives, ..Create::default() },
            earlier: Some(earlier),
            ..Self::default()
        }
    }

    /// A room for the board that the options describe.
    fn for_board(args: &PlayArgs, mode: Mode, config: &Config) -> Result<Self, Failure> {
        let server = args.server.clone();
        let board = match (&args.challenge, &args.layout, args.seed) {
            (Some(text), ..) if Reference::is_meant_by(text) => {
                let game = Reference::parse(text, &[Kind::Challenge, Kind::Recording], server)?;
                return Ok(Self::for_challenge(game.server, game.id));
            }
            (Some(file), ..) => {
                return Ok(Self { server, ..Self::for_recording(&*playback::read(file)?) });
            }
            (_, Some(file), _) => layout_file::read(file)?,
            // The default board is that of `generate`, so that a seed means the same to both.
            (.., seed @ Some(_)) => {
                BoardSpec { seed, ..args.board.spec(BoardSpec::preset(Preset::Expert)) }
            }
            _ => args.board.spec(config.default_board(mode)),
        };
        Ok(Self { create: Create { board, ..Create::default() }, server, ..Self::default() })
    }
}

impl Entrance {
    pub fn for_play(args: &PlayArgs, config: &Config) -> Result<Self, Failure> {
        let is_contest = args.teams.is_some() || args.rounds.is_some() || args.wall;
        let mode = args.mode.unwrap_or(if is_contest { Mode::Race } else { Mode::Coop });
        if args.continues {
            return Ok(Self::Continue);
        }
        if args.quick {
            let server = args.server.clone().unwrap_or_else(|| config.default_server());
            return Ok(Self::Quick(server, mode));
        }
        let room = NewRoom::for_board(args, mode, config)?;
        let create = Create {
            mode: Some(mode),
            lives: args
                .lives
                .map(|it| Whole(it.get()))
                .or(room.create.lives.filter(|_| mode != Mode::Duel)),
            teams: args.teams.map(Whole),
            rounds: args.rounds.map(Whole),
            hints: args.hints,
            public: args.public,
            watch: args.watch,
            wall: args.wall,
            ..room.create
        };
        let audience = if args.host { Audience::LocalNetwork } else { Audience::ThisMachine };
        Ok(NewRoom { create, bots: args.bot.clone(), audience, ..room }.into())
    }
}
