//! The options of the commands that take no seat for a person.

use std::path::PathBuf;

use cosweep_protocol::{Preset, ServerUrl, Size, Start, Strength};

use super::{BoardArgs, preset, server_or_its_page, size, start, strength};
use crate::link::RoomLink;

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

#[derive(clap::Args)]
pub struct GenerateArgs {
    #[command(flatten)]
    pub board: BoardArgs,
    /// How many boards
    #[arg(long, value_name = "N")]
    pub count: u64,
    /// The same seed gives the same boards on any platform [default: a random one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

#[derive(clap::Args)]
pub struct AnalyzeArgs {
    /// Grids as `replay` writes them, with an empty line between them
    #[arg(value_name = "FILE", default_value = "-")]
    pub input: PathBuf,
    /// How many mines each board has in all
    #[arg(long, value_name = "N")]
    pub mines: u32,
    /// Write a line of JSON for each grid
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct BotArgs {
    #[command(flatten)]
    pub board: BoardArgs,
    /// How many games to play, as fast as it can
    #[arg(long, value_name = "N", required_unless_present = "join", value_parser = clap::value_parser!(u64).range(1..))]
    pub games: Option<u64>,
    /// Play in this room instead, at a person's pace, until interrupted
    #[arg(long, value_name = "CODE|LINK", conflicts_with_all = ["games", "preset", "custom", "start", "json"])]
    pub join: Option<RoomLink>,
    /// How well and how fast it plays in a room
    #[arg(long, default_value = "medium", conflicts_with = "games", value_parser = strength())]
    pub strength: Strength,
    /// The server to play on [default: one inside this process]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Write the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// The server to ask [default: the config file's, or 127.0.0.1:7878]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Which page of 50
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub page: Option<u32>,
    /// Write the server's answer as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct ResultsArgs {
    #[command(flatten)]
    pub list: ListArgs,
    /// List the games that were played on this computer, instead of a server's
    #[arg(long, conflicts_with = "server")]
    pub local: bool,
}

#[derive(clap::Args)]
pub struct StatsArgs {
    /// The server to ask [default: the games that were played on this computer]
    #[arg(long, value_name = "URL", value_parser = server_or_its_page)]
    pub server: Option<ServerUrl>,
    /// Write all the figures as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct IdentityArgs {
    /// A code from another device, whose identity this one takes [default: show a code]
    #[arg(num_args = 1..)]
    pub code: Vec<String>,
    /// The server that the identity is for [default: the config file's, or 127.0.0.1:7878]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Return to the identity that you had before
    #[arg(long, conflicts_with = "code")]
    pub back: bool,
}

#[derive(clap::Args)]
pub struct TableArgs {
    /// The table's link or uuid
    #[arg(value_name = "LINK|UUID")]
    pub table: String,
    /// The server that has the table [default: the link's, or this computer]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Write it as CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Write it as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct TopArgs {
    /// The board
    #[arg(long, value_name = "NAME", default_value = "beginner", ignore_case = true, value_parser = preset())]
    pub preset: Preset,
    /// The start rule
    #[arg(long, value_name = "RULE", default_value = "opening", value_parser = start())]
    pub start: Start,
    /// Games of several players, rather than of one
    #[arg(long)]
    pub team: bool,
    #[command(flatten)]
    pub results: ResultsArgs,
}

#[derive(clap::Args)]
pub struct PlaybackArgs {
    /// The link or uuid of a recording or a race, or a file that --json wrote
    #[arg(value_name = "LINK|UUID|FILE")]
    pub recording: String,
    /// The server that has the recording [default: the link's, or this computer]
    #[arg(long, value_name = "URL")]
    pub server: Option<ServerUrl>,
    /// Draw with ASCII characters only [default: unless the locale is UTF-8]
    #[arg(long)]
    pub ascii: bool,
    /// Write the recording as JSON [default: without a terminal]
    #[arg(long)]
    pub json: bool,
    /// Write its board and first reveal as judge input
    #[arg(long, conflicts_with = "json")]
    pub judge: bool,
}
