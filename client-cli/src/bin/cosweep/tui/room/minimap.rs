//! A small picture of a board that doesn't fit the window. A click on it goes to that place.

use cosweep_protocol::{BoardView, GameView, Pos, Size};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::pane::{Pane, teammates};
use super::state::RoomState;
use crate::tui::grid;
use crate::tui::terminal::Input;
use crate::tui::theme;
use crate::tui::widgets::Targets;

/// Each character looks at this many rows and columns, so the work doesn't grow with the board.
const SAMPLES: u32 = 4;
/// The map takes up to half of the sidebar, and needs three lines.
const LEAST_SIDEBAR_HEIGHT: u16 = 6;

#[derive(Default)]
pub struct Minimap(Targets<Pos>);

impl Minimap {
    pub fn clicked(&mut self, input: &Input) -> Option<Pos> {
        self.0.clicked(input)
    }

    pub fn hide(&mut self) {
        self.0.place([]);
    }

    /// Draws the map at the top of `sidebar` if the board scrolls, and returns what is left of `sidebar`.
    pub fn draw(
        &mut self,
        buffer: &mut Buffer,
        sidebar: Rect,
        game: &GameView,
        pane: &Pane,
        state: &RoomState,
    ) -> Rect {
        if !pane.viewport.scrolls() || sidebar.height < LEAST_SIDEBAR_HEIGHT || game.paused {
            self.hide();
            return sidebar;
        }
        let (width, height) = extent(game.board.size(), (sidebar.width, sidebar.height / 2));
        let board = pane.racer.as_ref().map_or(&game.board, |(.., board)| board);
        self.draw_map(buffer, Rect { width, height, ..sidebar }, board, pane, state);
        Rect { y: sidebar.y + height, height: sidebar.height - height, ..sidebar }
    }

    fn draw_map(
        &mut self,
        buffer: &mut Buffer,
        area: Rect,
        board: &BoardView,
        pane: &Pane,
        state: &RoomState,
    ) {
        grid::border().render(area, buffer);
        let (map, size) = (grid::inside(area), board.size());
        let (shown_rows, shown_cols) = pane.viewport.axes();
        let mut cursors: Vec<_> =
            teammates(state.room()).map(|(player, pos)| (player, pos, '●')).collect();
        cursors.push((state.room().you, pane.cursor, '+'));
        let mut targets = Vec::new();
        for spot in map.positions() {
            let rows = Stretch::of(spot.y - map.y, map.height, size.rows);
            let cols = Stretch::of(spot.x - map.x, map.width, size.cols);
            let character = buffer[spot].set_char(shade(board, rows, cols));
            if let Some(&(player, _, symbol)) =
                cursors.iter().rfind(|(_, pos, _)| rows.has(pos.row) && cols.has(pos.col))
            {
                character.set_char(symbol).set_style(theme::player(state.colour(player)).bold());
            }
            if rows.overlaps(shown_rows.skipped, shown_rows.shown)
                && cols.overlaps(shown_cols.skipped, shown_cols.shown)
            {
                character.set_bg(theme::CURSOR_BACKGROUND);
            }
            targets.push((Rect::new(spot.x, spot.y, 1, 1), Pos::new(rows.middle(), cols.middle())));
        }
        self.0.place(targets);
    }
}

/// The map's size with its frame: the board's shape, as large as `room` allows.
fn extent(board: Size, (width, height): (u16, u16)) -> (u16, u16) {
    let width = u32::from(width.saturating_sub(2)).max(1);
    let height = u32::from(height.saturating_sub(2)).max(1);
    // A character is about twice as high as it is wide.
    let rows = (width * board.rows).div_ceil(2 * board.cols).min(height);
    let cols = (2 * rows * board.cols).div_ceil(board.rows).min(width);
    (cols as u16 + 2, rows as u16 + 2)
}

/// The rows or the columns that one character of the map stands for.
#[derive(Clone, Copy)]
struct Stretch {
    first: u32,
    last: u32,
}

impl Stretch {
    fn of(index: u16, characters: u16, cells: u32) -> Self {
        let start = |index: u16| u32::from(index) * cells / u32::from(characters);
        Self { first: start(index) + 1, last: start(index + 1).max(start(index) + 1) }
    }

    fn has(self, at: u32) -> bool {
        (self.first..=self.last).contains(&at)
    }

    fn overlaps(self, skipped: u32, count: u32) -> bool {
        self.last > skipped && self.first <= skipped + count
    }

    fn middle(self) -> u32 {
        self.first.midpoint(self.last)
    }

    fn samples(self) -> impl Iterator<Item = u32> {
        (0..SAMPLES).map(move |step| self.first + (self.last - self.first) * step / (SAMPLES - 1))
    }
}

/// The less there is left to reveal, the lighter.
fn shade(board: &BoardView, rows: Stretch, cols: Stretch) -> char {
    let samples = rows.samples().flat_map(|row| cols.samples().map(move |col| Pos::new(row, col)));
    match samples.filter(|&pos| board.is_revealable(pos)).count() as u32 {
        0 => ' ',
        closed if closed < SAMPLES * SAMPLES * 3 / 4 => '·',
        _ => '░',
    }
}
