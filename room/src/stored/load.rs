//! Builds a room from a snapshot and the records after it. No mode's rules run here.
//!
//! Every function returns `None` if the stored data is inconsistent.

use std::time::Duration;

use cosweep_engine::Lives;
use cosweep_protocol::event::{Chat, Settings};
use cosweep_protocol::game::Hit;
use cosweep_protocol::{PlayerId, RequestId, RoomCode};
use rand::CryptoRng;

use super::convert::by_player;
use super::format::{Record, StoredBoard, StoredMode, StoredRoom};
use crate::board::{self, LiveBoard, Stop};
use crate::chat::ChatHistory;
use crate::credit::Credit;
use crate::matches::Match;
use crate::modes::AnyMode;
use crate::moves::PlayedMove;
use crate::pause::Pauses;
use crate::quick_play::AutoStart;
use crate::roster::Roster;
use crate::seat::Seat;
use crate::sequence::Sequence;
use crate::setup::Setup;
use crate::side::{Entrant, Side};
use crate::throttle::Throttle;
use crate::tournament::Tournament;
use crate::{Room, Storage};

/// A room in pieces. Its mode is put together last, from the boards and the latest stored state.
pub(super) struct Loader {
    settings: Settings,
    chat: ChatHistory,
    sequence: Sequence,
    auto_start: Option<AutoStart>,
    tournament: Option<Tournament>,
    pub roster: Roster,
    pub setup: Setup,
    pub boards: Vec<LiveBoard>,
    pub mode: StoredMode,
}

impl Loader {
    pub fn new(room: StoredRoom, rng: &mut dyn CryptoRng) -> Option<Self> {
        let setup = Setup {
            id: room.match_id,
            number: room.match_number,
            mode: room.setup.mode.into(),
            board: room.setup.board()?,
            origin: room.origin.restore()?,
            lives: Lives::new(room.setup.lives).ok()?,
            teams: room.teams,
            rounds: room.rounds,
            storage: Storage::Stored,
        };
        let roster = Roster {
            seats: room.seats.into_iter().map(Seat::from).collect(),
            arrivals: room.arrivals,
            host: room.host.map(PlayerId),
            absent_organiser: room.absent_organiser.map(PlayerId),
            is_locked: room.is_locked,
            ..Roster::default()
        };
        let lines = room.chat.into_iter();
        let lines = lines.map(|it| Chat {
            by: PlayerId(it.player),
            id: None,
            name: it.name,
            text: it.text,
        });
        Some(Self {
            settings: Settings { hints: room.hints, public: room.public, wall: room.wall },
            chat: ChatHistory { lines: lines.collect() },
            sequence: Sequence { shared: room.seq, offsets: by_player(room.seq_offsets) },
            auto_start: room.begins_by_itself.then(AutoStart::default),
            tournament: room.tournament.map(Tournament::from),
            roster,
            boards: room
                .boards
                .into_iter()
                .map(|it| live_board(it, &setup, rng))
                .collect::<Option<_>>()?,
            setup,
            mode: room.mode,
        })
    }

