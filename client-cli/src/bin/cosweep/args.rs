//! The command line.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Parser};
use cosweep_protocol::{
    BoardSpec, Invitation, Lives, Mode, Preset, RoomCode, ServerUrl, Size, Start, UrlError, text,
};
use serde::de::DeserializeOwned;
use serde::de::value::{Error as ValueError, StrDeserializer};

const EXAMPLES: &str = "\
Examples:
  cosweep                              the start screen
  cosweep play                         a game of your own
  cosweep play --host --preset expert  a game that friends on your network can join
  cosweep join LINK                    a friend's game
  cosweep replay sample.in             a judge's input, turned into its answer

Exit status: 0 success, 1 wrong answer, 2 bad usage or input, 3 server unreachable or lost.";

const PLAY_EXAMPLES: &str = "\
Examples:
  cosweep play --preset expert --lives 3
  cosweep play --continue
  cosweep play --host --size 30x50 --mines 300
  cosweep play --server https://mines.example.com --name ada
  printf 'r 5 5\\nf 1 1\\n' | cosweep play";

const JOIN_EXAMPLES: &str = "\
Examples:
  cosweep join http://192.168.1.20:7878/r/K7QF2M9X
  cosweep join K7QF2M9X --server mines.example.com:7878 --name grace
  cosweep join K7QF2M9X --watch";

const REPLAY_EXAMPLES: &str = "\
Examples:
  cosweep replay sample.in                       print the answer
  cosweep replay sample.in --expect sample.ans   give a verdict
  cosweep replay cases/                          a verdict for each .in, by its .ans or .out
  cosweep replay --size 9x9 --server localhost:7878 < small.in";

/// Multiplayer Minesweeper in a terminal.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Subcommand>,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Open a room and play in it
    #[command(after_help = PLAY_EXAMPLES)]
    Play(PlayArgs),
    /// Enter someone else's room
    #[command(after_help = JOIN_EXAMPLES)]
    Join(JoinArgs),
    /// Play an online judge's cases over the socket
    #[command(after_help = REPLAY_EXAMPLES)]
    Replay(ReplayArgs),
}

#[derive(clap::Args)]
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
    #[arg(long = "continue", conflicts_with_all = ["server", "host", "preset", "custom", "start", "lives", "mode", "name"])]
    pub continues: bool,
    /// How the members play together
    #[arg(long, default_value = "coop", value_parser = one_of::<Mode>(&["coop"]))]
    pub mode: Mode,
    /// How many mines it takes to lose
    #[arg(long, value_name = "N", default_value = "1", value_parser = lives)]
    pub lives: Lives,
    #[command(flatten)]
    pub player: PlayerArgs,
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("custom").args(["size", "mines"]).multiple(true).conflicts_with("preset")))]
pub struct BoardArgs {
    /// A standard board [default: beginner]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of::<Preset>(&["beginner", "intermediate", "expert"]))]
    preset: Option<Preset>,
    /// A custom board's rows and columns, up to 1000x1000
    #[arg(long, value_name = "RxC", requires = "mines", value_parser = size)]
    size: Option<Size>,
    /// A custom board's number of mines
    #[arg(long, value_name = "N", requires = "size")]
    mines: Option<u32>,
    /// Whether the first reveal is merely safe, or opens an area
    #[arg(long, value_name = "RULE", default_value = "opening")]
    #[arg(value_parser = one_of::<Start>(&["safe", "opening"]))]
    start: Start,
}

impl BoardArgs {
    pub fn spec(&self) -> BoardSpec {
        let board = match self.size.zip(self.mines) {
            Some((size, mines)) => BoardSpec::custom(size, mines),
            None => BoardSpec::preset(self.preset.unwrap_or(Preset::Beginner)),
        };
        BoardSpec { start: Some(self.start), ..board }
    }
}

#[derive(clap::Args, Default)]
pub struct PlayerArgs {
    /// What the others see you as [default: `COSWEEP_NAME`, or your login name]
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

/// The name of someone who hasn't chosen one.
pub fn default_name() -> String {
    let is_fit = |name: &String| text::name(name).is_ok();
    let mut names = ["COSWEEP_NAME", "USER", "USERNAME"].into_iter().flat_map(env::var);
    names.find(is_fit).unwrap_or_else(|| "player".to_owned())
}

#[derive(clap::Args)]
pub struct JoinArgs {
    /// The room's code, or a link to it
    #[arg(value_name = "CODE|LINK")]
    pub room: Destination,
    /// The server that has the room [default: the link's, or 127.0.0.1:7878]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Follow the game without playing
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub player: PlayerArgs,
}

/// A room as a friend names it.
#[derive(Clone)]
pub struct Destination {
    pub code: RoomCode,
    pub server: Option<ServerUrl>,
}

impl std::str::FromStr for Destination {
    type Err = UrlError;

    fn from_str(text: &str) -> Result<Self, UrlError> {
        if !text.contains(['/', ':']) {
            return Ok(Self { code: text.parse()?, server: None });
        }
        text.parse().map(|Invitation { server, room }| Self { code: room, server: Some(server) })
    }
}

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// Judge input: files, or folders of .in files [default: standard input]
    #[arg(value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
    /// The server to play on [default: one inside this process]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Give a verdict against this answer, or a folder of them, instead of printing the grids
    #[arg(long, value_name = "FILE")]
    pub expect: Option<PathBuf>,
    /// The boards' rows and columns, up to 500x500
    #[arg(long, value_name = "RxC", default_value = "16x30", value_parser = size)]
    pub size: Size,
}

/// Reads a choice by its name on the wire.
fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names)
        .try_map(|name| T::deserialize(StrDeserializer::<ValueError>::new(&name.to_lowercase())))
}

pub fn size(text: &str) -> Result<Size, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    text.split_once(['x', 'X', '×'])
        .and_then(|(rows, cols)| Some(Size::new(side(rows)?, side(cols)?)))
        .ok_or("write rows and columns as in 16x30")
}

pub fn lives(text: &str) -> Result<Lives, String> {
    Lives::new(text.parse().unwrap_or(0)).map_err(|error| error.to_string())
}
