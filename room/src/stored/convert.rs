//! Live values as stored ones, and the small stored values as live ones again.

use std::collections::BTreeMap;
use std::time::Duration;

use cosweep_engine::saved::SavedBoard;
use cosweep_engine::{Board, Mark, Move, Pos, Status};
use cosweep_protocol::game::{At, Hit, Repeat};
use cosweep_protocol::results::{Ending, MatchResult, Outcome, Place};
use cosweep_protocol::{Mode, PlayerId, RequestId, Strength};

use super::format::*;
use super::format1::{StoredAction, StoredStrength};
use crate::board::{LiveBoard, Stop};
use crate::credit::Contribution;
use crate::deal::Origin;
use crate::modes::Wins;
use crate::modes::duel::rotation::Rotation;
use crate::moves::{MoveList, PlayedMove};
use crate::pause::Pauses;
use crate::seat::{PlayerKind, Seat};
use crate::setup::Setup;
use crate::side::{Entrant, Side};
use crate::{DailySetup, Identity, Room, millis};

/// Converts both ways between two enums whose variants have the same names.
macro_rules! same_variants {
    ($live:ident, $stored:ident: $($variant:ident),+) => {
        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                match live { $($live::$variant => Self::$variant),+ }
            }
        }

        impl From<$stored> for $live {
            fn from(stored: $stored) -> Self {
                match stored { $($stored::$variant => Self::$variant),+ }
            }
        }
    };
}

same_variants!(Mode, StoredModeName: Coop, Race, Duel);
same_variants!(Status, StoredStatus: Ready, Playing, Won, Lost);
same_variants!(Strength, StoredStrength: Easy, Medium, Hard);
same_variants!(Ending, StoredEnding: Cleared, Mine, Score, Time, Forfeit, Abandoned);
same_variants!(Outcome, StoredOutcome: Won, Lost, Tied, Abandoned);

impl From<&Room> for StoredRoom {
    fn from(room: &Room) -> Self {
        let Room { roster, current, .. } = room;
        let lines = room.chat.lines.iter().cloned();
        Self {
            hints: room.settings.hints,
            public: room.settings.public,
            wall: room.settings.wall,
            begins_by_itself: current.auto_start.is_some(),
            host: roster.host.map(|host| host.0),
            absent_organiser: roster.absent_organiser.map(|organiser| organiser.0),
            is_locked: roster.is_locked,
            arrivals: roster.arrivals,
            seats: roster.seats.iter().map(StoredSeat::from).collect(),
            chat: lines
                .map(|it| StoredChatLine { player: it.by.0, name: it.name, text: it.text })
                .collect(),
            seq: current.sequence.shared,
            seq_offsets: by_number(&current.sequence.offsets),
            match_id: current.setup.id,
            match_number: current.setup.number,
            setup: (&current.setup).into(),
            origin: (&current.setup.origin).into(),
            teams: current.setup.teams,
            rounds: current.setup.rounds,
            tournament: current.tournament.as_ref().map(Into::into),
            boards: current.rules().boards().iter().map(StoredBoard::from).collect(),
            mode: current.rules().save(),
        }
    }
}

impl From<&Setup> for StoredSetup {
    fn from(setup: &Setup) -> Self {
        Self {
            mode: setup.mode.into(),
            board: setup.board.save(),
            first: setup.board.first().map(StoredPos::from),
            lives: setup.lives.get(),
        }
    }
}

impl StoredSetup {
    /// `None` if the stored board is impossible.
    pub fn board(&self) -> Option<Board> {
        restore_board(&self.board, self.first)
    }
}

fn restore_board(saved: &SavedBoard, first: Option<StoredPos>) -> Option<Board> {
    let board = Board::restore(saved).ok()?;
    let Some(first) = first else { return Some(board) };
    board.with_first(first.into()).ok()
}

impl From<&Origin> for StoredOrigin {
    fn from(origin: &Origin) -> Self {
        match origin.clone() {
            Origin::Room => Self::Room,
            Origin::Repeat { earlier: Repeat { time_ms, name }, usual } => {
                let first = usual.first().map(StoredPos::from);
                Self::Repeat { time_ms, name, usual: usual.save(), first }
            }
            Origin::Daily(DailySetup { day, preset, identity, closes_at }) => {
                Self::Daily { day, preset, identity: identity.0, closes_at_ms: millis(closes_at) }
            }
        }
    }
}

impl StoredOrigin {
    /// `None` if its board is impossible.
    pub fn restore(self) -> Option<Origin> {
        Some(match self {
            Self::Room => Origin::Room,
            Self::Repeat { time_ms, name, usual, first } => Origin::Repeat {
                earlier: Repeat { time_ms, name },
                usual: restore_board(&usual, first)?,
            },
            Self::Daily { day, preset, identity, closes_at_ms } => Origin::Daily(DailySetup {
                day,
                preset,
                identity: Identity(identity),
                closes_at: Duration::from_millis(closes_at_ms),
            }),
        })
    }
}

