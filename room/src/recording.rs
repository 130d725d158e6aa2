//! A finished game's log, and the recording that playing it again produces.

use std::time::Duration;

use cosweep_engine::{Game, Lives, Mark, Mine, Move, Seed, Start};
use cosweep_protocol::Mode;
use cosweep_protocol::game::{BoardResult, Run};
use cosweep_protocol::records::{Action, GameSummary, RecordedMove, Recording};

use crate::board::LiveBoard;
use crate::moves::{self, PlayedMove};
use crate::setup::Setup;
use crate::stored::format::StoredGameLog;
use crate::{Analysis, Damaged, analysis, millis, modes, stored};

/// A game's settings, mines and moves: all that it takes to play the game again.
pub struct GameLog(pub(crate) StoredGameLog);

impl GameLog {
    pub(crate) fn of(setup: &Setup, board: &LiveBoard) -> Self {
        let mines = board.game.save_mines();
        Self(StoredGameLog { setup: setup.into(), mines, moves: board.moves.clone().into() })
    }

    /// The log as the archive keeps it.
    pub fn encode(&self) -> Vec<u8> {
        stored::encode_game_log(&self.0)
    }

    /// Reads what [`GameLog::encode`] wrote, in this or any earlier release.
    pub fn decode(bytes: &[u8]) -> Result<Self, Damaged> {
        stored::decode_game_log(bytes).map(Self)
    }

    /// The rule for the game's first reveal. A given layout has none.
    pub fn start(&self) -> Option<Start> {
        self.0.setup.board()?.start()
    }

    /// How many lives the game started with.
    pub fn lives(&self) -> u32 {
        self.0.setup.lives
    }

    /// Whether some cell was certain to be safe when the game's last move hit a mine. This runs the
    /// solver. `None` if the game was too long or its position too hard to judge.
    pub fn was_loss_avoidable(&self) -> Option<bool> {
        let is_whole = self.0.moves.parts == 0 && !self.0.moves.is_truncated;
        let risk = is_whole.then(|| analysis::risk_of_last_move(self))?;
        Some(risk.ok()?.safe.is_some())
    }

    /// How many moves the game had.
    pub fn move_count(&self) -> u32 {
        self.0.moves.count
    }

    /// How many parts of the game's moves went to the archive while it was played.
    pub fn archived_parts(&self) -> u32 {
        self.0.moves.parts
    }

    /// The moves that follow those parts.
    pub fn last_part(&self) -> &[u8] {
        &self.0.moves.bytes
    }

    /// The game's recording without its moves, and the playback that produces them. `None` if the
    /// log is damaged.
    pub fn play_back(
        &self,
        summary: GameSummary,
        result: BoardResult,
    ) -> Option<(Recording, Playback)> {
        let playback = Playback::of(self)?;
        let board = self.0.setup.board()?;
        let recording = Recording {
            id: None,
            format: 1,
            summary,
            start: board.start(),
            lives: self.0.setup.lives,
            layout: playback.game.layout().map(|layout| layout.rows()).unwrap_or_default(),
            first: board.first().map(Into::into),
            truncated: self.0.moves.is_truncated,
            result,
            moves: Vec::new(),
        };
        Some((recording, playback))
    }
}

/// A game that is being played again.
pub struct Playback {
    pub(crate) game: Game,
    /// How many moves it has played.
    pub(crate) played: u32,
}

impl Playback {
    /// Plays the game's next part, with the risks that `analysis` found. `None` if the part is damaged.
    pub fn play(&mut self, part: &[u8], analysis: &Analysis) -> Option<Vec<RecordedMove>> {
        moves::decode(part).map(|played| self.record(played, analysis)).collect()
    }

    pub(crate) fn of(GameLog(log): &GameLog) -> Option<Self> {
        let board = log.setup.board()?;
        let mode = Mode::from(log.setup.mode);
        // The game is over, so a loss may show the mines that a race kept secret.
        let mine = match modes::profile(mode).mine {
            Mine::Hazard | Mine::Secret => Mine::Hazard,
            Mine::Prize => Mine::Prize,
        };
        let lives = Lives::new(log.setup.lives).ok()?;
        let mut game = Game::new(&board, lives, Seed::from([0; 32])).with_mines_as(mine);
        if let Some(mines) = &log.mines {
            game.restore_mines(mines).ok()?;
        }
        Some(Self { game, played: 0 })
    }

    fn record(&mut self, played: PlayedMove, analysis: &Analysis) -> Option<RecordedMove> {
        let risk = analysis.risk(self.played);
        let action = match played.action {
            Move::Reveal => Action::Reveal,
            Move::Chord => Action::Chord,
            Move::Mark(Mark::Flag) => Action::Flag,
            Move::Mark(Mark::Question) => Action::Question,
            Move::Mark(Mark::None) => Action::Unmark,
        };
        Some(RecordedMove {
            time_ms: millis(played.time),
            by: played.player,
            action,
            at: played.pos.into(),
            cells: self.apply(played)?,
            mines_left: self.game.mines_left(),
            gamble: risk.unwrap_or(None),
            unjudged: risk.is_err(),
        })
    }

    /// Plays one move, and returns the cells that it changed.
    pub(crate) fn apply(&mut self, played: PlayedMove) -> Option<Vec<Run>> {
        let change = self.game.play(played.pos, played.action, Duration::ZERO).ok()??;
        self.played += 1;
        Some(change.runs().map(Run::from).collect())
    }
}
