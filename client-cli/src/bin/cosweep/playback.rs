//! `playback`: a recording, from a server or a file.

use std::io::{self, Write};

use cosweep::download_recording;
use cosweep::judge::Case;
use cosweep_protocol::records::Recording;
use cosweep_protocol::{Event, Pos};

use crate::args::{PlaybackArgs, PlayerArgs};
use crate::config::Config;
use crate::failure::Failure;
use crate::link::RecordingLink;
use crate::source::Source;
use crate::tui;

pub async fn run(args: &PlaybackArgs) -> Result<(), Failure> {
    let recording = if args.recording.contains("://") {
        let link: RecordingLink = args.recording.parse()?;
        download_recording(&link.server, link.game).await?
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
    tui::play_back(&recording, &Config::load()?).await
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