impl From<&LiveBoard> for StoredBoard {
    fn from(board: &LiveBoard) -> Self {
        let LiveBoard { game, credit, .. } = board;
        let player = |(player, it): (&PlayerId, &Contribution)| {
            let identity = it.identity.map(|identity| identity.0);
            (StoredEntrant { player: player.0, name: it.name.clone(), identity }, it.cells)
        };
        Self {
            owner: board.owner.as_ref().map(Side::save),
            game: game.save(),
            dealt_mines: if game.status() == Status::Ready { game.save_mines() } else { None },
            moves: board.moves.clone().into(),
            wasted_clicks: board.wasted_clicks,
            flags: credit.flags.iter().map(|(&pos, player)| (player.0, pos.into())).collect(),
            players: credit.players.iter().map(player).collect(),
            hits: credit.hits.iter().map(StoredHit::from).collect(),
            recording: board.recording,
            is_assisted: board.is_assisted,
            has_bot: board.has_bot,
            has_started: board.has_started,
            stop: board.stop.map(StoredStop::from),
            pauses: board.pauses.map(StoredPauses::from),
        }
    }
}

impl From<&Seat> for StoredSeat {
    fn from(seat: &Seat) -> Self {
        Self {
            player: seat.player.0,
            name: seat.name.clone(),
            colour: seat.colour,
            team: seat.team,
            watch: seat.watch,
            token_hash: seat.token_hash,
            last_id: seat.last_id.map(i128::from),
            last_chat_id: seat.last_chat_id.map(i128::from),
            away_since_ms: seat.away_since.map(millis),
            identity: seat.identity.map(|identity| identity.0),
            kind: match seat.kind {
                PlayerKind::Person => StoredPlayerKind::Person,
                PlayerKind::Program => StoredPlayerKind::Program,
                PlayerKind::ServerBot(strength) => StoredPlayerKind::ServerBot(strength.into()),
            },
        }
    }
}

impl From<StoredSeat> for Seat {
    fn from(seat: StoredSeat) -> Self {
        Self {
            player: PlayerId(seat.player),
            name: seat.name,
            colour: seat.colour,
            team: seat.team,
            watch: seat.watch,
            token_hash: seat.token_hash,
            last_id: seat.last_id.map(RequestId::from),
            last_chat_id: seat.last_chat_id.map(RequestId::from),
            away_since: seat.away_since_ms.map(Duration::from_millis),
            identity: seat.identity.map(Identity),
            kind: seat.kind.into(),
        }
    }
}

impl From<StoredPlayerKind> for PlayerKind {
    fn from(kind: StoredPlayerKind) -> Self {
        match kind {
            StoredPlayerKind::Person => Self::Person,
            StoredPlayerKind::Program => Self::Program,
            StoredPlayerKind::ServerBot(strength) => Self::ServerBot(strength.into()),
        }
    }
}

impl Side {
    pub fn save(&self) -> StoredSide {
        StoredSide { team: self.team, entrants: self.entrants.iter().map(Into::into).collect() }
    }

    /// `None` if the stored side has no player.
    pub fn restore(StoredSide { team, entrants }: StoredSide) -> Option<Self> {
        let entrants: Vec<Entrant> = entrants.into_iter().map(Entrant::from).collect();
        (!entrants.is_empty()).then_some(Self { team, entrants })
    }
}

impl From<&Entrant> for StoredEntrant {
    fn from(Entrant { player, name, identity }: &Entrant) -> Self {
        Self { player: player.0, name: name.clone(), identity: identity.map(|identity| identity.0) }
    }
}

impl From<StoredEntrant> for Entrant {
    fn from(StoredEntrant { player, name, identity }: StoredEntrant) -> Self {
        Self { player: PlayerId(player), name, identity: identity.map(Identity) }
    }
}

impl From<&MatchResult> for StoredResult {
    fn from(result: &MatchResult) -> Self {
        let place = |it: &Place| StoredPlace {
            player: it.player.0,
            name: it.name.clone(),
            team: it.team,
            place: it.place,
            outcome: it.outcome.into(),
            ending: it.ending.into(),
            score: it.score,
            assisted: it.assisted,
        };
        Self {
            id: result.id,
            ending: result.ending.into(),
            places: result.places.iter().map(place).collect(),
        }
    }
}

impl From<StoredResult> for MatchResult {
    fn from(result: StoredResult) -> Self {
        let place = |it: StoredPlace| Place {
            player: PlayerId(it.player),
            name: it.name,
            team: it.team,
            place: it.place,
            outcome: it.outcome.into(),
            ending: it.ending.into(),
            score: it.score,
            assisted: it.assisted,
        };
        Self {
            id: result.id,
            ending: result.ending.into(),
            places: result.places.into_iter().map(place).collect(),
        }
    }
}

