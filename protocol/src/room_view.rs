//! A room as one of its members knows it.

use std::collections::BTreeMap;

use cosweep_engine::{Cell, Pos, Size, Start, Status};

use crate::event::{Diff, Joined, MatchRules, Member, Settings};
use crate::game::{BoardResult, Repeat, Snapshot};
use crate::standings::{Phase, Standings};
use crate::text::printable;
use crate::tournament::{Table, WallBoard};
use crate::{BoardView, Event, Mode, PlayerId, RoomCode};

/// An event that doesn't fit the view. The view can't be trusted afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum ViewError {
    #[error("change {found} came after change {last}")]
    Gap { last: u64, found: u64 },
    #[error("a board can't be {0}")]
    Size(Size),
    #[error("the cells from {0} don't fit the board")]
    Run(Pos),
}

/// The state that `joined` gives and later events keep current.
#[derive(Clone, Debug, PartialEq)]
pub struct RoomView {
    /// The room's code.
    pub code: RoomCode,
    /// Whose view this is.
    pub you: PlayerId,
    /// Who may restart a running game.
    pub host: Option<PlayerId>,
    /// Whether the room takes no newcomers.
    pub locked: bool,
    /// Whether the race or duel is quick play's, and so begins by itself.
    pub quick: bool,
    /// How the members play together.
    pub mode: Mode,
    /// What the host has chosen.
    pub settings: Settings,
    /// Present in a race or a duel. Its names aren't safe to print.
    pub standings: Option<Standings>,
    /// How many teams a race has, if it has any.
    pub teams: Option<u8>,
    /// Present in a tournament. Its names aren't safe to print.
    pub table: Option<Box<Table>>,
    /// The live boards by their index, while this member [sees the wall](RoomView::sees_wall).
    /// Their names aren't safe to print.
    pub wall: BTreeMap<u32, WallBoard>,
    /// Everyone with a seat, in the order of their arrival. Their names are safe to print.
    pub members: BTreeMap<PlayerId, Member>,
    /// How many lives each game starts with.
    pub lives: u32,
    /// The current game.
    pub game: GameView,
    seq: u64,
}

/// The current game of a [`RoomView`].
#[derive(Clone, Debug, PartialEq)]
pub struct GameView {
    /// Counts the room's games from 1.
    pub number: u32,
    /// The cells.
    pub board: BoardView,
    /// How many mines the board has.
    pub mines: u32,
    /// The rule for the first reveal. A given layout has none.
    pub start: Option<Start>,
    /// The safe cell that a given layout is meant to start from, if it names one.
    pub first: Option<Pos>,
    /// Present if the mines have been played before. Its name isn't safe to print.
    pub repeat: Option<Repeat>,
    /// Present on a daily board: its day in UTC. It isn't safe to print.
    pub daily: Option<String>,
    /// Who planted which flag.
    pub flags: BTreeMap<Pos, PlayerId>,
    /// The cell that each player last pointed at or played.
    pub cursors: BTreeMap<PlayerId, Pos>,
    /// The mine counter.
    pub mines_left: i32,
    /// How many more mines it takes to lose.
    pub lives_left: u32,
    /// How far the game has come.
    pub status: Status,
    /// Whether someone has taken a hint.
    pub assisted: bool,
    /// Whether the clock stands still. A client hides the board meanwhile.
    pub paused: bool,
    /// Present once the game is over.
    pub result: Option<BoardResult>,
}

impl RoomView {
    /// The room as `joined` describes it.
    pub fn new(joined: &Joined) -> Result<Self, ViewError> {
        Ok(Self {
            code: joined.room,
            you: joined.you,
            host: joined.host,
            locked: joined.locked,
            quick: joined.quick,
            mode: joined.mode,
            settings: joined.settings,
            standings: joined.standings.clone(),
            teams: joined.teams,
            table: joined.table.clone(),
            wall: BTreeMap::new(),
            members: joined.players.iter().map(|member| (member.player, tamed(member))).collect(),
            lives: joined.lives,
            game: GameView::new(&joined.game)?,
            seq: joined.seq,
        })
    }

    /// Takes in the next event from the server.
    pub fn apply(&mut self, event: &Event) -> Result<(), ViewError> {
        match event {
            Event::Joined(joined) => *self = Self::new(joined)?,
            Event::Diff(diff) => {
                self.advance_to(diff.seq)?;
                self.game.apply(diff)?;
            }
            Event::Game(new) => {
                self.advance_to(new.seq)?;
                if new.game.number != self.game.number {
                    self.wall.clear();
                }
                self.game = GameView::new(&new.game)?;
            }
            Event::Member(member) => _ = self.members.insert(member.player, tamed(member)),
            Event::Left(left) => {
                self.members.remove(&left.player);
                self.game.cursors.remove(&left.player);
            }
            Event::Cursors(moved) => {
                self.game
                    .cursors
                    .extend(moved.cursors.iter().map(|cursor| (cursor.0, cursor.pos())));
            }
            Event::Lock(lock) => self.locked = lock.locked,
            Event::Pause(pause) => self.game.paused = pause.paused,
            Event::Host(host) => self.host = host.player,
            Event::Settings(settings) => self.settings = *settings,
            Event::Standings(standings) => self.standings = Some(standings.clone()),
            Event::Rules(rules) => self.change_rules(*rules),
            Event::Table(table) => self.table = Some(table.clone()),
            Event::Wall(wall) => {
                self.wall.extend(wall.boards.iter().map(|it| (it.index, it.clone())));
            }
            Event::Assisted(by) => self.game.assisted |= self.shares_board_with(by.player),
            Event::Chat(_)
            | Event::Ok(_)
            | Event::Error(_)
            | Event::Hint(_)
            | Event::Review(_)
            | Event::Rooms(_)
            | Event::Results(_)
            | Event::Recording(_)
            | Event::Match(_)
            | Event::Stats(_)
            | Event::Placing(_)
            | Event::DailyTop(_)
            | Event::IdentityCode(_)
            | Event::Identity(_) => {}
        }
        if !self.wall.is_empty() && !self.sees_wall() {
            self.wall.clear();
        }
        Ok(())
    }

