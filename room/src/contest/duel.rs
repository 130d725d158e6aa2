//! Two players, one board, and turns.

use std::time::Duration;

use cosweep_engine::{Game, Status};
use cosweep_protocol::PlayerId;
use cosweep_protocol::standings::{Phase, Standing};

use super::State;
use crate::Room;
use crate::output::Change;
use crate::table::Table;

const TURN: Duration = Duration::from_secs(30);
/// Missing this many turns in a row loses the duel.
const MISSES_TO_FORFEIT: u8 = 3;

pub(super) fn goal(game: &Game) -> u32 {
    game.mine_count() / 2 + 1
}

pub(super) fn choose_opener(state: &mut State) {
    if state.opener == Some(state.entrants[0].player) {
        state.entrants.reverse();
    }
    state.opener = Some(state.entrants[0].player);
}

/// Both are in the result, even one who never moves.
pub(super) fn start(state: &mut State, table: &mut Table, now: Duration) {
    for entrant in &state.entrants {
        table.credit.players.insert(entrant.player, (entrant.name.clone(), 0));
        table.notes.identities.extend(entrant.identity.map(|identity| (entrant.player, identity)));
    }
    start_turn(state, now);
}

fn start_turn(state: &mut State, now: Duration) {
    state.clock = Some(now + TURN);
}

fn found_by(player: PlayerId, table: &Table) -> u32 {
    table.credit.flags.values().filter(|&&finder| finder == player).count() as u32
}

/// Takes in the reveal that was just made, and returns the game's status if that ends it.
pub(super) fn score(state: &mut State, table: &mut Table, now: Duration) -> Option<Status> {
    let mover = state.entrants.first_mut()?;
    let player = mover.player;
    mover.missed_turns = 0;
    if table.credit.hits.is_empty() {
        state.entrants.reverse();
    }
    table.credit.turn_hits_into_flags();
    start_turn(state, now);
    if found_by(player, table) >= goal(&table.game) {
        state.declare(player);
    } else if table.game.mines_left() > 0 {
        return None;
    }
    // In a tie nobody has won.
    let status = if state.winner.is_some() { Status::Won } else { Status::Lost };
    table.notes.winner = state.winner;
    table.call(status, now);
    Some(status)
}

pub(super) fn standing(blank: Standing, state: &State, table: &Table) -> Standing {
    let status = match state.phase {
        Phase::Over if state.winner != Some(blank.player) => Status::Lost,
        _ => table.status(),
    };
    Standing { score: found_by(blank.player, table), status, ..blank }
}

impl Room {
    pub(super) fn miss_turn(&mut self, now: Duration) {
        let Some(state) = self.contest.as_mut().map(|contest| &mut contest.state) else { return };
        let Some(idler) = state.entrants.first_mut() else { return };
        idler.missed_turns += 1;
        if idler.missed_turns >= MISSES_TO_FORFEIT {
            let loser = idler.player;
            return self.forfeit(loser, now);
        }
        state.entrants.reverse();
        start_turn(state, now);
        self.output.changes.push(Change::Everything);
    }

    pub(super) fn forfeit(&mut self, loser: PlayerId, now: Duration) {
        let Some(state) = self.contest.as_mut().map(|contest| &mut contest.state) else { return };
        if let Some(other) = state.entrants.iter().find(|entrant| entrant.player != loser) {
            state.declare(other.player);
        }
        self.table.notes.winner = state.winner;
        self.table.call(Status::Won, now);
        self.show_games(None, |_| true, now);
        self.end_contest();
    }
}