impl From<&Wins> for StoredWins {
    fn from(wins: &Wins) -> Self {
        by_number(&wins.0)
    }
}

impl From<StoredWins> for Wins {
    fn from(wins: StoredWins) -> Self {
        Self(by_player(wins))
    }
}

impl From<&Rotation> for StoredRotation {
    fn from(Rotation { champion, last_turns }: &Rotation) -> Self {
        Self { champion: champion.map(|player| player.0), last_turns: by_number(last_turns) }
    }
}

impl From<StoredRotation> for Rotation {
    fn from(StoredRotation { champion, last_turns }: StoredRotation) -> Self {
        Self { champion: champion.map(PlayerId), last_turns: by_player(last_turns) }
    }
}

fn by_number<T: Copy>(values: &BTreeMap<PlayerId, T>) -> Vec<(u32, T)> {
    values.iter().map(|(player, &value)| (player.0, value)).collect()
}

pub(super) fn by_player<T>(values: Vec<(u32, T)>) -> BTreeMap<PlayerId, T> {
    values.into_iter().map(|(player, value)| (PlayerId(player), value)).collect()
}

impl From<Stop> for StoredStop {
    fn from(Stop { status, ending, elapsed }: Stop) -> Self {
        Self { status: status.into(), ending: ending.into(), elapsed_ms: millis(elapsed) }
    }
}

impl From<StoredStop> for Stop {
    fn from(StoredStop { status, ending, elapsed_ms }: StoredStop) -> Self {
        Self {
            status: status.into(),
            ending: ending.into(),
            elapsed: Duration::from_millis(elapsed_ms),
        }
    }
}

impl From<Pauses> for StoredPauses {
    fn from(Pauses { total, since }: Pauses) -> Self {
        Self { total_ms: millis(total), since_ms: since.map(millis) }
    }
}

impl From<StoredPauses> for Pauses {
    fn from(StoredPauses { total_ms, since_ms }: StoredPauses) -> Self {
        Self { total: Duration::from_millis(total_ms), since: since_ms.map(Duration::from_millis) }
    }
}

impl From<&Hit> for StoredHit {
    fn from(hit: &Hit) -> Self {
        let cell = |at: At| Pos::from(at).into();
        Self {
            player: hit.player.0,
            name: hit.name.clone(),
            mine: cell(hit.at),
            chord: hit.chord.map(cell),
        }
    }
}

impl From<StoredHit> for Hit {
    fn from(hit: StoredHit) -> Self {
        let cell = |pos: StoredPos| At(pos.row, pos.col);
        Self {
            player: PlayerId(hit.player),
            name: hit.name,
            at: cell(hit.mine),
            chord: hit.chord.map(cell),
        }
    }
}

impl From<MoveList> for StoredMoveList {
    fn from(MoveList { count, archived, parts, bytes, is_truncated }: MoveList) -> Self {
        Self { count, archived, parts, bytes, is_truncated }
    }
}

impl From<StoredMoveList> for MoveList {
    fn from(
        StoredMoveList { count, archived, parts, bytes, is_truncated }: StoredMoveList,
    ) -> Self {
        Self { count, archived, parts, bytes, is_truncated }
    }
}

impl From<PlayedMove> for StoredMove {
    fn from(PlayedMove { player, pos, action, time }: PlayedMove) -> Self {
        let action = match action {
            Move::Reveal => StoredAction::Reveal,
            Move::Chord => StoredAction::Chord,
            Move::Mark(Mark::Flag) => StoredAction::Flag,
            Move::Mark(Mark::Question) => StoredAction::Question,
            Move::Mark(Mark::None) => StoredAction::Unmark,
        };
        Self { player: player.0, pos: pos.into(), action, time_ms: millis(time) }
    }
}

impl From<StoredMove> for PlayedMove {
    fn from(StoredMove { player, pos, action, time_ms }: StoredMove) -> Self {
        let action = match action {
            StoredAction::Reveal => Move::Reveal,
            StoredAction::Chord => Move::Chord,
            StoredAction::Flag => Move::Mark(Mark::Flag),
            StoredAction::Question => Move::Mark(Mark::Question),
            StoredAction::Unmark => Move::Mark(Mark::None),
        };
        Self {
            player: PlayerId(player),
            pos: pos.into(),
            action,
            time: Duration::from_millis(time_ms),
        }
    }
}

impl From<Pos> for StoredPos {
    fn from(Pos { row, col }: Pos) -> Self {
        Self { row, col }
    }
}

impl From<StoredPos> for Pos {
    fn from(StoredPos { row, col }: StoredPos) -> Self {
        Self::new(row, col)
    }
}
