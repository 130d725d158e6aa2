//! `playback`: a recording, from a server or a file.

use std::io::{self, Write};

use cosweep::download_recording;
use cosweep::judge::Case;
use cosweep_protocol::records::Recording;
use cosweep_protocol::{Event, Pos, ServerUrl, UrlError};
use uuid::Uuid;

use crate::args::{PlaybackArgs, PlayerArgs};
use crate::failure::Failure;
use crate::source::Source;
use crate::tui;

pub fn link(server: &ServerUrl, game: Uuid) -> String {
    format!("{server}/g/{game}")
}

pub async fn run(args: &PlaybackArgs) -> Result<(), Failure> {
    let recording = if args.recording.contains("://") {
        download(&args.recording).await?
    } else {
        read(&Source(args.recording.clone().into()))?
    };
    if args.judge {
        let click = recording
            .first_cell()
            .map(Pos::from)
            .ok_or_else(|| Failure::Input("the game revealed no safe cell".into()))?;
        return Ok(write!(io::stdout(), "1\n{}", Case { click, layout: recording.layout })?);
    }
    if args.json || PlayerArgs::default().is_plain() {
        return Ok(writeln!(io::stdout(), "{}", Event::Recording(recording).encode())?);
    }
    tui::play_back(&recording).await
}

async fn download(link: &str) -> Result<Box<Recording>, Failure> {
    let not_a_recording = || {
        Failure::Input(
            "a recording's link ends in /g/ and a uuid; `cosweep history` lists yours".into(),
        )
    };
    let (server, game) = link.rsplit_once("/g/").ok_or_else(not_a_recording)?;
    let server = server.parse().map_err(|it: UrlError| Failure::Input(it.to_string()))?;
    let game = game.trim_end_matches('/').parse().map_err(|_| not_a_recording())?;
    Ok(download_recording(&server, game).await?)
}

fn read(source: &Source) -> Result<Box<Recording>, Failure> {
    let fault = |cause: String| Failure::Input(format!("{source} is no recording: {cause}"));
    let recording: Box<Recording> = serde_json::from_reader(io::BufReader::new(source.reader()?))
        .map_err(|it| fault(it.to_string()))?;
    match recording.format {
        1 => Ok(recording),
        newer => Err(fault(format!("its format {newer} is from a newer Cosweep"))),
    }
}
