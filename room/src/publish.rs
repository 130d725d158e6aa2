//! Turns what a mode has changed into records, messages and results.

use std::ops::Range;
use std::time::Duration;

use cosweep_protocol::event::NewGame;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Event, PlayerId, RequestId};

use crate::board::{self, SHARED};
use crate::matches::{Call, Match};
use crate::modes::Changes;
use crate::stored::format::Record;
use crate::throttle::Throttle;
use crate::{ArchiveWrite, report};

/// The wire needs a number in `by` even when the room has no host. No member has the number 0.
const NO_HOST: PlayerId = PlayerId(0);

/// In a room of more members than this, arrivals and departures share one `standings` per interval.
const CROWD: usize = 32;
const CROWD_LINEUP_INTERVAL: Duration = Duration::from_millis(500);

/// Stores and sends what the mode has changed since it was in `old_phase`. The viewers of board
/// number `already_sent` are up to date already.
pub(crate) fn changes(
    current: &mut Match,
    old_phase: Phase,
    changes: &Changes,
    already_sent: Option<usize>,
    call: &mut Call<'_>,
) {
    let has_new_phase = current.phase() != old_phase;
    // Most moves change nothing but their own board.
    if !has_new_phase && changes.is_empty() {
        return;
    }
    record(current, old_phase, changes, already_sent, call);
    let unsent: Vec<usize> =
        changes.boards.iter().copied().filter(|&it| Some(it) != already_sent).collect();
    if !unsent.is_empty() {
        boards(current, &unsent, None, call);
    }
    if has_new_phase || changes.matches.is_empty() {
        standings(current, call);
    } else {
        changes.matches.iter().for_each(|&board| standings_of(current, board, call));
    }
    for boards in matches_to_archive(current, changes, has_new_phase) {
        if let Some(finished) = report::finished_match(&current.setup, current.rules(), boards) {
            call.out.archive(ArchiveWrite::Match(finished));
        }
    }
    if has_new_phase {
        call.out.affects_lobby = true;
        current.table_throttle.send_now();
        current.lineup_throttle = Throttle::default();
    } else if changes.matches.iter().any(|&board| current.rules().result(board).is_some()) {
        current.table_throttle.send_soon();
    }
}

/// The boards of each match that is due for the archive, if it is over.
fn matches_to_archive(
    current: &Match,
    changes: &Changes,
    has_new_phase: bool,
) -> Vec<Range<usize>> {
    let all = SHARED..current.rules().boards().len();
    let alone = |board| board..board + 1;
    if !current.rules().has_match_per_board() {
        has_new_phase.then_some(all).into_iter().collect()
    } else if current.setup.board.start().is_some() {
        changes.matches.iter().copied().map(alone).collect()
    } else {
        // With a given layout, one duel's recording would show the mines of all the others.
        all.filter(|_| current.phase() == Phase::Over).map(alone).collect()
    }
}

fn record(
    current: &Match,
    old_phase: Phase,
    changes: &Changes,
    already_sent: Option<usize>,
    call: &mut Call<'_>,
) {
    let rules = current.rules();
    let phase = rules.phase();
    // The sides get their boards at the countdown, and a race drops those of any who leave during it.
    let may_have_new_boards = changes.state && [old_phase, phase].contains(&Phase::Countdown);
    // No record can describe a new set of boards, or the start of play. A snapshot at the end keeps the log short.
    if may_have_new_boards || phase != old_phase && !changes.boards.is_empty() {
        call.out.needs_snapshot = true;
        return;
    }
    if changes.state {
        call.out.record(|| Record::Mode(rules.save()));
    }
    for &board in &changes.matches {
        if let Some(duel) = rules.save_match(board) {
            call.out.record(|| Record::RoundDuel { board: board as u32, duel });
        }
    }
    for &board in &changes.boards {
        call.out.record(|| Record::Stop {
            board: board as u32,
            stop: rules.boards()[board].stop.map(Into::into),
            was_sent: Some(board) != already_sent,
        });
    }
}

/// Sends the standings of a match that is waiting for players, if the players may have changed
/// and the throttle allows it.
pub(crate) fn lineup(current: &mut Match, call: &mut Call<'_>) {
    if !current.lineup_throttle.is_due(call.now) {
        return;
    }
    let is_crowd = call.roster.seats.len() > CROWD;
    current.lineup_throttle.sent(call.now, CROWD_LINEUP_INTERVAL * u32::from(is_crowd));
    if current.phase() == Phase::Waiting {
        standings(current, call);
    }
}

/// Sends every member their standings.
pub(crate) fn standings(current: &mut Match, call: &mut Call<'_>) {
    if current.rules().has_match_per_board() {
        current.sent_while_waiting = None;
        let boards = current.rules().boards().len();
        return (0..boards).for_each(|board| standings_of(current, board, call));
    }
    let Some(standings) = current.standings(SHARED, call.roster, call.now) else { return };
    // Every arrival asks for the standings, but few in a crowd change who would play.
    if current.sent_while_waiting.as_deref() != Some(&standings) {
        let is_waiting = standings.phase == Phase::Waiting;
        current.sent_while_waiting = is_waiting.then(|| standings.clone().into());
        call.out.broadcast(Event::Standings(standings));
    }
}

/// Sends the viewers of one board the standings of the match on it.
fn standings_of(current: &Match, board: usize, call: &mut Call<'_>) {
    if let Some(standings) = current.standings(board, call.roster, call.now) {
        board::tell_viewers(current.rules().boards(), board, Event::Standings(standings), call);
    }
}

/// Sends each of these boards, whole, to its viewers. That answers the `request`, if there is one.
pub(crate) fn boards(
    current: &mut Match,
    indexes: &[usize],
    request: Option<(PlayerId, Option<RequestId>)>,
    call: &mut Call<'_>,
) {
    let boards = current.mode.rules().boards();
    current.sequence.advance(boards, indexes);
    let (player, id) = request.unzip();
    let by = player.or(call.roster.host).unwrap_or(NO_HOST);
    for &index in indexes {
        let game = report::snapshot(&current.setup, current.rules(), index, call.now);
        let new = NewGame { seq: 0, by, id: id.flatten(), game };
        current.sequence.send(boards, index, Event::Game(new.into()), player, call);
    }
}
