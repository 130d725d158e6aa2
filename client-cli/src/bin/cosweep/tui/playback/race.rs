//! Plays all the boards of a race back, side by side on one clock.

use cosweep_protocol::records::{MatchGames, Recording};
use cosweep_protocol::results::MatchResult;
use cosweep_protocol::{BoardView, Cell, Size, Status, ViewError};
use crossterm::event::KeyCode;
use futures::{StreamExt, TryStreamExt, stream};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;
use ratatui::text::Line;

use super::controls::{self, Controls, Step};
use crate::archive::Archive;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::lists;
use crate::news::{self, results};
use crate::tile::{Tile, race_progress};
use crate::tui::terminal::Terminal;
use crate::tui::theme::{self, Theme};
use crate::tui::tiles;

/// More at once would run into a server's limits.
const DOWNLOADS_AT_ONCE: usize = 4;
const STEP_MS: f64 = 1000.0;
const KEYS: &str = " Space play  arrows step  0-9 jump  +- speed  R retry  ! share  q back";

struct Race<'a> {
    heading: String,
    recordings: &'a [Box<Recording>],
    /// One for each recording.
    tiles: Vec<Tile>,
    /// How many moves each tile shows.
    shown: Vec<usize>,
    controls: Controls<'a>,
}

/// Downloads the games and plays them back. Returns the way to their board, if the user wants to retry that.
pub async fn run(
    terminal: &mut Terminal,
    games: &MatchGames,
    archive: &Archive,
) -> Result<Option<Entrance>, Failure> {
    let downloads = stream::iter(&games.games).map(|game| archive.recording(game.game));
    let downloading = downloads.buffered(DOWNLOADS_AT_ONCE).try_collect::<Vec<_>>();
    terminal
        .draw(|frame, _| frame.render_widget("Loading the race… Esc cancels.", frame.area()))?;
    let Some(recordings) = terminal.unless_cancelled(downloading).await.transpose()? else {
        return Ok(None);
    };
    let first = recordings
        .first()
        .ok_or_else(|| Failure::Input("the race's recordings have expired".into()))?;
    let closed = BoardView::new(Size::new(first.summary.rows, first.summary.cols))?;
    let length_ms = recordings.iter().map(|it| controls::length_ms(it)).max().unwrap_or(0);
    let (board, date) = (lists::board(&first.summary), news::date(first.summary.finished));
    let mut race = Race {
        heading: format!(" {} · {board} · {date}", results::winner(&games.result, None)),
        tiles: recordings.iter().map(|it| tile(it, &games.result, closed.clone())).collect(),
        shown: vec![0; recordings.len()],
        controls: Controls::new(length_ms, first, Some(archive)),
        recordings: &recordings,
    };
    loop {
        race.seek(&closed)?;
        terminal.draw(|frame, theme| race.draw(frame, theme))?;
        let time_ms = match race.controls.next(terminal).await? {
            Step::Leave(retry) => return Ok(retry),
            Step::Seek => continue,
            Step::Other(input) => match input.code() {
                Some(code) if let Some(steps) = controls::steps(code) => {
                    race.controls.time_ms + steps as f64 * STEP_MS
                }
                Some(KeyCode::Home) => 0.0,
                Some(KeyCode::End) => f64::INFINITY,
                _ => continue,
            },
        };
        race.controls.is_paused = true;
        race.controls.set_time(time_ms);
    }
}

/// A racer's tile before their first move.
fn tile(recording: &Recording, result: &MatchResult, board: BoardView) -> Tile {
    let place = recording.summary.players.first().and_then(|player| result.place_of(player.player));
    let name = match place {
        Some(place) => format!("{}. {}", place.place, news::side_name(place.team, &place.name)),
        None => lists::players(&recording.summary),
    };
    Tile { name, progress: String::new(), status: Status::Ready, board }
}

impl Race<'_> {
    /// Brings every board to the clock's time.
    fn seek(&mut self, closed: &BoardView) -> Result<(), ViewError> {
        let boards = self.tiles.iter_mut().zip(&mut self.shown);
        for (recording, (tile, shown)) in self.recordings.iter().zip(boards) {
            let Recording { moves, summary, .. } = &**recording;
            let count = moves.partition_point(|it| it.time_ms as f64 <= self.controls.time_ms);
            // A racer whose time ran out was still in the race after their last move.
            let has_ended = count == moves.len() && self.controls.has_reached(summary.time_ms);
            let status = if has_ended { summary.status } else { Status::Playing };
            if (count, status) == (*shown, tile.status) {
                continue;
            }
            if count < *shown {
                (tile.board, *shown) = (closed.clone(), 0);
            }
            moves[*shown..count].iter().try_for_each(|played| tile.board.apply(&played.cells))?;
            *shown = count;
            tile.status = status;
            let opened = tile.board.cells().filter(|cell| matches!(cell, Cell::Open(_))).count();
            tile.progress = race_progress(
                opened as u32,
                &tile.board,
                summary.mines,
                tile.status,
                Some(summary.time_ms),
            );
        }
        Ok(())
    }

    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let [title, boards, timeline, keys] =
            Layout::vertical([Length(1), Fill(1), Length(1), Length(1)]).areas(frame.area());
        let heading = format!("{} · {}", self.heading, self.controls.clock());
        frame.render_widget(Line::from(heading).style(theme::BAR), title);
        tiles::draw(frame.buffer_mut(), boards, theme, &self.tiles);
        frame.render_widget(Line::from(self.controls.timeline(timeline)), timeline);
        frame.render_widget(Line::from(KEYS).style(theme::BAR), keys);
    }
}
