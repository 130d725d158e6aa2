//! Which member may make which request. The mode decides whose turn it is.

use cosweep_protocol::request::Restart;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Command, ErrorCode, Mode, PlayerId, Pos, Refusal};

use crate::board::SHARED;
use crate::matches::Match;
use crate::roster::Roster;
use crate::seat::Seat;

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
    if current.setup.daily().is_some() {
        check_daily(command)?;
    }
    if let Command::Reveal(target) = command {
        check_first_reveal(Pos::new(target.row.0, target.col.0), current)?;
    }
    match command {
        Command::Reveal(_) | Command::Chord(_) | Command::Mark(_) => {
            allow(!sender.watch, "you are watching, so you can't make moves")
        }
        Command::Pause(_) => {
            allow(!sender.watch, "you are watching, so you can't pause or unpause the game")
        }
        Command::Hint(_) => allow(!sender.watch, "you are watching, so you can't ask for hints"),
        Command::Cursor(_) => {
            allow(!sender.watch, "you are watching, so your cursor isn't shown to others")
        }
        Command::Restart(restart) => {
            // A second click on "Play again" should read as stale, not as forbidden.
            current.setup.check_number(restart.game)?;
            if is_quick {
                check_rematch(restart, sender, current)
            } else if is_host {
                check_end_of_round(sender, current)
            } else {
                check_restart_by_guest(restart, sender, current)
            }
        }
        Command::Begin if is_quick => {
            allow(is_host, "this game starts by itself once it has two players")
        }
        Command::Begin => allow(is_host, "only the host can start the game"),
        Command::Remove(remove) => {
            allow(is_host, "only the host can remove someone")?;
            allow(
                remove.player != sender.player,
                "you can't remove yourself; leave the room instead",
            )?;
            let member = member(roster, remove.player)?;
            allow(
                roster.absent_organiser != Some(remove.player),
                "the organiser can't be removed",
            )?;
            let is_rival = !member.watch && (!member.is_server_bot() || current.is_under_way());
            allow(!(is_quick && is_rival), "you can't remove an opponent in quick play")
        }
        Command::Lock(_) => allow(is_host, "only the host can lock or unlock the room"),
        Command::Settings(change) => {
            allow(is_host, "only the host can change the room's settings")?;
            if change.wall == Some(true) {
                allow(!is_quick, "quick play has no wall")?;
                // Players must know before they start who can see their boards.
                allow(!current.is_under_way(), "the wall can be switched on only between games")?;
            }
            allow(!is_quick || change.hints != Some(true), "quick play has no hints")
        }
        Command::AddBot(_) => {
            allow(is_host, "only the host can add a bot")?;
            let is_alone = roster.connected_players().count() < 2;
            allow(
                !is_quick || is_alone,
                "in quick play, you can add a bot only while you have no opponent",
            )
        }
        Command::Host(hand_over) => {
            allow(is_host, "only the host can hand the role over")?;
            allow(!is_quick, "the host's role can't be handed over in quick play")?;
            let heir = member(roster, hand_over.player)?;
            allow(!heir.is_server_bot(), "a bot can't be the host")?;
            allow(heir.is_connected(), "that person is away, so they can't be the host")
        }
        Command::Watch(choice) if choice.watch == sender.watch => Ok(()),
        Command::Watch(choice) => {
            allow(!is_quick, "in quick play, you can't switch between playing and watching")?;
            let is_competing = current.is_under_way() && current.profile().is_competitive;
            if choice.watch {
                allow(!is_competing, "you can stop playing when this game is over")
            } else {
                allow(is_host || !roster.is_locked, "the host has locked the room")
            }
        }
        Command::Team(_) => {
            allow(!sender.watch, "you are watching, so you aren't on a team")?;
            check_change_of_teams(current)
        }
        Command::Shuffle => {
            allow(is_host, "only the host can shuffle the teams")?;
            check_change_of_teams(current)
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
        | Command::Daily(_)
        | Command::Rooms(_)
        | Command::Match(_)
        | Command::Stats(_)
        | Command::Placing(_)
        | Command::DailyTop(_)
        | Command::Table(_)
        | Command::ShareIdentity(_)
        | Command::ClaimIdentity(_)
        | Command::Top(_)
        | Command::History(_)
        | Command::Recording(_) => Err(not_allowed("you are already in a room; leave it first")),
    }
}

