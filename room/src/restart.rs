//! The setup of the match that a `restart` asks for.

use cosweep_engine::{Board, Status};
use cosweep_protocol::game::Repeat;
use cosweep_protocol::request::Restart;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Mode, Refusal};
use rand::CryptoRng;

use crate::board::LiveBoard;
use crate::deal::{Origin, board_again};
use crate::matches::Match;
use crate::millis;
use crate::permissions::{allow, not_allowed};
use crate::setup::{self, Setup, random_uuid};

/// What `restart` doesn't name stays as it is, as far as it suits the mode.
pub(crate) fn next_setup(
    current: &Match,
    restart: &Restart,
    rng: &mut dyn CryptoRng,
) -> Result<Setup, Refusal> {
    let old = &current.setup;
    let mode = restart.mode.unwrap_or(old.mode);
    let (board, origin) = match &restart.board {
        Some(spec) => {
            allow(!restart.retry, "a retry plays the same board, so it can't be given another")?;
            (spec.to_board(mode)?, Origin::Room)
        }
        None if restart.retry => retry(current)?,
        None => (old.usual_board().clone(), Origin::Room),
    };
    let setup = Setup {
        id: random_uuid(rng),
        number: old.number.wrapping_add(1),
        mode,
        board,
        origin,
        lives: restart.lives.map_or(Ok(old.lives), setup::lives)?,
        teams: restart.teams.map_or(Ok(old.teams.filter(|_| mode == Mode::Race)), setup::teams)?,
        rounds: restart
            .rounds
            .map_or(Ok(old.rounds.filter(|_| mode != Mode::Coop)), setup::rounds)?,
        storage: old.storage,
    };
    setup.checked()
}

/// The finished match's mines as a board, with the best time on them so far.
fn retry(current: &Match) -> Result<(Board, Origin), Refusal> {
    let old = &current.setup;
    allow(current.phase() == Phase::Over, "a board can be retried only when its game is over")?;
    allow(old.rounds.is_none(), "a tournament's boards can't be retried in its room")?;
    let boards = current.rules().boards();
    // In a race, only the racers' boards have moves, and theirs come last.
    let again = boards.last().and_then(|played| {
        let first_moves = if played.moves.parts == 0 { &played.moves.bytes[..] } else { &[] };
        board_again(&old.board, played.game.layout()?, first_moves)
    });
    let board = again.ok_or_else(|| not_allowed("the game ended before its mines were laid"))?;
    let clears = boards.iter().filter_map(time_to_beat).chain(old.repeat().cloned());
    let earlier = clears.min_by_key(|it| it.time_ms.unwrap_or(u64::MAX)).unwrap_or_default();
    Ok((board, Origin::Repeat { earlier, usual: old.usual_board().clone() }))
}

fn time_to_beat(board: &LiveBoard) -> Option<Repeat> {
    let player = board.credit.players.values().max_by_key(|player| player.cells)?;
    (board.game.status() == Status::Won).then(|| Repeat {
        time_ms: Some(millis(board.final_time())),
        name: Some(player.name.clone()),
    })
}
