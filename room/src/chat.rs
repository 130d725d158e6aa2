//! The latest lines of a room's chat, which newcomers are shown.

use std::collections::VecDeque;

use cosweep_protocol::RequestId;
use cosweep_protocol::event::Chat;

use crate::roster::Seat;

const KEPT_LINES: usize = 50;

#[derive(Default)]
pub(crate) struct ChatHistory {
    /// Oldest first.
    pub lines: VecDeque<Chat>,
}

impl ChatHistory {
    /// Adds what `speaker` says in request `id`, and returns the message for the room.
    pub fn add(&mut self, speaker: &mut Seat, id: Option<RequestId>, text: String) -> Chat {
        speaker.last_chat_id = id.or(speaker.last_chat_id);
        let line = Chat { by: speaker.player, id: None, name: speaker.name.clone(), text };
        if self.lines.len() >= KEPT_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line.clone());
        Chat { id, ..line }
    }
}