    fn change_rules(&mut self, MatchRules { mode, lives, teams, rounds }: MatchRules) {
        self.standings.take_if(|_| mode != self.mode);
        self.table.take_if(|_| rounds.is_none());
        self.mode = mode;
        self.lives = lives;
        self.teams = teams;
    }

    /// Whether this member is a host who only watches, in a room whose wall is on.
    pub fn sees_wall(&self) -> bool {
        self.settings.wall && self.host == Some(self.you) && self.is_watching()
    }

    /// Whether `player` plays on the board that this member sees. In a race only teammates do.
    pub fn shares_board_with(&self, player: PlayerId) -> bool {
        let team_of = |player| self.members.get(&player).and_then(|member| member.team);
        let is_teammate = team_of(player).is_some() && team_of(player) == team_of(self.you);
        self.mode != Mode::Race || player == self.you || is_teammate && self.is_entered()
    }

    /// Whether the room's game is over for everyone.
    pub fn is_over(&self) -> bool {
        self.standings.as_ref().map_or(self.game.status.is_over(), |it| it.phase == Phase::Over)
    }

    /// Whether a game is under way in which this member can move just now.
    pub fn is_your_move(&self) -> bool {
        let has_turn =
            self.standings.as_ref().and_then(|it| it.turn).is_none_or(|turn| turn == self.you);
        self.game.status == Status::Playing && self.is_entered() && has_turn
    }

    /// Whether this member joined as a watcher.
    pub fn is_watching(&self) -> bool {
        self.members.get(&self.you).is_some_and(|me| me.watch)
    }

    /// Whether `player` is still playing in a race or a duel, which losing their seat would cut short.
    pub fn is_competing(&self, player: PlayerId) -> bool {
        let mut entrants = self.standings.iter().flat_map(|it| &it.players);
        entrants.any(|entrant| entrant.player == player && entrant.status == Status::Playing)
    }

    /// Whether this member is among the entrants, if the mode has any.
    pub fn is_entered(&self) -> bool {
        self.standings
            .as_ref()
            .is_none_or(|it| it.players.iter().any(|entrant| entrant.player == self.you))
    }

    /// What to call `player` in a sentence.
    pub fn name(&self, player: PlayerId) -> &str {
        self.members.get(&player).map_or("someone", |member| &member.name)
    }

    fn advance_to(&mut self, seq: u64) -> Result<(), ViewError> {
        if self.seq.checked_add(1) != Some(seq) {
            return Err(ViewError::Gap { last: self.seq, found: seq });
        }
        self.seq = seq;
        Ok(())
    }
}

/// Our server refuses control characters in names, but a link can lead to any server.
fn tamed(member: &Member) -> Member {
    Member { name: printable(&member.name).into_owned(), ..*member }
}

impl GameView {
    /// The game as `game` describes it.
    pub fn new(game: &Snapshot) -> Result<Self, ViewError> {
        let mut board = BoardView::new(Size::new(game.rows, game.cols))?;
        board.apply(&game.cells)?;
        Ok(Self {
            number: game.number,
            board,
            mines: game.mines,
            start: game.start,
            first: game.first.map(Pos::from),
            repeat: game.repeat.clone(),
            daily: game.daily.clone(),
            flags: game.flags.iter().map(|flag| (flag.pos(), flag.0)).collect(),
            cursors: BTreeMap::new(),
            mines_left: game.mines_left,
            lives_left: game.lives_left,
            status: game.status,
            assisted: game.assisted,
            paused: game.paused,
            result: game.result.clone(),
        })
    }

    fn apply(&mut self, diff: &Diff) -> Result<(), ViewError> {
        self.status = diff.status.unwrap_or(self.status);
        self.mines_left = diff.mines_left.unwrap_or(self.mines_left);
        self.lives_left = diff.lives_left.unwrap_or(self.lives_left);
        self.result = diff.result.as_deref().cloned();
        self.board.apply(&diff.cells)?;
        let at = diff.at.into();
        self.cursors.insert(diff.by, at);
        match self.board.cell(at) {
            Some(Cell::FLAG) => self.flags.insert(at, diff.by),
            _ => self.flags.remove(&at),
        };
        Ok(())
    }
}
