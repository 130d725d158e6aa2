//! Reads the rooms and game logs of format 1.
//!
//! That format didn't store what a move did to a race or a duel, so the rules of release 0.1.0 are
//! repeated here. They must stay as they are, however the modes change. That format had no places
//! either; a match that is over is placed by today's rules.
//!
//! Every function returns `None` if the stored data is inconsistent.

use std::time::Duration;

use cosweep_engine::saved::Bitmap;
use cosweep_engine::{Cell, Status};
use cosweep_protocol::results::Ending;
use cosweep_protocol::{Mode, PlayerId};
use rand::CryptoRng;

use super::format::*;
use super::format1::{self, Contest, ContestState, Notes, Phase};
use super::load::Loader;
use crate::board::{LiveBoard, SHARED};
use crate::modes::duel;
use crate::modes::race::result::{self as race_result, Racer};
use crate::setup::random_uuid;
use crate::side::Side;
use crate::{Identity, millis};

const MOST_MOVES: u32 = 10_000;
const TURN: Duration = Duration::from_secs(30);
const TIME_TO_FINISH: Duration = Duration::from_secs(60);

pub(super) fn game_log(log: format1::GameLog) -> StoredGameLog {
    StoredGameLog {
        setup: StoredSetup { mode: log.mode, board: log.board, first: None, lives: log.lives },
        mines: Some(log.mines),
        moves: move_list(log.moves),
    }
}

pub(super) fn room(records: Vec<format1::Record>, rng: &mut dyn CryptoRng) -> Option<Loader> {
    use format1::Record as Old;
    let mut records = records.into_iter();
    let Old::Room(room) = records.next()? else { return None };
    let mut notes = Notes::default();
    let mut contest = Contest::default();
    let mut changes = Vec::new();
    for record in records {
        match record {
            Old::Notes(stored) => notes = stored,
            Old::Contest(stored) => contest = *stored,
            change => changes.push(change),
        }
    }
    let Contest { mut state, boards } = contest;
    let mut loader = Loader::new(snapshot(*room, &notes, &state, boards, rng)?, rng)?;
    for change in changes {
        match change {
            Old::Room(_) | Old::Notes(_) | Old::Contest(_) => return None,
            Old::Seat(old) => loader.apply(Record::Seat(seat(old)))?,
            Old::Presence { player, away_since_ms } => {
                loader.apply(Record::Presence { player, away_since_ms })?;
            }
            Old::Left(player) => loader.apply(Record::Left { player })?,
            Old::Access(it) => {
                loader.apply(Record::Access {
                    absent_organiser: None,
                    host: it.host,
                    is_locked: it.is_locked,
                })?;
            }
            Old::Chat { player, id, text } => loader.apply(Record::Chat { player, id, text })?,
            Old::Settings { hints, public } => {
                loader.apply(Record::Settings { hints, public, wall: false })?;
            }
            Old::Assisted(player) => loader.apply(Record::Hint { player })?,
            Old::Laid(mines) => loader.boards[SHARED].game.restore_mines(&mines).ok()?,
            Old::Agent { player, identity, kind } => {
                let seat = loader.roster.get_mut(PlayerId(player))?;
                seat.identity = identity.map(Identity);
                seat.kind = kind.into();
            }
            Old::Move { played, id } => {
                loader.apply(Record::Move { played, id })?;
                loader.board_of(played.player)?.wasted_clicks = None;
                match loader.setup.mode {
                    Mode::Coop => {}
                    Mode::Race => {
                        follow_race_move(&mut state, loader.board_of(played.player)?, played);
                    }
                    Mode::Duel => follow_duel_move(&mut state, &mut loader.boards[SHARED], played)?,
                }
            }
        }
    }
    loader.mode = match loader.setup.mode {
        Mode::Coop => StoredMode::Coop,
        Mode::Race => StoredMode::Race(race_state(state, &mut loader)?),
        Mode::Duel => StoredMode::Duel(duel_state(state, &loader)?),
    };
    Some(loader)
}

