//! The command line.

mod tools;

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Parser};
use cosweep_protocol::tournament::MOST_ROUNDS;
use cosweep_protocol::{
    BoardSpec, Lives, MOST_TEAMS, Mode, Preset, ServerUrl, Size, Start, Strength, UrlError,
};
use serde::de::DeserializeOwned;
use serde::de::value::{Error as ValueError, StrDeserializer};

use crate::examples;
use crate::link::Link;
pub use tools::*;

const ORGANISING: &str = "Teams and tournaments";

/// Multiplayer Minesweeper in a terminal.
#[derive(Parser)]
#[command(version, after_help = examples::ALL)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Subcommand>,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Open a room and play in it
    #[command(after_help = examples::PLAY)]
    Play(PlayArgs),
    /// Enter someone else's room, or take up a challenge
    #[command(after_help = examples::JOIN)]
    Join(JoinArgs),
    /// Play today's board, or see how it went
    #[command(after_help = examples::DAILY)]
    Daily(DailyArgs),
    /// Play an online judge's cases over the socket
    #[command(after_help = examples::REPLAY)]
    Replay(ReplayArgs),
    /// Write random boards as judge input
    #[command(after_help = examples::GENERATE)]
    Generate(GenerateArgs),
    /// Show the exact chance of a mine in each closed cell
    #[command(after_help = examples::ANALYZE)]
    Analyze(AnalyzeArgs),
    /// Let a bot play many games, or join a room
    #[command(after_help = examples::BOT)]
    Bot(BotArgs),
    /// List a server's public rooms
    Rooms(ListArgs),
    /// Show a leaderboard
    Top(TopArgs),
    /// List your own games
    History(ResultsArgs),
    /// Show your statistics
    #[command(after_help = examples::STATS)]
    Stats(StatsArgs),
    /// Carry your identity on a server to or from another device
    #[command(after_help = examples::IDENTITY)]
    Identity(IdentityArgs),
    /// Show a tournament's table, or export it
    #[command(after_help = examples::TABLE)]
    Table(TableArgs),
    /// Watch a finished game or race again, or export it
    #[command(after_help = examples::PLAYBACK)]
    Playback(PlaybackArgs),
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("arranged").multiple(true).conflicts_with_all(["continues", "quick"])
    .args(["seed", "challenge", "teams", "rounds", "watch", "wall"])))]
pub struct PlayArgs {
    #[command(flatten)]
    pub board: BoardArgs,
    /// The server to open the room on [default: one inside this process]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Open the server inside this process to the local network
    #[arg(long, conflicts_with = "server")]
    pub host: bool,
    /// Take up the unfinished game that was played last without --server
    #[arg(long = "continue", conflicts_with_all = ["server", "host", "preset", "custom", "start", "lives", "mode", "name", "layout", "quick", "public", "hints", "bot"])]
    pub continues: bool,
    /// How the members play together [default: race with --teams, --rounds or --wall, else coop]
    #[arg(long, value_parser = one_of::<Mode>(&["coop", "race", "duel"]))]
    pub mode: Option<Mode>,
    /// How many mines it takes to lose [default: 1, or as in the game of --challenge]
    #[arg(long, value_name = "N", value_parser = lives)]
    pub lives: Option<Lives>,
    /// Play the board in this file: rows of * and ., or MBF
    #[arg(long, value_name = "FILE", conflicts_with_all = ["preset", "custom", "start"])]
    pub layout: Option<PathBuf>,
    /// Play the first board of `generate --seed S`, unranked [default board: expert]
    #[arg(long, value_name = "S", conflicts_with = "layout")]
    pub seed: Option<u64>,
    /// Play the board of a finished game again, unranked
    #[arg(long, value_name = "LINK|UUID|FILE", conflicts_with_all = ["preset", "custom", "start", "layout", "seed"])]
    pub challenge: Option<String>,
    /// Race in this many teams, each on a board of its own
    #[arg(long, value_name = "N", help_heading = ORGANISING, value_parser = clap::value_parser!(u32).range(2..=i64::from(MOST_TEAMS)))]
    pub teams: Option<u32>,
    /// Make the race or the duel a tournament of this many rounds
    #[arg(long, value_name = "N", help_heading = ORGANISING, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_ROUNDS)))]
    pub rounds: Option<u32>,
    /// Be the host without playing
    #[arg(long, help_heading = ORGANISING)]
    pub watch: bool,
    /// With --watch: see every board live. The players are told
    #[arg(long, requires = "watch", help_heading = ORGANISING)]
    pub wall: bool,
    /// Join a public room of this mode, or open one [server: the config file's, or 127.0.0.1:7878]
    #[arg(long, conflicts_with_all = ["host", "preset", "custom", "start", "lives", "layout", "hints", "bot"])]
    pub quick: bool,
    /// List the room in the server's lobby
    #[arg(long)]
    pub public: bool,
    /// Whether players may ask for hints [default: on in co-op]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub hints: Option<bool>,
    /// Add a bot; give it more than once for more
    #[arg(long, value_name = "STRENGTH", value_parser = strength())]
    pub bot: Vec<Strength>,
    #[command(flatten)]
    pub player: PlayerArgs,
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("custom").args(["size", "mines"]).multiple(true).conflicts_with("preset")))]
pub struct BoardArgs {
    /// A standard board
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = preset())]
    preset: Option<Preset>,
    /// A custom board's rows and columns, up to 1000x1000
    #[arg(long, value_name = "RxC", requires = "mines", value_parser = size)]
    size: Option<Size>,
    /// A custom board's number of mines
    #[arg(long, value_name = "N", requires = "size")]
    mines: Option<u32>,
    /// What the first reveal does: is safe, opens an area, or starts a board that needs no guess
    #[arg(long, value_name = "RULE", value_parser = start())]
    start: Option<Start>,
}

