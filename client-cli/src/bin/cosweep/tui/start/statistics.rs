//! The user's statistics: their totals, and one kind of board at a time with its best games and a chart.

use cosweep_protocol::statistics::{BoardStatistics, Statistics};
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use uuid::Uuid;

use crate::archive::Archive;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::news::chart::{self, Measure};
use crate::news::statistics;
use crate::tui::playback::{self, Subject};
use crate::tui::terminal::{Input, Terminal};
use crate::tui::widgets::{Choice, Menu, Stepper, frame_with, is_scrolling, wrapped};

const KEYS: &str = "Arrows choose · Enter plays back · Tab changes the chart · Esc goes back";
const TALLEST_CHART: usize = 16;

struct Screen<'a> {
    all: &'a Statistics,
    board: Stepper,
    best_games: Menu<Uuid>,
    measure: Choice<Measure>,
    message: Option<String>,
}

/// Returns the way to a board that the user wants to retry.
pub async fn run(terminal: &mut Terminal, archive: &Archive) -> Result<Option<Entrance>, Failure> {
    let Some(all) = terminal.unless_cancelled(archive.statistics()).await.transpose()? else {
        return Ok(None);
    };
    let mut screen = Screen {
        all: &all,
        board: Stepper::default(),
        best_games: Menu::new(None),
        measure: Choice::new(&Measure::ALL.map(|it| (it.label(), it))),
        message: None,
    };
    screen.show_board();
    loop {
        terminal.draw(|frame, _| screen.draw(frame, archive))?;
        let Some(input) = terminal.input(is_scrolling).await.filter(|it| !it.is_back()) else {
            return Ok(None);
        };
        if let Some(game) = screen.handle(&input)
            && let retry @ Some(_) =
                playback::offer(terminal, archive, Subject::Game(game), &mut screen.message).await
        {
            return Ok(retry);
        }
    }
}

impl<'a> Screen<'a> {
    fn chosen(&self) -> Option<&'a BoardStatistics> {
        self.all.boards.get(self.board.index)
    }

    fn show_board(&mut self) {
        let Some(board) = self.chosen() else { return };
        self.best_games = Menu::new(None);
        self.best_games.set_entries(board.best_games.iter().map(|it| it.game));
        self.measure.choose(Measure::usual_for(&board.progress));
    }

    /// Returns the game that `input` picks.
    fn handle(&mut self, input: &Input) -> Option<Uuid> {
        self.message.take_if(|_| input.key().is_some());
        if self.board.handle(input, self.all.boards.len()) {
            self.show_board();
        }
        match input.code() {
            Some(KeyCode::Tab) => self.measure.step(1),
            Some(KeyCode::BackTab) => self.measure.step(-1),
            _ => _ = self.measure.handle(input, false),
        }
        self.best_games.handle(input)
    }

    fn draw(&mut self, frame: &mut Frame<'_>, archive: &Archive) {
        let block = frame_with(&format!("Your statistics on {archive}"), KEYS);
        let inner = block.inner(frame.area());
        frame.render_widget(block, frame.area());
        let Some(board) = self.chosen() else {
            let lines = wrapped(&statistics::no_games(archive), inner.width);
            return frame.render_widget(Text::from(lines), inner);
        };
        let mut totals = statistics::totals(&self.all.totals);
        totals[0].insert_str(0, "In all: ");
        let mut figures = statistics::totals(&board.totals);
        figures.extend(statistics::performance(board).map(|line| format!("  {line}")));
        let heights = [totals.len() + 1, 1, figures.len(), board.best_games.len() + 1, 1];
        let [above, chart] =
            Layout::vertical([Length(heights.iter().sum::<usize>() as u16), Fill(1)]).areas(inner);
        let [top, name, middle, games, measures] =
            Layout::vertical(heights.map(|it| it as u16)).areas(above);

        frame.render_widget(Text::from_iter(totals), top);
        let title = format!(
            "{} ({} of {})",
            statistics::board_name(board),
            self.board.index + 1,
            self.all.boards.len()
        );
        self.board.draw(frame, name, &title);
        frame.render_widget(Text::from_iter(figures), middle);
        let best = (1..)
            .zip(&board.best_games)
            .map(|(place, it)| Line::from(statistics::best_game(place, it)));
        self.best_games.draw(frame, games, best);
        self.measure.draw(frame, measures);
        self.draw_chart(frame, chart, board);
    }

    fn draw_chart(&self, frame: &mut Frame<'_>, area: Rect, board: &BoardStatistics) {
        let height = usize::from(area.height).min(TALLEST_CHART);
        let lines = chart::lines(&board.progress, self.measure.value(), area.width.into(), height);
        let text = match &self.message {
            Some(message) => Text::from(&**message).bold(),
            None if lines.is_empty() => Text::from("A chart appears after more games.").italic(),
            None => Text::from_iter(lines),
        };
        frame.render_widget(text, area);
    }
}
