//! A room as others see it: views and results for its members, and games for the archive.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use cosweep_engine::{Bbbv, Mine, Start, Status};
use cosweep_protocol::PlayerId;
use cosweep_protocol::event::Joined;
use cosweep_protocol::game::{BoardResult, Run, Share, Snapshot};
use cosweep_protocol::records::{Credited, GameSummary, Rates};
use cosweep_protocol::results::MatchResult;
use uuid::Uuid;

use crate::board::LiveBoard;
use crate::modes::{self, Rules};
use crate::ranking::Candidate;
use crate::seat::Seat;
use crate::setup::Setup;
use crate::{DailySetup, GameLog, Identity, Leaderboard, Room, millis, side, tournament};

/// How many players a game's summary names.
const MOST_CREDITED: usize = 20;

/// A match for the archive.
pub struct FinishedMatch {
    /// How it ended.
    pub result: MatchResult,
    /// One game for each board that was played: one for each racer, or else one in all.
    pub games: Vec<FinishedGame>,
}

/// The game on one board, for the archive.
pub struct FinishedGame {
    /// The store fills in when the game ended.
    pub summary: GameSummary,
    /// The result as the players saw it.
    pub result: BoardResult,
    /// The layout and the moves.
    pub log: GameLog,
    /// The identities whose histories the game belongs to, each with the player that it was.
    pub identities: BTreeMap<Identity, PlayerId>,
    /// The leaderboard that the game competes for.
    pub leaderboard: Option<Leaderboard>,
    /// The rule that the mines were laid by. Given and repeated layouts have none.
    pub start: Option<Start>,
    /// Whether its time and rates count in its player's statistics.
    pub has_comparable_time: bool,
    /// Present on a daily board. A game that is `ranked` competes for that board's leaderboard.
    pub daily: Option<DailySetup>,
}

pub(crate) fn view(room: &Room, player: PlayerId, token: Uuid, now: Duration) -> Joined {
    let Room { roster, current, .. } = room;
    let seat = roster.get(player);
    Joined {
        id: None,
        room: room.code,
        you: player,
        token,
        last_id: seat.and_then(|seat| seat.last_id),
        last_chat_id: seat.and_then(|seat| seat.last_chat_id),
        seq: current.sequence.of(player),
        mode: current.setup.mode,
        lives: current.setup.lives.get(),
        teams: current.setup.teams,
        table: tournament::table(current).map(Box::new),
        host: roster.host,
        locked: roster.is_locked,
        quick: current.auto_start.is_some(),
        settings: room.settings,
        standings: current.standings(current.index_of(player), roster, now),
        players: roster.seats.iter().map(Seat::member).collect(),
        game: current.snapshot(player, now),
        chat: room.chat.lines.iter().cloned().collect(),
        public_url: None,
        lan_url: None,
    }
}

pub(crate) fn snapshot(setup: &Setup, rules: &dyn Rules, index: usize, now: Duration) -> Snapshot {
    let board = &rules.boards()[index];
    let game = &board.game;
    Snapshot {
        number: setup.number,
        rows: game.size().rows,
        cols: game.size().cols,
        mines: game.mine_count(),
        start: setup.board.start(),
        first: setup.board.first().map(Into::into),
        repeat: setup.repeat().cloned(),
        daily: setup.daily().map(|attempt| attempt.day.clone()),
        status: board.status(),
        mines_left: game.mines_left(),
        lives_left: game.lives_left(),
        time_ms: millis(board.elapsed(now)),
        cells: game.snapshot().map(Run::from).collect(),
        flags: board.credit.flags().collect(),
        assisted: board.is_assisted,
        paused: board.is_paused(),
        result: board_result(setup, rules, index),
    }
}

