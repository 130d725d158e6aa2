//! A `restart`: the setup of the match that it asks for, and putting that match in the old one's place.

use std::time::Duration;

use cosweep_engine::{Board, Status};
use cosweep_protocol::game::Repeat;
use cosweep_protocol::request::Restart;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::tournament::Table;
use cosweep_protocol::{Event, Mode, PlayerId, Refusal, RequestId};
use rand::CryptoRng;

use crate::board::{LiveBoard, SHARED};
use crate::deal::{Origin, board_again};
use crate::matches::{Call, Match};
use crate::modes::AnyMode;
use crate::outbox::Outbox;
use crate::permissions::{allow, not_allowed};
use crate::setup::{self, Setup, random_uuid};
use crate::tournament::{self, Tournament};
use crate::{ArchiveWrite, Room, millis, publish, settings, teams};

/// Whether `restart` is to do no more than end a tournament's running round. Going straight on would
/// take the round's result, or the final table, away before anyone had seen it.
pub(crate) fn only_ends_round(current: &Match, restart: &Restart) -> bool {
    let keeps_tournament =
        restart.rounds.is_none() && restart.mode.is_none_or(|it| it == current.setup.mode);
    current.phase() == Phase::Running && current.tournament.is_some() && keeps_tournament
}

/// Carries out request `id` of `player`, and fits the room's settings and teams to the new match.
pub(crate) fn carry_out(
    room: &mut Room,
    player: PlayerId,
    id: Option<RequestId>,
    restart: &Restart,
    now: Duration,
    rng: &mut dyn CryptoRng,
    out: &mut Outbox,
) -> Result<(), Refusal> {
    let old = &room.current.setup;
    let new = next_setup(&room.current, restart, rng)?;
    settings::follow_mode(&mut room.settings, old, &new, out);
    if new.teams != old.teams {
        teams::shuffle(&mut room.roster, &new, rng, out);
    }
    room.roster.note_request(player, id);
    room.cursors.forget();
    let call = &mut Call { roster: &room.roster, now, out };
    replace(&mut room.current, (player, id), restart, new, rng, call);
    Ok(())
}

/// What `restart` doesn't name stays as it is, as far as it suits the mode.
fn next_setup(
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
    let has_results = current
        .tournament
        .as_ref()
        .is_some_and(|it| !it.past.is_empty() || current.as_round().is_some());
    allow(
        !has_results || mode == old.mode || restart.rounds.is_some() || current.ends_tournament(),
        "a tournament keeps its mode; give the number of rounds to start a new one, or 0 to end it",
    )?;
    setup.checked()
}

/// Replaces the match with one that has `setup`. A match that is still running gets its result first.
fn replace(
    current: &mut Match,
    (player, id): (PlayerId, Option<RequestId>),
    restart: &Restart,
    setup: Setup,
    rng: &mut dyn CryptoRng,
    call: &mut Call<'_>,
) {
    abandon(current, player, call);
    let keeps_mode = setup.mode == current.setup.mode;
    let continues_tournament = keeps_mode && restart.rounds.is_none() && !current.ends_tournament();
    let keeps_wins = match current.tournament {
        Some(_) => continues_tournament,
        None => keeps_mode && setup.rounds.is_none(),
    };
    if continues_tournament {
        if let (Some(round), Some(tournament)) = (current.as_round(), &mut current.tournament) {
            tournament.past.push(round);
        }
    } else {
        close_tournament(current, call);
        current.tournament = setup.rounds.map(|_| Tournament::new(rng));
    }
    current.mode = match keeps_wins {
        true => current.mode.rules_mut().next(&setup, call.roster, rng),
        false => AnyMode::new(&setup, rng),
    };
    if setup.rules() != current.setup.rules() {
        call.out.broadcast(Event::Rules(setup.rules()));
    }
    current.setup = setup;
    current.sequence.offsets.retain(|&player, _| call.roster.get(player).is_some());
    current.sent_while_waiting = None;
    current.table_throttle.send_now();
    publish::boards(current, &[SHARED], Some((player, id)), call);
    publish::standings(current, call);
    call.out.needs_snapshot = true;
    call.out.affects_lobby = true;
}

fn abandon(current: &mut Match, host: PlayerId, call: &mut Call<'_>) {
    if current.phase() == Phase::Running {
        let ((), mut changes) = current.run_rules(call, |rules, cx| rules.abandon(host, cx));
        // The new board is about to be sent, so only the standings tell of the old result.
        changes.boards.clear();
        publish::changes(current, Phase::Running, &changes, None, call);
    }
    // A board that was only ever marked isn't recorded.
    let boards = current.rules().boards().iter();
    let unrecorded = boards.filter(|board| board.ending().is_none() && board.moves.parts > 0);
    call.out
        .effects
        .archive
        .extend(unrecorded.filter_map(|it| it.recording).map(ArchiveWrite::DiscardMoves));
}

/// If the room has a tournament, archives its table as finished.
fn close_tournament(current: &Match, call: &mut Call<'_>) {
    if let Some(table) = tournament::table(current) {
        tournament::archive_table(Table { finished: true, ..table }, call.out);
    }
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
