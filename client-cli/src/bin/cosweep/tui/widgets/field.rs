//! A line of text being typed.

use cosweep_protocol::text::is_control;
use crossterm::event::{Event, KeyEvent};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;
use tui_input::InputRequest;
use tui_input::backend::crossterm::to_input_request;

use crate::tui::terminal::Input;

pub struct Field {
    input: tui_input::Input,
    longest: usize,
}

impl Field {
    pub fn new(text: &str, longest: usize) -> Self {
        let mut field = Self { input: tui_input::Input::default(), longest };
        field.set(text);
        field
    }

    pub fn set(&mut self, text: &str) {
        self.input.reset();
        text.chars().for_each(|c| self.insert(c));
    }

    pub fn text(&self) -> &str {
        self.input.value().trim()
    }

    pub fn edit(&mut self, input: &Input) {
        match input {
            Input::Paste(text) => text.chars().for_each(|c| self.insert(c)),
            Input::Key(key) => {
                match to_input_request(&Event::Key(KeyEvent::new(key.code, key.modifiers))) {
                    Some(InputRequest::InsertChar(c)) => self.insert(c),
                    Some(request) => _ = self.input.handle(request),
                    None => {}
                }
            }
            Input::Mouse(_) | Input::Redraw => {}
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