fn member(roster: &Roster, player: PlayerId) -> Result<&Seat, Refusal> {
    roster.get(player).ok_or_else(|| not_allowed("that person is not in the room"))
}

fn check_change_of_teams(current: &Match) -> Result<(), Refusal> {
    allow(current.setup.teams.is_some(), "this room has no teams")?;
    allow(!current.is_under_way(), "teams can't change during a race")
}

fn changes_rules(Restart { mode, lives, teams, rounds, .. }: &Restart) -> bool {
    mode.is_some() || lives.or(*teams).or(*rounds).is_some()
}

/// Where times are compared, everyone starts at the same cell, and a stray click costs nothing.
fn check_first_reveal(pos: Pos, current: &Match) -> Result<(), Refusal> {
    let setup = &current.setup;
    let is_compared =
        setup.daily().is_some() || setup.repeat().is_some_and(|it| it.time_ms.is_some());
    match setup.board.first() {
        Some(first)
            if is_compared && setup.mode == Mode::Coop && current.phase() == Phase::Waiting =>
        {
            allow(pos == first, &format!("start at the marked cell, at {first}"))
        }
        _ => Ok(()),
    }
}

/// A daily board's room is for one player's one attempt, which no slip of a finger should waste.
fn check_daily(command: &Command) -> Result<(), Refusal> {
    match command {
        Command::Restart(_) => Err(not_allowed("you have one attempt at each daily board")),
        Command::Pause(_) => Err(not_allowed("a daily board can't be paused")),
        Command::Hint(_) => Err(not_allowed("a daily board has no hints")),
        Command::Settings(_) | Command::AddBot(_) | Command::Lock(_) | Command::Watch(_) => {
            Err(not_allowed("a daily board is played alone, and its settings are fixed"))
        }
        _ => Ok(()),
    }
}

/// A round that is ended early counts as it stands, so a host who plays in it could choose their
/// moment. They have to wait until that can no longer change their own result.
fn check_end_of_round(host: &Seat, current: &Match) -> Result<(), Refusal> {
    let index = current.index_of(host.player);
    if current.tournament.is_none() || current.phase() != Phase::Running || index == SHARED {
        return Ok(());
    }
    let rules = current.rules();
    let is_decided = rules.winner(index).is_some() || rules.result(index).is_some();
    allow(
        is_decided && rules.boards()[index].status().is_over(),
        "you play in this round, so you can end it only when your game is over and has a winner",
    )
}

fn check_restart_by_guest(
    restart: &Restart,
    sender: &Seat,
    current: &Match,
) -> Result<(), Refusal> {
    allow(!sender.watch, "you are watching, so you can't start a new game")?;
    allow(restart.board.is_none(), "only the host can change the board")?;
    allow(!changes_rules(restart), "only the host can change the rules")?;
    allow(!current.profile().is_competitive, "only the host can start a new race or duel")?;
    allow(
        current.phase() == Phase::Over,
        "only the host can start a new game before this one is over",
    )
}

/// In quick play's races and duels, the host may restart no more than any other player.
fn check_rematch(restart: &Restart, sender: &Seat, current: &Match) -> Result<(), Refusal> {
    allow(!sender.watch, "you are watching, so you can't start a new game")?;
    allow(restart.board.is_none() && !restart.retry, "the board can't be chosen in quick play")?;
    allow(!changes_rules(restart), "the rules can't be changed in quick play")?;
    allow(
        current.phase() == Phase::Over,
        "in quick play, you can ask for a rematch only when the game is over",
    )
}
