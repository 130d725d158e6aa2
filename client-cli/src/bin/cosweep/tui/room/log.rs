//! The room's chat, and notes on who came and went.

use std::collections::VecDeque;

use cosweep_protocol::RoomView;
use cosweep_protocol::event::Chat;
use cosweep_protocol::text::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use crate::tui::theme;

const KEPT: usize = 200;

#[derive(Default)]
pub struct Log {
    entries: VecDeque<Entry>,
}

struct Entry {
    /// A name and its colour. The room's own notes have none.
    speaker: Option<(String, Option<u8>)>,
    text: String,
}

impl Log {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn note(&mut self, text: Option<String>) {
        if let Some(text) = text {
            self.push(Entry { speaker: None, text });
        }
    }

    pub fn say(&mut self, chat: &Chat, room: &RoomView) {
        let colour = room.members.get(&chat.by).and_then(|member| member.colour);
        let speaker = Some((printable(&chat.name).into_owned(), colour));
        self.push(Entry { speaker, text: printable(&chat.text).into_owned() });
    }

    /// Starts over from the room's own record, which has what was said during an outage.
    pub fn catch_up(&mut self, history: &[Chat], room: &RoomView) {
        self.entries.clear();
        history.iter().for_each(|chat| self.say(chat, room));
    }

    fn push(&mut self, entry: Entry) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
    }

    /// Draws the latest lines from the bottom up, ending with the player's own that are still `waiting`.
    pub fn draw(&self, buffer: &mut Buffer, area: Rect, waiting: &[String]) {
        let unsent =
            |text: &String| Entry { speaker: None, text: format!("Sending: {}", printable(text)) };
        let waiting: Vec<_> = waiting.iter().map(unsent).collect();
        let entries = self.entries.iter().chain(&waiting);
        let lines = entries.rev().flat_map(|entry| entry.lines(area.width).into_iter().rev());
        lines.zip(area.rows().rev()).for_each(|(line, row)| {
            Clear.render(row, buffer);
            line.render(row, buffer);
        });
    }
}

impl Entry {
    fn lines(&self, width: u16) -> Vec<Line<'_>> {
        let Some((name, colour)) = &self.speaker else {
            let options =
                textwrap::Options::new(width.into()).initial_indent(" ").subsequent_indent(" ");
            return textwrap::wrap(&self.text, options)
                .into_iter()
                .map(|line| Line::from(line).italic())
                .collect();
        };
        let badge = Span::styled(format!(" {name}:"), theme::player(*colour).bold());
        let gap = " ".repeat(badge.width() + 1);
        let options =
            textwrap::Options::new(width.into()).initial_indent(&gap).subsequent_indent("  ");
        let mut lines: Vec<Line<'_>> =
            textwrap::wrap(&self.text, options).into_iter().map(Line::from).collect();
        if let Some(first) = lines.first_mut() {
            *first = Line::from(vec![badge, format!(" {}", first.to_string().trim_start()).into()]);
        }
        lines
    }
}
