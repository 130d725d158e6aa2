//! The latest lines of a room's chat, which newcomers are shown.

use std::collections::VecDeque;

use cosweep_protocol::event::Chat;
use cosweep_protocol::request::Say;
use cosweep_protocol::{Event, Refusal, RequestId, text};

use crate::outbox::Outbox;
use crate::seat::Seat;
use crate::stored::format::Record;
use crate::{Audience, Message};

const KEPT_LINES: usize = 50;

#[derive(Default)]
pub(crate) struct ChatHistory {
    /// Oldest first.
    pub lines: VecDeque<Chat>,
}

impl ChatHistory {
    /// Carries out `speaker`'s `chat` request.
    pub fn say(
        &mut self,
        speaker: &mut Seat,
        id: Option<RequestId>,
        say: &Say,
        out: &mut Outbox,
    ) -> Result<(), Refusal> {
        let text = text::chat(&say.text)?;
        let line = self.add(speaker, id, text.to_owned());
        let player = speaker.player.0;
        out.record(|| Record::Chat { player, id: id.map(i128::from), text: text.to_owned() });
        out.send(Message {
            event: Event::Chat(line),
            audience: Audience::Everyone,
            is_answer: true,
        });
        Ok(())
    }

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
