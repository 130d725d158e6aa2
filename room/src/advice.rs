//! Hints during a game, and the review of the move that lost one.

use cosweep_engine::{Move, MoveError, Status};
use cosweep_protocol::advice::Review;
use cosweep_protocol::event::{Assisted, Settings};
use cosweep_protocol::request::AskHint;
use cosweep_protocol::{Event, Refusal};

use crate::matches::{Call, Handled, Match, Sender};
use crate::permissions::{allow, not_allowed};
use crate::solver_job::opening_hint;
use crate::stored::format::Record;
use crate::{GameLog, SolverJob, SolverResult, publish};

pub(crate) fn hint(
    current: &mut Match,
    settings: Settings,
    sender: Sender<'_>,
    ask: &AskHint,
    solved: Option<SolverResult>,
    call: &mut Call<'_>,
) -> Result<Handled, Refusal> {
    let player = sender.seat.player;
    if let Some(reason) = current.profile().refuses_hints {
        return Err(not_allowed(reason));
    }
    current.setup.check_number(ask.game)?;
    allow(settings.hints, "hints are off in this room")?;
    current.rules().check_move(player, Move::Reveal)?;
    let board = current.board_of(player);
    if board.status().is_over() {
        return Err(MoveError::GameOver.into());
    }
    if let Some(hint) = opening_hint(&current.setup, board, sender.id) {
        call.out.answer(player, Event::Hint(hint));
        return Ok(Handled::Answered);
    }
    let Some(solved) = solved else {
        return Ok(Handled::NeedsSolver(SolverJob::advise(&current.setup, board, ask.near)));
    };
    let hint = solved.hint(sender.id)?;
    if !board.is_assisted {
        current.board_of_mut(player).is_assisted = true;
        call.out.record(|| Record::Hint { player: player.0 });
        call.out.broadcast(Event::Assisted(Assisted { player }));
        publish::standings(current, call);
    }
    call.out.answer(player, Event::Hint(hint));
    Ok(Handled::Answered)
}

/// Answers whether the move that lost the sender's game could have been avoided.
pub(crate) fn review(
    current: &Match,
    sender: Sender<'_>,
    ask: &AskHint,
    solved: Option<SolverResult>,
    call: &mut Call<'_>,
) -> Result<Handled, Refusal> {
    current.setup.check_number(ask.game)?;
    let board = current.board_of(sender.seat.player);
    allow(
        board.game.status() == Status::Lost,
        "a game can be reviewed only after a mine has ended it",
    )?;
    allow(board.moves.is_whole(), "the game had too many moves to review")?;
    let Some(solved) = solved else {
        let log = GameLog::of(&current.setup, board);
        return Ok(Handled::NeedsSolver(SolverJob::review(&current.setup, log)));
    };
    let review = Review { id: sender.id, gamble: solved.risk()? };
    call.out.answer(sender.seat.player, Event::Review(review));
    Ok(Handled::Answered)
}
