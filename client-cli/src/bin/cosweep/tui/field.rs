//! A line of text being typed.

use cosweep_protocol::text::is_control;
use crossterm::event::Event;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

pub struct Field {
    input: Input,
    longest: usize,
}

impl Field {
    pub fn new(text: &str, longest: usize) -> Self {
        Self { input: Input::new(text.to_owned()), longest }
    }

    pub fn text(&self) -> &str {
        self.input.value().trim()
    }

    pub fn edit(&mut self, event: &Event) {
        match (event, to_input_request(event)) {
            (Event::Paste(text), _) => text.chars().for_each(|c| self.insert(c)),
            (_, Some(InputRequest::InsertChar(c))) => self.insert(c),
            (_, Some(request)) => _ = self.input.handle(request),
            _ => {}
        }
    }

    fn insert(&mut self, c: char) {
        if self.input.value().chars().count() < self.longest {
            self.input.handle(InputRequest::InsertChar(if is_control(c) { ' ' } else { c }));
        }
    }

    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect, has_focus: bool) {
        let room = usize::from(area.width.saturating_sub(1));
        let scroll = if has_focus { self.input.visual_scroll(room) } else { 0 };
        frame.render_widget(Paragraph::new(self.input.value()).scroll((0, scroll as u16)), area);
        if has_focus && !area.is_empty() {
            let column = self.input.visual_cursor().saturating_sub(scroll) as u16;
            frame.set_cursor_position((area.x + column, area.y));
        }
    }
}
