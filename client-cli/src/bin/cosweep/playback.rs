//! `playback`: a recording or a whole race, from a server, this machine's record or a file.

use std::io::{self, Write};

use cosweep::judge::Case;
use cosweep_protocol::records::Recording;
use cosweep_protocol::{ErrorCode, Event, Pos};
use uuid::Uuid;

use crate::archive::Archive;
use crate::args::{PlaybackArgs, PlayerArgs};
use crate::config::Config;
use crate::failure::Failure;
use crate::link::{Kind, Reference};
use crate::source::Source;
use crate::tui;

pub async fn run(args: &PlaybackArgs) -> Result<(), Failure> {
    if !Reference::is_meant_by(&args.recording) {
        return show_game(args, read(&args.recording)?, None).await;
    }
    let kinds = [Kind::Recording, Kind::Challenge, Kind::Race];
    let Reference { server, kind, id } =
        Reference::parse(&args.recording, &kinds, args.server.clone())?;
    let archive = Archive::open(server)?;
    if kind == Some(Kind::Race) {
        return show_race(args, &archive, id).await;
    }
    match archive.recording(id).await {
        Err(Failure::Server(cosweep::Error::Refused(refusal)))
            if kind.is_none() && refusal.code == ErrorCode::NoSuchGame =>
        {
            show_race(args, &archive, id).await
        }
        recording => show_game(args, recording?, Some(&archive)).await,
    }
}

fn wants_json(args: &PlaybackArgs) -> bool {
    args.json || PlayerArgs::default().is_plain()
}

async fn show_race(args: &PlaybackArgs, archive: &Archive, id: Uuid) -> Result<(), Failure> {
    let race = archive.race(id).await.map_err(|failure| match failure {
        Failure::Server(cosweep::Error::Refused(refusal))
            if archive.server().is_none() && refusal.code == ErrorCode::NoSuchGame =>
        {
            Failure::Input(
                "this computer has no such game. For a game on a server, add --server URL".into(),
            )
        }
        other => other,
    })?;
    match race.games.first() {
        // Every racer had the same board.
        Some(first) if args.judge => {
            show_game(args, archive.recording(first.game).await?, None).await
        }
        _ if wants_json(args) => Ok(writeln!(io::stdout(), "{}", Event::Match(race).encode())?),
        _ => tui::play_back_race(archive, &race, args.ascii, &Config::load()?).await,
    }
}

async fn show_game(
    args: &PlaybackArgs,
    recording: Box<Recording>,
    archive: Option<&Archive>,
) -> Result<(), Failure> {
    if args.judge {
        let click = recording
            .first_cell()
            .map(Pos::from)
            .ok_or_else(|| Failure::Input("the game revealed no safe cell".into()))?;
        return Ok(write!(io::stdout(), "1\n{}", Case { click, layout: recording.layout })?);
    }
    if wants_json(args) {
        return Ok(writeln!(io::stdout(), "{}", Event::Recording(recording).encode())?);
    }
    tui::play_back(&recording, archive, args.ascii, &Config::load()?).await
}

/// Reads a file that `--json` wrote.
pub fn read(file: &str) -> Result<Box<Recording>, Failure> {
    let source = Source(file.into());
    let fault = |cause: String| Failure::Input(format!("{source} is no recording: {cause}"));
    let recording: Box<Recording> = serde_json::from_reader(io::BufReader::new(source.reader()?))
        .map_err(|it| fault(it.to_string()))?;
    match recording.format {
        1 => Ok(recording),
        newer => Err(fault(format!("its format {newer} is from a newer Cosweep"))),
    }
}
