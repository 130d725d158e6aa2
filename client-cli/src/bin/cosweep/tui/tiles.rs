//! Draws many boards at once, as a grid that fills an area.
//!
//! The boards are as large as fit. With less room a character stands for a block of cells, and with
//! still less only the names and the progress are left.

use cosweep_protocol::{BoardView, Cell, Pos, Size, Status};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::theme::{self, Theme};
use crate::tile::Tile;
use crate::width::column;

/// The columns for a short name and its progress.
const LEAST_WIDTH: u32 = 12;
/// The columns that the longest progress takes after a name.
const PROGRESS_WIDTH: u32 = " 123456.7 s".len() as u32;
/// The rows of a board that is worth drawing.
const LEAST_HEIGHT: u32 = 2;
/// A block of cells is judged by at most this many of its rows and columns, so that the work
/// depends on the window's size and not the boards'.
const SAMPLES: u32 = 3;

/// How many tiles are in a row, and the characters that each board gets.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Arrangement {
    columns: u32,
    width: u32,
    /// Without the line for the name. It is 0 if no board is drawn.
    height: u32,
}

impl Arrangement {
    /// The one that draws the boards largest.
    fn best(count: u32, board: Size, area: Rect) -> Self {
        let space = |columns: u32| {
            let width = (u32::from(area.width) + 1) / columns;
            let height = u32::from(area.height) / count.div_ceil(columns);
            (width.saturating_sub(1), height.saturating_sub(1))
        };
        let with_boards = (1..=count).filter_map(|columns| {
            let (width, height) = space(columns);
            // A cell looks square if it takes two columns, and is uneven between one and two.
            let spread = if width >= 2 * board.cols && height >= board.rows { 2 } else { 1 };
            let fits = width >= LEAST_WIDTH && height >= LEAST_HEIGHT.min(board.rows);
            fits.then(|| Self {
                columns,
                width: width.min(spread * board.cols),
                height: height.min(board.rows),
            })
        });
        let merit = |it: &Self| {
            let detail = (it.width * board.rows).min(it.height * board.cols * 2);
            (
                detail,
                it.width * it.height,
                u32::MAX - count.div_ceil(it.columns),
                u32::MAX - it.columns,
            )
        };
        with_boards.max_by_key(merit).unwrap_or_else(|| {
            let columns = count.div_ceil(area.height.max(1).into());
            Self { columns, width: space(columns).0, height: 0 }
        })
    }
}

/// The boards all have one size.
pub fn draw(buffer: &mut Buffer, area: Rect, theme: Theme, tiles: &[Tile]) {
    let Some(first) = tiles.first() else { return };
    let count = tiles.len() as u32;
    let Arrangement { columns, width, height } = Arrangement::best(count, first.board.size(), area);
    let rows = count.div_ceil(columns);
    let pitch = (u32::from(area.width) + 1) / columns;
    let gap = u32::from(height > 0 && rows * (height + 2) <= area.height.into());
    let area = area.centered_vertically(Length((rows * (height + 1 + gap) - gap) as u16));
    // The labels may be wider than a small board.
    let longest = tiles.iter().map(|tile| Span::raw(&tile.name).width() as u32).max().unwrap_or(0);
    let label_width = width.max(longest + PROGRESS_WIDTH) as u16;
    for (index, tile) in (0..).zip(tiles) {
        let (x, y) = (index % columns * pitch, index / columns * (height + 1 + gap));
        let place = Rect::new(
            area.x + x as u16,
            area.y + y as u16,
            pitch.saturating_sub(1) as u16,
            height as u16 + 1,
        );
        let place = place.intersection(area).centered_horizontally(Length(label_width));
        draw_label(buffer, Rect { height: place.height.min(1), ..place }, tile);
        let below = Rect { y: place.y + 1, height: place.height.saturating_sub(1), ..place };
        draw_board(buffer, below.centered_horizontally(Length(width as u16)), theme, &tile.board);
    }
}

fn draw_label(buffer: &mut Buffer, area: Rect, tile: &Tile) {
    let style = match tile.status {
        Status::Won => theme::GOOD,
        Status::Lost => theme::BAD,
        Status::Ready | Status::Playing => theme::BAR.bold(),
    };
    let width = usize::from(area.width);
    // Where there is little room, "45% out" becomes "out".
    let last_word = tile.progress.rsplit_once("% ").map_or(&*tile.progress, |(_, word)| word);
    let progress = if width < 2 * tile.progress.len() { last_word } else { &tile.progress };
    let name = column(&tile.name, width.saturating_sub(progress.len() + 1));
    Span::styled(format!("{name} {progress}"), style).render(area, buffer);
}

fn draw_board(buffer: &mut Buffer, area: Rect, theme: Theme, board: &BoardView) {
    let size = board.size();
    let spread = if u32::from(area.width) >= 2 * size.cols { 2 } else { 1 };
    let (rows, cols) = (u32::from(area.height), u32::from(area.width / spread));
    // The cells that the character at `index` covers, of `total` cells in `shown` characters.
    let covered = |index: u32, shown: u32, total: u32| {
        let (from, to) = (index * total / shown, (index + 1) * total / shown);
        (from + 1..=to).step_by((to - from).div_ceil(SAMPLES).max(1) as usize)
    };
    buffer.set_style(area, theme::BOARD);
    for (y, x) in (0..rows).flat_map(|y| (0..cols).map(move |x| (y, x))) {
        let block = covered(y, rows, size.rows)
            .flat_map(|row| covered(x, cols, size.cols).map(move |col| Pos::new(row, col)));
        let cells: Vec<Cell> = block.filter_map(|pos| board.cell(pos)).collect();
        let is_whole = rows == size.rows && cols == size.cols;
        let (symbol, style) = theme.cell(if is_whole { cells[0] } else { summary(&cells) }, None);
        buffer[(area.x + x as u16 * spread, area.y + y as u16)].set_char(symbol).set_style(style);
    }
}

/// The one cell that stands for a block.
fn summary(cells: &[Cell]) -> Cell {
    let closed = cells.iter().filter(|cell| cell.is_revealable()).count();
    match cells {
        _ if cells.contains(&Cell::Hit) => Cell::Hit,
        _ if 2 * closed > cells.len() => Cell::UNTOUCHED,
        _ => Cell::Open(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::ThemeChoice;

    #[test]
    fn any_number_of_boards_fits_any_area_and_each_is_labelled_at_80x24() {
        let theme = Theme::new(ThemeChoice::Dark, false);
        for size in [Size::new(1, 2), Size::new(16, 30), Size::new(50, 50)] {
            let tile = |_| Tile {
                name: "ada".to_owned(),
                progress: "45%".to_owned(),
                status: Status::Playing,
                board: BoardView::new(size).unwrap(),
            };
            let tiles: Vec<_> = (0..200).map(tile).collect();
            for count in [1, 2, 3, 7, 30, 64, 200] {
                for (width, height) in [(0, 0), (1, 1), (20, 6), (61, 2), (80, 21), (213, 57)] {
                    let area = Rect::new(0, 1, width, height);
                    let mut buffer = Buffer::empty(area);
                    draw(&mut buffer, area, theme, &tiles[..count]);
                    let labels = buffer.content.iter().filter(|it| it.symbol() == "%").count();
                    assert!(width < 80 || labels == count, "{labels} of {count} in {area}");
                }
            }
        }
    }
}
