//! Which member may make which request. The mode decides whose turn it is.

use cosweep_protocol::request::Restart;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Command, ErrorCode, Refusal};

use crate::matches::Match;
use crate::roster::{Roster, Seat};

/// Refuses with `not_allowed` and the text of `rule`, unless `is_allowed`.
pub(crate) fn allow(is_allowed: bool, rule: &str) -> Result<(), Refusal> {
    if is_allowed { Ok(()) } else { Err(not_allowed(rule)) }
}

pub(crate) fn not_allowed(rule: &str) -> Refusal {
    Refusal::new(ErrorCode::NotAllowed, rule)
}

/// Refuses `command` if `sender` may not make it.
pub(crate) fn check(
    command: &Command,
    sender: &Seat,
    roster: &Roster,
    current: &Match,
) -> Result<(), Refusal> {
    let is_host = roster.host == Some(sender.player);
    let is_quick = current.auto_start.is_some();
    match command {
        Command::Reveal(_) | Command::Chord(_) | Command::Mark(_) => {
            allow(!sender.watch, "a watcher makes no moves")
        }
        Command::Pause(_) => allow(!sender.watch, "a watcher can't pause or unpause the game"),
        Command::Hint(_) => allow(!sender.watch, "a watcher takes no hints"),
        Command::Cursor(_) => allow(!sender.watch, "a watcher has no cursor"),
        Command::Restart(restart) => {
            // A second click on "Play again" should read as stale, not as forbidden.
            current.setup.check_number(restart.game)?;
            if is_quick {
                check_rematch(restart, sender, current)
            } else if is_host {
                Ok(())
            } else {
                check_restart_by_guest(restart, sender, current)
            }
        }
        Command::Begin if is_quick => {
            allow(is_host, "this game begins by itself once it has two players")
        }
        Command::Begin => allow(is_host, "only the host begins a game"),
        Command::Remove(remove) => {
            allow(is_host, "only the host removes a member")?;
            allow(
                remove.player != sender.player,
                "the host leaves, rather than removing themselves",
            )?;
            let member = roster
                .get(remove.player)
                .ok_or_else(|| not_allowed("the room has no such member"))?;
            let is_rival = !member.watch && (!member.is_server_bot() || current.is_under_way());
            allow(!(is_quick && is_rival), "nobody removes an opponent in quick play")
        }
        Command::Lock(_) => allow(is_host, "only the host locks or unlocks the room"),
        Command::Settings(change) => {
            allow(is_host, "only the host changes the settings")?;
            allow(!is_quick || change.hints != Some(true), "quick play has no hints")
        }
        Command::AddBot(_) => {
            allow(is_host, "only the host adds a bot")?;
            let is_alone = roster.connected_players().count() < 2;
            allow(
                !is_quick || is_alone,
                "in quick play, a bot only stands in for a missing opponent",
            )
        }
        Command::Review(_)
        | Command::Chat(_)
        | Command::Rename(_)
        | Command::Leave
        | Command::Ping => Ok(()),
        Command::Create(_)
        | Command::Join(_)
        | Command::Resume(_)
        | Command::Quick(_)
        | Command::Rooms(_)
        | Command::Top(_)
        | Command::History(_)
        | Command::Recording(_) => {
            Err(not_allowed("that is asked outside a room; leave this one first"))
        }
    }
}

fn check_restart_by_guest(
    restart: &Restart,
    sender: &Seat,
    current: &Match,
) -> Result<(), Refusal> {
    allow(!sender.watch, "a watcher can't start a new game")?;
    allow(restart.board.is_none(), "only the host changes the board")?;
    allow(!current.profile().is_competitive, "only the host starts a new race or duel")?;
    allow(current.phase() == Phase::Over, "only the host starts a new game before this one is over")
}

/// In quick play's races and duels, the host may restart no more than any other player.
fn check_rematch(restart: &Restart, sender: &Seat, current: &Match) -> Result<(), Refusal> {
    allow(!sender.watch, "a watcher can't start a new game")?;
    allow(restart.board.is_none(), "quick play keeps to its own board")?;
    allow(current.phase() == Phase::Over, "in quick play, a rematch waits until this game is over")
}
