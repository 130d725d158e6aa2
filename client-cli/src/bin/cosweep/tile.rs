//! One of several boards that are shown together: on an organiser's wall, or in a race's playback.

use cosweep_protocol::text::printable;
use cosweep_protocol::tournament::{WallBoard, WallPlayer};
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
        let status = live.status;
        if let (Mode::Duel, [left, right]) = (room.mode, &live.players[..]) {
            let [first, second] = [left, right].map(|it| duellist(it, room));
            let name = format!("{first} {}-{} {second}", left.score, right.score);
            let progress = if status.is_over() { "over" } else { "" }.to_owned();
            return Ok(Self { name, progress, status, board });
        }
        let first = live.players.first();
        let mut entrants = room.standings.iter().flat_map(|it| &it.players);
        let entrant = first.and_then(|first| entrants.find(|it| it.player == first.player));
        let opened = live.players.iter().map(|it| it.score).max().unwrap_or(0);
        let time_ms = entrant.and_then(|it| it.time_ms);
        Ok(Self {
            name: news::side_name(live.team, first.map_or("", |it| &it.name)),
            progress: race_progress(opened, &board, room.game.mines, status, time_ms),
            status,
            board,
        })
    }
}

/// A duellist's name as a tournament's table has it, and whether they forfeited.
fn duellist(&WallPlayer { player, ref name, .. }: &WallPlayer, room: &RoomView) -> String {
    let Some(table) = &room.table else { return printable(name).into_owned() };
    let forfeit = if news::tournament::has_forfeited(table, player) { " (forfeit)" } else { "" };
    news::table::name(table, player) + forfeit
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
