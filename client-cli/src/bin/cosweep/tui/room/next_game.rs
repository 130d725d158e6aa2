//! The host's form for the next game: its mode, board, lives, teams and rounds.

use cosweep_protocol::request::{Create, Restart};
use cosweep_protocol::{RoomView, Whole};
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Text;

use crate::config::Config;
use crate::failure::Failure;
use crate::news;
use crate::tui::game_settings::{GameSettings, Setting};
use crate::tui::terminal::Input;
use crate::tui::widgets::{Rows, frame_with, wrapped};

/// `None` is the button that sends the form.
type Row = Option<Setting>;

pub struct NextGame {
    settings: GameSettings,
    rows: Rows<Row>,
    /// The settings as the form first showed them.
    original: Create,
    fault: Option<String>,
}

impl NextGame {
    pub fn new(room: &RoomView) -> Self {
        let settings = GameSettings::of(room);
        let original = settings.create().unwrap_or_default();
        Self { settings, rows: Rows::new(Some(Setting::Mode)), original, fault: None }
    }

    fn lines(&self) -> Vec<Option<(Row, &'static str)>> {
        let settings = self.settings.rows().map(|(setting, label)| Some((Some(setting), label)));
        settings.chain([None, Some((None, "Set up game"))]).collect()
    }

    /// Returns the request for the new game, if `input` sends the form.
    pub fn handle(&mut self, input: &Input, config: &Config) -> Option<Restart> {
        let is_button_clicked = self.rows.handle(input, &self.lines()) == Some(None);
        self.fault.take_if(|_| input.key().is_some());
        if is_button_clicked || input.code() == Some(KeyCode::Enter) {
            return self.restart().map_err(|fault| self.fault = Some(news::sentence(fault))).ok();
        }
        self.settings.handle(input, self.rows.focus, config);
        None
    }

    /// It names only what has changed, so that a tournament goes on and a given layout stays.
    fn restart(&self) -> Result<Restart, Failure> {
        let (new, old) = (self.settings.create()?, &self.original);
        let is_new_mode = new.mode != old.mode;
        let board = (is_new_mode || new.board != old.board).then_some(new.board);
        board.iter().try_for_each(|board| board.to_board(self.settings.mode.value()).map(drop))?;
        let if_changed = |new: Option<Whole>, old| {
            (is_new_mode || new != old).then_some(new.unwrap_or(Whole(0)))
        };
        Ok(Restart {
            board,
            mode: new.mode.filter(|_| is_new_mode),
            // Naming the lives also keeps an unchanged form from beginning a rematch at once.
            lives: new.lives.or(Some(Whole(1))),
            teams: if_changed(new.teams, old.teams),
            rounds: if_changed(new.rounds, old.rounds),
            ..Restart::default()
        })
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let block = frame_with("The next game", "Arrows choose · Enter sets it up · Esc goes back");
        let [rows, message] = Layout::vertical([Fill(1), Length(2)]).areas(block.inner(area));
        frame.render_widget(block, area);
        let in_view = self.rows.draw(frame, rows, &self.lines());
        let settings = in_view.into_iter().filter_map(|(area, row)| Some((area, row?)));
        self.settings.draw(frame, settings, self.rows.focus);
        let text = |text| Text::from(wrapped(text, message.width));
        let text = match (&self.fault, self.rows.focus) {
            (Some(fault), _) => text(fault).bold(),
            (None, Some(setting)) => text(self.settings.explanation(setting)).italic(),
            (None, None) => {
                text("Replaces the game. The room keeps its link and its members.").italic()
            }
        };
        frame.render_widget(text, message);
    }
}
