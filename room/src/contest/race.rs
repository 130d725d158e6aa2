//! One layout, and a board for each player.

use std::time::Duration;

use cosweep_engine::{Game, Mine, Move, Pos, Status};
use cosweep_protocol::game::Run;
use cosweep_protocol::standings::{Phase, Standing};
use cosweep_protocol::{Mode, PlayerId};
use rand::CryptoRng;

use super::{Contest, Entrant};
use crate::Room;
use crate::output::Change;
use crate::table::{Author, Table, millis};

/// Any more players watch.
pub(super) const MOST_RACERS: usize = 64;
/// How long the others have once someone has cleared the board.
const TIME_TO_FINISH: Duration = Duration::from_secs(60);
/// A racer who makes no move for this long is out.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

pub(super) fn goal(game: &Game) -> u32 {
    game.size().area() as u32 - game.mine_count()
}

impl Contest {
    /// Gives each entrant a copy of `shared`, whose mines are laid.
    pub(super) fn deal(&mut self, shared: &Table, opening: Pos, rng: &mut impl CryptoRng) {
        self.state.opening = Some((opening.row, opening.col));
        for entrant in &self.state.entrants {
            let table =
                Table { game: shared.game.clone(), ..shared.deal(shared.board.clone(), rng) };
            self.dealt.insert(entrant.player, table);
        }
    }

    pub(super) fn start_race(&mut self, shared: &mut Table, now: Duration) {
        let Some((row, col)) = self.state.opening else { return };
        let opening = Pos::new(row, col);
        _ = shared.game.play(opening, Move::Reveal, now);
        self.boards = std::mem::take(&mut self.dealt);
        for Entrant { player, name, identity, .. } in self.state.entrants.clone() {
            if let Some(table) = self.boards.get_mut(&player) {
                _ = table.play(
                    Author { player, name: &name, identity, id: None },
                    opening,
                    Move::Reveal,
                    now,
                );
                self.score_racer(player, now);
            }
        }
        // The opening alone can clear a board.
        self.boards.values_mut().chain([shared]).for_each(|table| _ = table.conclude());
    }

    pub(super) fn score_racer(&mut self, player: PlayerId, now: Duration) {
        let (Some(table), state) = (self.boards.get_mut(&player), &mut self.state) else { return };
        // Nobody wins by the opening alone.
        if table.status() == Status::Won && table.moves.count > 1 && state.winner.is_none() {
            state.declare(player);
            state.clock = Some(now + TIME_TO_FINISH);
        }
        table.notes.winner = state.winner;
        if let Some(racer) = state.entrants.iter_mut().find(|racer| racer.player == player) {
            racer.out_at = (!table.status().is_over()).then_some(now + LONGEST_PAUSE);
        }
    }

    pub(super) fn racer_standing(&self, blank: Standing) -> Standing {
        let Some(table) = self.boards.get(&blank.player) else { return blank };
        let (status, is_over) = (table.status(), self.state.phase == Phase::Over);
        let unveiled =
            || table.game.clone().with_mines_as(Mine::Hazard).snapshot().map(Run::from).collect();
        Standing {
            score: goal(&table.game) - table.game.safe_left(),
            status,
            time_ms: (status == Status::Won).then(|| millis(table.elapsed(Duration::ZERO))),
            cells: if is_over { unveiled() } else { Vec::new() },
            recording: table.recording().filter(|_| is_over),
            ..blank
        }
    }
}

impl Room {
    /// Ends the games of the racers that have left or that `is_out` picks, and the race once nobody is left in it.
    pub(super) fn retire_racers(&mut self, is_out: impl Fn(&Entrant) -> bool, now: Duration) {
        let Some(contest) = self.contest.as_mut().filter(|_| self.table.mode == Mode::Race) else {
            return;
        };
        let (winner, mut retired) = (contest.state.winner, Vec::new());
        for racer in contest.state.entrants.iter_mut().filter(|racer| racer.out_at.is_some()) {
            let has_left = self.roster.get(racer.player).is_none();
            if let Some(table) =
                contest.boards.get_mut(&racer.player).filter(|_| has_left || is_out(racer))
            {
                (racer.out_at, table.notes.winner) = (None, winner);
                table.call(Status::Lost, now);
                retired.push(racer.player);
            }
        }
        let is_over = contest.state.entrants.iter().all(|racer| racer.out_at.is_none());
        if is_over {
            self.table.notes.winner = winner;
            self.table.call(if winner.is_some() { Status::Won } else { Status::Lost }, now);
            let racers: Vec<PlayerId> = contest.boards.keys().copied().collect();
            self.show_games(
                None,
                |member| retired.contains(&member) || !racers.contains(&member),
                now,
            );
            return self.end_contest();
        }
        for player in retired {
            self.show_own_game(player, now);
        }
    }

    fn show_own_game(&mut self, player: PlayerId, now: Duration) {
        self.output.changes.push(Change::Everything);
        if let Some(contest) = self.contest.as_mut().filter(|_| self.roster.get(player).is_some()) {
            *contest.state.seq_leads.entry(player).or_default() += 1;
            self.tell_game(Some(player), None, now);
        }
    }
}