impl BoardArgs {
    /// The board that is asked for, or else the `usual` one.
    pub fn spec(&self, usual: BoardSpec) -> BoardSpec {
        let custom = self.size.zip(self.mines).map(|(size, mines)| BoardSpec::custom(size, mines));
        let board = custom.or(self.preset.map(BoardSpec::preset)).unwrap_or(usual);
        BoardSpec { start: self.start, ..board }
    }
}

#[derive(clap::Args, Default)]
pub struct PlayerArgs {
    /// What the others see you as [default: `COSWEEP_NAME`, the config file's, or your login name]
    #[arg(long)]
    pub name: Option<String>,
    /// Read moves as lines, and print the grid after each [default: without a terminal]
    #[arg(long)]
    plain: bool,
    /// Draw with ASCII characters only [default: unless the locale is UTF-8]
    #[arg(long)]
    pub ascii: bool,
}

impl PlayerArgs {
    pub fn is_plain(&self) -> bool {
        let is_dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
        self.plain || is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal()
    }
}

#[derive(clap::Args)]
pub struct JoinArgs {
    /// The room's code, or a link to a room or a challenge
    #[arg(value_name = "CODE|LINK")]
    pub link: Link,
    /// The server that has the room [default: the link's, the config file's, or 127.0.0.1:7878]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Follow the game without playing
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub player: PlayerArgs,
}

#[derive(clap::Args, Default)]
pub struct DailyArgs {
    /// Which of the day's boards [default: the config file's preset, or beginner]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = preset())]
    pub preset: Option<Preset>,
    /// The server whose board it is [default: this computer's own board]
    #[arg(long, value_name = "URL", value_parser = server_or_its_page)]
    pub server: Option<ServerUrl>,
    /// Show the leaderboard without playing
    #[arg(long)]
    pub top: bool,
    /// Show the leaderboard of this day in UTC
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day)]
    pub day: Option<jiff::civil::Date>,
    /// Show this page of 50 of the leaderboard
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub page: Option<u32>,
    /// Write the leaderboard, your result and your streak as JSON, without playing
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub player: PlayerArgs,
}

/// Reads a server's address, or the link to its daily board or its statistics.
fn server_or_its_page(text: &str) -> Result<ServerUrl, UrlError> {
    match text.parse() {
        Ok(Link::Daily(server) | Link::Statistics(server)) => Ok(server),
        _ => text.parse(),
    }
}

fn day(text: &str) -> Result<jiff::civil::Date, &'static str> {
    jiff::civil::Date::strptime("%Y-%m-%d", text).map_err(|_| "write a real date as in 2027-01-08")
}

fn preset() -> impl TypedValueParser<Value = Preset> {
    one_of(&["beginner", "intermediate", "expert"])
}

fn start() -> impl TypedValueParser<Value = Start> {
    one_of(&["safe", "opening", "no-guess"])
}

fn strength() -> impl TypedValueParser<Value = Strength> {
    one_of(&["easy", "medium", "hard"])
}

/// Reads one of `names`, each of which is also a name on the wire.
fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| by_wire_name(&name))
}

pub fn by_wire_name<T: DeserializeOwned>(name: &str) -> Result<T, ValueError> {
    T::deserialize(StrDeserializer::new(&name.to_lowercase().replace('-', "_")))
}

pub fn size(text: &str) -> Result<Size, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    text.split_once(['x', 'X', '×'])
        .and_then(|(rows, cols)| Some(Size::new(side(rows)?, side(cols)?)))
        .ok_or("write rows and columns as in 16x30")
}

/// Reads a preset's name, or `ROWSxCOLUMNS/MINES`.
pub fn board(text: &str) -> Option<BoardSpec> {
    let custom = || {
        let (shape, mines) = text.split_once('/')?;
        Some(BoardSpec::custom(size(shape).ok()?, mines.trim().parse().ok()?))
    };
    by_wire_name(text.trim()).ok().map(BoardSpec::preset).or_else(custom)
}

pub fn lives(text: &str) -> Result<Lives, String> {
    Lives::new(text.parse().unwrap_or(0)).map_err(|error| error.to_string())
}