/// The snapshot in format 2, apart from the state of its mode.
fn snapshot(
    room: format1::Room,
    notes: &Notes,
    contest: &ContestState,
    racers: Vec<(u32, format1::Board, Notes, Option<Bitmap>)>,
    rng: &mut dyn CryptoRng,
) -> Option<StoredRoom> {
    let seq = room.board.seq;
    let match_number = room.board.number;
    let (setup, shared) = board(room.mode, room.board, notes);
    let mut boards = vec![shared];
    for (player, old, notes, dealt_mines) in racers {
        let racer = contest.entrants.iter().find(|it| it.entrant.player == player)?;
        let owner = Some(solo(racer.entrant.clone()));
        boards.push(StoredBoard { owner, dealt_mines, ..board(room.mode, old, &notes).1 });
    }
    if let StoredModeName::Race = room.mode {
        boards[SHARED].recording = None;
    }
    // The archive's migration also names each match after its first recording.
    let first_recording = boards.iter().find_map(|board| board.recording);
    Some(StoredRoom {
        hints: matches!(room.mode, StoredModeName::Coop),
        public: false,
        wall: false,
        begins_by_itself: false,
        host: room.access.host,
        absent_organiser: None,
        is_locked: room.access.is_locked,
        arrivals: room.arrivals,
        seats: room.seats.into_iter().map(seat).collect(),
        chat: room.chat,
        seq,
        seq_offsets: contest.seq_offsets.clone().into_iter().collect(),
        match_id: first_recording.unwrap_or_else(|| random_uuid(rng)),
        match_number,
        setup,
        origin: StoredOrigin::Room,
        teams: None,
        rounds: None,
        tournament: None,
        boards,
        // The caller replaces this once it has followed the moves.
        mode: StoredMode::Coop,
    })
}

fn board(mode: StoredModeName, old: format1::Board, notes: &Notes) -> (StoredSetup, StoredBoard) {
    let player = |(player, name, cells)| {
        (StoredEntrant { player, name, identity: notes.identities.get(&player).copied() }, cells)
    };
    // Format 1 doesn't say whether a racer ran out of time or left.
    let stop = |(status, elapsed)| StoredStop {
        status,
        ending: StoredEnding::Time,
        elapsed_ms: millis(elapsed),
    };
    let ended_unplayed = notes.stop.is_some() && old.moves.count == 0;
    let board = StoredBoard {
        owner: None,
        game: old.game,
        dealt_mines: None,
        wasted_clicks: (old.moves.count == 0).then_some(0),
        moves: move_list(old.moves),
        flags: old.flags,
        players: old.shares.into_iter().map(player).collect(),
        hits: old.hits,
        recording: notes.recording.filter(|_| !ended_unplayed),
        is_assisted: notes.is_assisted,
        has_bot: notes.has_bot,
        has_started: notes.has_started,
        stop: notes.stop.map(stop),
        pauses: None,
    };
    (StoredSetup { mode, board: old.board, first: None, lives: old.lives }, board)
}

fn move_list(format1::Moves { count, bytes }: format1::Moves) -> StoredMoveList {
    StoredMoveList { count, archived: 0, parts: 0, bytes, is_truncated: count > MOST_MOVES }
}

fn solo(entrant: StoredEntrant) -> StoredSide {
    StoredSide { team: None, entrants: vec![entrant] }
}

fn seat(old: format1::Seat) -> StoredSeat {
    StoredSeat {
        player: old.player,
        name: old.name,
        colour: old.colour,
        team: None,
        watch: old.watch,
        token_hash: old.token_hash,
        last_id: old.last_id,
        last_chat_id: old.last_chat_id,
        away_since_ms: old.away_since_ms,
        identity: None,
        kind: StoredPlayerKind::Person,
    }
}

fn declare_winner(state: &mut ContestState, player: u32) {
    state.winner = Some(player);
    *state.wins.entry(player).or_default() += 1;
}

/// The end of a race was always stored as a snapshot, so a move can at most have won it.
fn follow_race_move(state: &mut ContestState, board: &LiveBoard, played: StoredMove) {
    if board.status() == Status::Won && state.winner.is_none() {
        declare_winner(state, played.player);
        state.clock = Some(Duration::from_millis(played.time_ms) + TIME_TO_FINISH);
    }
}