    pub fn apply(&mut self, record: Record) -> Option<()> {
        let roster = &mut self.roster;
        match record {
            Record::Seat(seat) => {
                roster.arrivals = roster.arrivals.max(seat.player);
                match roster.position(PlayerId(seat.player)) {
                    Ok(index) => roster.seats[index] = seat.into(),
                    Err(index) => roster.seats.insert(index, seat.into()),
                }
            }
            Record::Presence { player, away_since_ms } => {
                roster.get_mut(PlayerId(player))?.away_since =
                    away_since_ms.map(Duration::from_millis);
            }
            Record::Left { player } => {
                _ = roster.seats.remove(roster.position(PlayerId(player)).ok()?);
            }
            Record::Access { host, absent_organiser, is_locked } => {
                roster.absent_organiser = absent_organiser.map(PlayerId);
                roster.host = host.map(PlayerId);
                roster.is_locked = is_locked;
            }
            Record::Chat { player, id, text } => {
                self.chat.add(roster.get_mut(PlayerId(player))?, id.map(RequestId::from), text);
            }
            Record::Settings { hints, public, wall } => {
                self.settings = Settings { hints, public, wall }
            }
            Record::Mines { player, mines } => {
                self.board_of(player)?.game.restore_mines(&mines?).ok()?;
            }
            Record::Move { played, id } => {
                let PlayedMove { player, pos, action, time } = played.into();
                let index = board::seen_by(&self.boards, player);
                self.boards
                    .get_mut(index)?
                    .play(roster.get(player)?.into(), pos, action, time)
                    .ok()??;
                roster.note_request(player, id.map(RequestId::from));
                self.sequence.advance(&self.boards, &[index]);
            }
            Record::MovesArchived { player } => _ = self.board_of(player)?.moves.take_part(),
            Record::WastedClicks { player, count } => {
                self.board_of(player)?.wasted_clicks = Some(count);
            }
            Record::Hint { player } => self.board_of(player)?.is_assisted = true,
            Record::Mode(mode) => self.mode = mode,
            Record::Stop { board, stop, was_sent } => {
                self.boards.get_mut(board as usize)?.stop = stop.map(Stop::from);
                if was_sent {
                    self.sequence.advance(&self.boards, &[board as usize]);
                }
            }
            Record::RoundDuel { board, duel } => {
                let StoredMode::DuelRound(round) = &mut self.mode else { return None };
                *round.duels.get_mut((board as usize).checked_sub(1)?)? = duel;
            }
            Record::Pause { player, paused, time_ms } => {
                self.board_of(player)?.set_paused(paused, Duration::from_millis(time_ms));
            }
        }
        Some(())
    }

    pub fn board_of(&mut self, player: u32) -> Option<&mut LiveBoard> {
        let index = board::seen_by(&self.boards, PlayerId(player));
        self.boards.get_mut(index)
    }

    pub fn finish(self, code: RoomCode) -> Option<Room> {
        let mode = AnyMode::restore(self.mode, &self.setup, self.boards)?;
        let current = Match {
            setup: self.setup,
            mode,
            sequence: self.sequence,
            auto_start: self.auto_start,
            tournament: self.tournament,
            table_throttle: Throttle::default(),
            lineup_throttle: Throttle::default(),
            sent_while_waiting: None,
        };
        let mut room = Room::with_match(code, current, self.settings);
        room.roster = self.roster;
        room.chat = self.chat;
        Some(room)
    }
}

fn live_board(stored: StoredBoard, setup: &Setup, rng: &mut dyn CryptoRng) -> Option<LiveBoard> {
    let mut game = LiveBoard::new(setup, rng).game.restore(&stored.game).ok()?;
    if let Some(mines) = &stored.dealt_mines {
        game.restore_mines(mines).ok()?;
    }
    let mut credit = Credit {
        flags: stored
            .flags
            .into_iter()
            .map(|(player, pos)| (pos.into(), PlayerId(player)))
            .collect(),
        hits: stored.hits.into_iter().map(Hit::from).collect(),
        ..Credit::default()
    };
    for (player, cells) in stored.players {
        credit.enter((&Entrant::from(player)).into()).cells = cells;
    }
    let owner = match stored.owner {
        Some(side) => Some(Side::restore(side)?),
        None => None,
    };
    Some(LiveBoard {
        owner,
        game,
        credit,
        moves: stored.moves.into(),
        wasted_clicks: stored.wasted_clicks,
        recording: stored.recording,
        is_assisted: stored.is_assisted,
        has_bot: stored.has_bot,
        has_started: stored.has_started,
        stop: stored.stop.map(Stop::from),
        pauses: stored.pauses.map(Pauses::from),
        mines_wanted: None,
    })
}
