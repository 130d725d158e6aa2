//! The wall: every live board, for a host who organises rather than plays.

use std::time::Duration;

use cosweep_engine::{Mine, Status};
use cosweep_protocol::event::Settings;
use cosweep_protocol::game::Run;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::tournament::{Wall, WallBoard, WallPlayer};
use cosweep_protocol::{Event, PlayerId};

use crate::board::LiveBoard;
use crate::matches::{Call, Match};
use crate::roster::Roster;
use crate::side::Entrant;
use crate::throttle::Throttle;
use crate::{Audience, Message};

/// Changed boards are sent whole, at most this often.
const INTERVAL: Duration = Duration::from_millis(250);
/// The wall follows its viewer's `joined` by this much. Together they could exceed one message.
const AFTER_JOINED: Duration = Duration::from_millis(1);

/// The only member who may see the wall, if anyone may.
fn viewer(settings: Settings, roster: &Roster) -> Option<PlayerId> {
    let host = roster.host_seat().filter(|_| settings.wall)?;
    (host.watch && host.is_connected()).then_some(host.player)
}

/// The boards of `current` that `is_wanted` picks by their index.
fn boards(current: &Match, is_wanted: impl Fn(usize) -> bool) -> Wall {
    let board = |(index, board): (usize, &LiveBoard)| {
        let side = board.owner.as_ref().filter(|_| is_wanted(index))?;
        let player = |&Entrant { player, ref name, .. }: &Entrant| WallPlayer {
            player,
            name: name.clone(),
            score: match current.setup.mine() {
                Mine::Prize => board.credit.flags_of(player),
                Mine::Hazard | Mine::Secret => board.opened_cells(),
            },
        };
        Some(WallBoard {
            index: index as u32,
            players: side.entrants.iter().map(player).collect(),
            team: side.team,
            status: board.status(),
            cells: board.game.snapshot().map(Run::from).collect(),
        })
    };
    let boards = started_boards(current).iter().enumerate().filter_map(board).collect();
    Wall { game: current.setup.number, boards }
}

/// Until the countdown ends, boards can still be dropped, which changes the indexes of the others.
fn started_boards(current: &Match) -> &[LiveBoard] {
    match current.phase() {
        Phase::Waiting | Phase::Countdown => &[],
        Phase::Running | Phase::Over => current.rules().boards(),
    }
}

/// Tells whether a board has changed: its number of moves, and its status.
type Version = (u32, Status);

/// Remembers what the wall's viewer has been sent.
#[derive(Default)]
pub(crate) struct WallRelay {
    /// The viewer, and the number of the match.
    sent_for: Option<(PlayerId, u32)>,
    sent: Vec<Version>,
    throttle: Throttle,
}

impl WallRelay {
    pub fn deadline(&self) -> Option<Duration> {
        self.throttle.deadline()
    }

    /// If `player`, who is entering, sees the wall, they need all of it again.
    pub fn welcome(
        &mut self,
        player: PlayerId,
        settings: Settings,
        current: &Match,
        roster: &Roster,
        now: Duration,
    ) {
        if viewer(settings, roster) == Some(player) {
            *self = Self { sent_for: Some((player, current.setup.number)), ..Self::default() };
            self.throttle.send_at(now + AFTER_JOINED);
        }
    }

    /// Sends the boards that have changed, if anyone may see them and the throttle allows it.
    pub fn release(&mut self, settings: Settings, current: &Match, call: &mut Call<'_>) {
        let wanted = viewer(settings, call.roster).map(|viewer| (viewer, current.setup.number));
        if self.sent_for != wanted {
            *self = Self { sent_for: wanted, ..Self::default() };
        }
        let Some((viewer, _)) = wanted else { return };
        let versions = started_boards(current).iter().map(|it| (it.moves.count, it.status()));
        if !versions.clone().eq(self.sent.iter().copied()) {
            self.throttle.send_soon();
            // A result must not be shown beside boards that are out of date.
            if current.phase() == Phase::Over && !self.sent.is_empty() {
                self.throttle.send_now();
            }
        }
        if !self.throttle.is_due(call.now) {
            return;
        }
        self.throttle.sent(call.now, INTERVAL);
        let old = std::mem::replace(&mut self.sent, versions.collect());
        let wall = boards(current, |index| old.get(index) != self.sent.get(index));
        if !wall.boards.is_empty() {
            let audience = Audience::Member(viewer);
            call.out.send(Message { event: Event::Wall(wall), audience, is_answer: false });
        }
    }
}