fn follow_duel_move(
    state: &mut ContestState,
    board: &mut LiveBoard,
    played: StoredMove,
) -> Option<()> {
    let now = Duration::from_millis(played.time_ms);
    state.entrants.first_mut()?.missed_turns = 0;
    if board.game.cell(played.pos.into()) != Some(Cell::FLAG) {
        state.entrants.reverse();
    }
    state.clock = Some(now + TURN);
    let has_won = is_majority(mines_found(board, played.player), board.game.mine_count());
    if has_won {
        declare_winner(state, played.player);
    }
    if has_won || board.game.mines_left() == 0 {
        state.phase = Phase::Over;
        board.stop(if has_won { Status::Won } else { Status::Lost }, Ending::Score, now);
    }
    Some(())
}

fn mines_found(board: &LiveBoard, player: u32) -> u32 {
    board.credit.flags.values().filter(|finder| finder.0 == player).count() as u32
}

fn is_majority(found: u32, mines: u32) -> bool {
    found > mines / 2
}

/// How a duel ended, given the mines that its winner had found. A winner without a majority won by forfeit.
pub(super) fn duel_ending(winners_score: Option<u32>, mines: u32) -> Ending {
    if winners_score.is_none_or(|found| is_majority(found, mines)) {
        Ending::Score
    } else {
        Ending::Forfeit
    }
}

fn race_state(mut state: ContestState, loader: &mut Loader) -> Option<StoredRace> {
    // A racer who left during the countdown kept their board, and must not hold the race up.
    if state.phase == Phase::Countdown {
        let is_seated = |side: &Side| loader.roster.get(side.captain().player).is_some();
        loader.boards.retain(|board| board.owner.as_ref().is_none_or(is_seated));
        if loader.boards.len() == 1 {
            state.phase = Phase::Waiting;
        }
    }
    let ends_at_ms = state.clock.map(millis);
    let phase = match (state.phase, state.winner) {
        (Phase::Waiting, _) => StoredRacePhase::Waiting,
        (Phase::Countdown, _) => {
            StoredRacePhase::Countdown { ends_at_ms: ends_at_ms?, opening: state.opening? }
        }
        (Phase::Running, None) => StoredRacePhase::Racing,
        (Phase::Running, Some(winner)) => {
            StoredRacePhase::Finishing { winner, ends_at_ms: ends_at_ms? }
        }
        (Phase::Over, winner) => {
            let racers =
                loader.boards.iter().filter_map(|it| Some(Racer::of(it.owner.as_ref()?, it)));
            StoredRacePhase::Over(
                (&race_result::of_race(loader.setup.id, winner.map(PlayerId), racers)).into(),
            )
        }
    };
    Some(StoredRace { phase, wins: state.wins.into_iter().collect() })
}

fn duel_state(state: ContestState, loader: &Loader) -> Option<StoredDuel> {
    let duellists: Vec<_> =
        state.entrants.into_iter().map(|it| (solo(it.entrant), it.missed_turns)).collect();
    let ends_at_ms = state.clock.map(millis);
    let mut rotation = StoredRotation::default();
    let phase = match state.phase {
        Phase::Waiting => StoredDuelPhase::Waiting,
        Phase::Countdown => StoredDuelPhase::Countdown { ends_at_ms: ends_at_ms? },
        Phase::Running => {
            let mover = loader.roster.get(PlayerId(duellists.first()?.0.entrants[0].player))?;
            StoredDuelPhase::Running {
                turn_ends_at_ms: ends_at_ms.filter(|_| !mover.is_server_bot()),
            }
        }
        Phase::Over => {
            rotation.champion = state.winner;
            rotation.last_turns =
                duellists.iter().map(|it| (it.0.entrants[0].player, loader.setup.number)).collect();
            let board = &loader.boards[SHARED];
            let winners_score = state.winner.map(|winner| mines_found(board, winner));
            let ending = duel_ending(winners_score, board.game.mine_count());
            let sides: Vec<Side> =
                duellists.iter().filter_map(|it| Side::restore(it.0.clone())).collect();
            let scores =
                sides.iter().map(|side| (side, mines_found(board, side.captain().player.0)));
            let result = duel::result(loader.setup.id, state.winner.map(PlayerId), ending, scores);
            StoredDuelPhase::Over((&result).into())
        }
    };
    Some(StoredDuel {
        phase,
        duellists,
        wins: state.wins.into_iter().collect(),
        rotation,
        last_opener: state.last_opener,
    })
}
