//! One of several boards that are shown together: on an organiser's wall, or in a race's playback.

use cosweep_protocol::text::printable;
use cosweep_protocol::tournament::WallBoard;
use cosweep_protocol::{BoardView, Mode, RoomView, Status, ViewError};

use crate::news;

pub struct Tile {
    pub name: String,
    /// A few characters, such as "45%", "45% out" or a time.
    pub progress: String,
    pub status: Status,
    pub board: BoardView,
}

impl Tile {
    /// A board on the wall of `room`.
    pub fn live(live: &WallBoard, room: &RoomView) -> Result<Self, ViewError> {
        let mut board = BoardView::new(room.game.board.size())?;
        board.apply(&live.cells)?;
        let names: Vec<_> = live.players.iter().map(|it| printable(&it.name)).collect();
        let scores = live.players.iter().map(|it| it.score);
        let progress = if room.mode == Mode::Duel {
            let scores: Vec<_> = scores.map(|score| score.to_string()).collect();
            scores.join("-") + if live.status.is_over() { " over" } else { "" }
        } else {
            let first = live.players.first().map(|it| it.player);
            let mut entrants = room.standings.iter().flat_map(|it| &it.players);
            let time_ms = entrants.find(|it| Some(it.player) == first).and_then(|it| it.time_ms);
            race_progress(scores.max().unwrap_or(0), &board, room.game.mines, live.status, time_ms)
        };
        Ok(Self {
            name: news::side_name(live.team, &names.join(" v ")),
            progress,
            status: live.status,
            board,
        })
    }
}

/// How far a racer who has opened `opened` safe cells has come.
pub fn race_progress(
    opened: u32,
    board: &BoardView,
    mines: u32,
    status: Status,
    time_ms: Option<u64>,
) -> String {
    let goal = (board.size().area() as u32).saturating_sub(mines);
    match (time_ms, status) {
        (Some(time_ms), Status::Won) => news::rough_seconds(time_ms),
        (_, Status::Lost) => format!("{} out", news::percent_of(opened, goal)),
        _ => news::percent_of(opened, goal),
    }
}
