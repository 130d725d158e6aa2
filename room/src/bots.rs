//! When the bots that the server plays make their moves.

use std::time::Duration;

use cosweep_engine::{Move, Pos, Status};
use cosweep_protocol::game::Snapshot;
use cosweep_protocol::{Command, GameView, Mode, PlayerId, Refusal, Strength};
use rand::Rng;

use crate::background::Work;
use crate::matches::{Call, Match};
use crate::permissions::allow;
use crate::roster::Roster;
use crate::seat::PlayerKind;
use crate::{BackgroundJob, Guest, bot_move, bot_pause};

const MOST_BOTS: usize = 7;
/// A bot is sent the whole board for each move.
const LARGEST_BOARD: usize = 10_000;

#[derive(Default)]
pub(crate) struct Bots(Vec<Bot>);

struct Bot {
    player: PlayerId,
    strength: Strength,
    last_move: Pos,
    activity: Activity,
}

#[derive(Clone, Copy)]
enum Activity {
    Idle,
    PausingUntil(Duration),
    /// A job is choosing a move for the board as it was at this `seq`.
    Thinking(u64),
    /// The bot found no move at this `seq`, and waits for the board to change.
    Stuck(u64),
}

impl Bots {
    /// A guest for one more bot, under a name that nobody in the room has.
    pub fn guest(
        &self,
        strength: Strength,
        roster: &Roster,
        current: &Match,
    ) -> Result<Guest, Refusal> {
        allow(self.0.len() < MOST_BOTS, &format!("a room can have at most {MOST_BOTS} bots"))?;
        allow(
            fits(current),
            &format!("bots can't play a board of more than {LARGEST_BOARD} cells"),
        )?;
        let numbered = (2..).map(|number: u32| format!("{} {number}", strength.bot_name()));
        let mut names = std::iter::once(strength.bot_name()).chain(numbered);
        let name = names.find(|name| roster.seats.iter().all(|seat| seat.name != *name));
        Guest::server_bot(&name.unwrap_or_default(), strength)
    }

    /// Keeps up with the bots that have been given a seat, or have lost theirs.
    pub fn sync_with(&mut self, roster: &Roster) {
        self.0.retain(|bot| roster.get(bot.player).is_some());
        for seat in &roster.seats {
            if let PlayerKind::ServerBot(strength) = seat.kind
                && self.0.iter().all(|bot| bot.player != seat.player)
            {
                self.0.push(Bot {
                    player: seat.player,
                    strength,
                    last_move: Pos::new(1, 1),
                    activity: Activity::Idle,
                });
            }
        }
    }

    /// Starts the pause of each bot that can move, and asks for the moves that are due.
    pub fn schedule(&mut self, current: &Match, call: &mut Call<'_>) {
        for bot in &mut self.0 {
            let seq = current.sequence.of(bot.player);
            bot.activity = match bot.activity {
                Activity::Thinking(_) => bot.activity,
                _ if !bot.can_move(current, call.roster) => Activity::Idle,
                Activity::Stuck(since) if since == seq => bot.activity,
                Activity::Idle | Activity::Stuck(_) => {
                    Activity::PausingUntil(call.now + bot_pause(bot.strength, current.setup.mode))
                }
                Activity::PausingUntil(time) if call.now < time => bot.activity,
                Activity::PausingUntil(_) => {
                    let work = Work::ChooseMove(bot.player, Box::new(bot.turn(current, call)));
                    call.out.effects.jobs.push(BackgroundJob(work));
                    Activity::Thinking(seq)
                }
            };
        }
    }

    /// Notes that `player` has finished thinking, and which command came of it.
    pub fn finish_turn(&mut self, player: PlayerId, command: Option<&Command>) {
        let Some(bot) = self.0.iter_mut().find(|bot| bot.player == player) else { return };
        let played = command.and_then(Command::as_move).map(|(pos, ..)| pos);
        bot.last_move = played.unwrap_or(bot.last_move);
        bot.activity = match (played, bot.activity) {
            (None, Activity::Thinking(seq)) => Activity::Stuck(seq),
            _ => Activity::Idle,
        };
    }

    pub fn deadline(&self) -> Option<Duration> {
        let pause_end = |bot: &Bot| {
            if let Activity::PausingUntil(time) = bot.activity { Some(time) } else { None }
        };
        self.0.iter().filter_map(pause_end).min()
    }
}

fn fits(current: &Match) -> bool {
    current.setup.board.size().area() <= LARGEST_BOARD
}

impl Bot {
    /// A co-op bot waits for company. In a race or a duel, a bot plays on alone, since the clocks run on.
    fn can_move(&self, current: &Match, roster: &Roster) -> bool {
        current.board_of(self.player).status() == Status::Playing
            && current.rules().check_move(self.player, Move::Reveal).is_ok()
            && fits(current)
            && (current.profile().is_competitive || roster.has_connection())
    }

    fn turn(&self, current: &Match, call: &Call<'_>) -> BotTurn {
        BotTurn {
            game: current.snapshot(self.player, call.now),
            mode: current.setup.mode,
            strength: self.strength,
            near: self.last_move,
            is_alone: call.roster.seats.iter().all(|seat| seat.watch || seat.is_server_bot()),
        }
    }
}

/// What a bot needs to choose a move away from its room.
pub(crate) struct BotTurn {
    game: Snapshot,
    mode: Mode,
    strength: Strength,
    near: Pos,
    is_alone: bool,
}

impl BotTurn {
    pub fn choose_move(&self, rng: &mut impl Rng) -> Option<Command> {
        let game = GameView::new(&self.game).ok()?;
        bot_move(&game, self.mode, self.strength, self.near, self.is_alone, rng)
    }
}
