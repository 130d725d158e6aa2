//! How to pass a finished board on to a friend.

use cosweep_protocol::{Reach, ServerUrl};
use uuid::Uuid;

use crate::link::{ArchiveLink, Kind};

pub struct Challenge {
    pub introduction: &'static str,
    /// A link, or else a command that writes a file.
    pub text: String,
    pub advice: &'static str,
}

impl Challenge {
    /// For a recording that is in a file already.
    pub fn for_file() -> Self {
        Self {
            introduction: "Send this recording's file to a friend, who plays its board with:",
            text: format!("{} game.json", Kind::Challenge.command()),
            advice: "They see the time to beat, and no server is needed.",
        }
    }

    /// For the recording `game`, which is on `server` or else in the record on this machine.
    pub fn new(server: Option<ServerUrl>, game: Uuid) -> Self {
        let Some(server) = server else {
            return Self {
                introduction: "This game is kept on your computer, so it has no lasting link. Save it to a file:",
                text: format!("{} {game} --json > game.json", Kind::Recording.command()),
                advice: "Send the file to a friend, who plays it with:\ncosweep play --challenge game.json",
            };
        };
        Self {
            introduction: match server.reach() {
                Reach::Machine => {
                    "This link plays the same board, but it works on this machine only:"
                }
                Reach::Network => "Friends on this network can play the same board with this link:",
                Reach::Internet => "Friends can play the same board with this link:",
            },
            text: ArchiveLink { server, kind: Kind::Challenge, id: game }.to_string(),
            advice: "It opens in a browser or with cosweep join, for as long as the server keeps the recording.",
        }
    }
}
