//! Settles the mines of a new room whose board is a seed or a challenge.

use std::sync::Arc;

use cosweep_protocol::game::Repeat;
use cosweep_protocol::request::Create;
use cosweep_protocol::{BoardSpec, ErrorCode, Mode, Refusal, Status, Whole};
use cosweep_room::Deal;
use uuid::Uuid;

use crate::archive::ArchivedGame;
use crate::budget::Budget;
use crate::recordings::public_game;
use crate::server::Shared;
use crate::solver_pool::Lane;

/// `None` for a board that the room can lay by itself. A challenge also gives `create` the recorded
/// game's lives, unless it names its own.
pub(crate) async fn resolve(
    create: &mut Create,
    shared: &Shared,
    payer: &Arc<Budget>,
) -> Result<Option<Deal>, Refusal> {
    let spec = &create.board;
    if let Some(game) = spec.challenge {
        if *spec != (BoardSpec { challenge: Some(game), ..BoardSpec::default() }) {
            return Err(bad_board("a challenge is a whole board, so it takes no other field"));
        }
        let (deal, lives) = challenge(game, shared, payer).await?;
        create.lives = create.lives.or(lives.filter(|_| create.mode != Some(Mode::Duel)));
        return Ok(Some(deal));
    }
    let Some(seed) = spec.seed else { return Ok(None) };
    if spec.layout.is_some() || spec.first.is_some() {
        return Err(bad_board(
            "a seed needs a preset or a size, and takes no layout or first cell",
        ));
    }
    // A seed gives the same mines in every mode.
    let board = BoardSpec { seed: None, ..spec.clone() }.to_board(Mode::Coop)?;
    let lane = Lane::for_board(spec.area());
    shared
        .solver_pool
        .run(lane, Arc::clone(payer), move || Deal::seeded(board, seed))
        .await?
        .map(Some)
}

/// The board of a recorded game, and its lives. A duel has none.
async fn challenge(
    game: Uuid,
    shared: &Shared,
    payer: &Arc<Budget>,
) -> Result<(Deal, Option<Whole>), Refusal> {
    payer.check_debt().map_err(|exceeded| exceeded.refusal(&shared.metrics))?;
    let ArchivedGame { log, summary, result, .. } = public_game(shared, payer, game).await?;
    // Winning a duel doesn't take clearing the board.
    let was_cleared = summary.status == Status::Won && summary.mode != Mode::Duel;
    // Among equals, the first player is the one who is named.
    let main_player = result.shares.into_iter().rev().max_by_key(|share| share.cells);
    let earlier = Repeat {
        time_ms: was_cleared.then_some(summary.time_ms),
        name: main_player.map(|share| share.name),
    };
    let lives = (summary.mode != Mode::Duel).then(|| Whole(log.lives()));
    let lane = Lane::for_board(summary.rows as usize * summary.cols as usize);
    let deal =
        shared.solver_pool.run(lane, Arc::clone(payer), move || Deal::challenge(&log, earlier));
    deal.await?.map(|deal| (deal, lives)).ok_or_else(|| {
        bad_board("that game ended before its mines were laid, so it can't be played again")
    })
}

fn bad_board(reason: &str) -> Refusal {
    Refusal::new(ErrorCode::BadBoard, reason)
}