/// The result of the game on board number `index`, once that game is over.
pub(crate) fn board_result(setup: &Setup, rules: &dyn Rules, index: usize) -> Option<BoardResult> {
    let board = &rules.boards()[index];
    board.ending()?;
    let game = &board.game;
    let time_ms = millis(board.final_time());
    let Bbbv { total: bbbv, solved } = game.bbbv().unwrap_or_default();
    // A duel's board is never meant to be cleared, and is `lost` in a tie.
    let is_lost = board.status() == Status::Lost && modes::profile(setup.mode).mine != Mine::Prize;
    let bbbv_solved = is_lost.then_some(solved);
    let match_result = rules.result(index);
    let unranked = candidate(setup, board, bbbv).leaderboard().err();
    Some(BoardResult {
        time_ms,
        bbbv,
        bbbv_solved,
        projected_ms: bbbv_solved
            .and_then(|solved| time_ms.saturating_mul(bbbv.into()).checked_div(solved.into())),
        rates: (game.status() == Status::Won).then(|| rates(board, bbbv, time_ms)),
        winner: rules.winner(index),
        assisted: board.is_assisted,
        ranked: unranked.is_none(),
        unranked,
        // A recording shows the mines, so it waits until nobody is playing them any more.
        recording: board.recording.filter(|_| match_result.is_some()),
        match_result,
        shares: board.credit.shares(game),
        hits: board.credit.hits.clone(),
    })
}

fn candidate<'a>(setup: &'a Setup, board: &LiveBoard, bbbv: u32) -> Candidate<'a> {
    Candidate {
        mode: setup.mode,
        board: &setup.board,
        origin: &setup.origin,
        ended_at: board.game.last_move_at(),
        lives: setup.lives,
        storage: setup.storage,
        status: board.status(),
        bbbv,
        is_assisted: board.is_assisted,
        was_paused: board.pauses.is_some(),
        has_bot: board.has_bot,
        players: board.credit.players.values().map(|player| player.identity).collect(),
    }
}

fn rates(board: &LiveBoard, bbbv: u32, time_ms: u64) -> Rates {
    let per = |divisor: f64| (f64::from(bbbv) / divisor * 1000.0).round() / 1000.0;
    let moves = board.moves.count.max(1);
    let clicks = board.wasted_clicks.map(|wasted| moves.saturating_add(wasted));
    Rates {
        bbbv_per_s: per(time_ms.max(1) as f64 / 1000.0),
        efficiency: per(clicks.unwrap_or(moves).into()),
        throughput: per(moves.into()),
        clicks,
    }
}

/// What the archive keeps of the match that was played on `boards`, if it is over and was recorded.
pub(crate) fn finished_match(
    setup: &Setup,
    rules: &dyn Rules,
    boards: Range<usize>,
) -> Option<FinishedMatch> {
    let result = rules.result(boards.start)?;
    let games: Vec<_> =
        boards.filter_map(|index| finished_game(setup, rules, index, &result)).collect();
    (!games.is_empty()).then_some(FinishedMatch { result, games })
}

fn finished_game(
    setup: &Setup,
    rules: &dyn Rules,
    index: usize,
    match_result: &MatchResult,
) -> Option<FinishedGame> {
    let board = &rules.boards()[index];
    let game = board.recording?;
    // The archive keeps the match's result once, rather than with each game.
    let result = BoardResult { match_result: None, ..board_result(setup, rules, index)? };
    let credited = |share: &Share| Credited {
        player: share.player,
        name: share.name.clone(),
        tag: board.credit.players.get(&share.player).and_then(|it| it.identity).map(Identity::tag),
    };
    let summary = GameSummary {
        game,
        finished: 0,
        mode: setup.mode,
        rows: board.game.size().rows,
        cols: board.game.size().cols,
        mines: board.game.mine_count(),
        daily: setup.daily().map(|attempt| attempt.day.clone()),
        status: board.status(),
        match_result: None,
        outcome: None,
        place: None,
        yours: false,
        time_ms: result.time_ms,
        bbbv: result.bbbv,
        rates: result.rates,
        assisted: result.assisted,
        ranked: result.ranked,
        unranked: result.unranked,
        players: result.shares.iter().take(MOST_CREDITED).map(credited).collect(),
    };
    let candidate = candidate(setup, board, result.bbbv);
    Some(FinishedGame {
        summary,
        leaderboard: candidate.leaderboard().ok().flatten(),
        start: setup.start(),
        has_comparable_time: candidate.has_comparable_time(),
        daily: setup.daily().cloned(),
        result,
        log: GameLog::of(setup, board),
        identities: side::best_seats(board.credit.identities(), match_result),
    })
}
