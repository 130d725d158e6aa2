//! What can be asked outside a room: the lobby, results, recordings and statistics. The socket and HTTP both
//! come here.

use std::sync::Arc;
use std::time::Duration;

use cosweep_protocol::records::{AskTop, GameSummary, MatchGames, Page, Recording};
use cosweep_protocol::statistics::{ClaimedIdentity, IdentityCode, Placing, Statistics};
use cosweep_protocol::tournament::Table;
use cosweep_protocol::{Command, ErrorCode, Event, MAX_EVENT_BYTES, Refusal, RequestId};
use cosweep_room::{Identity, Leaderboard};
use tokio::sync::OwnedSemaphorePermit;
use uuid::Uuid;

use crate::archive::Archive;
use crate::budget::{Budget, Cost};
use crate::recordings::Download;
use crate::server::Shared;
use crate::statistics::{self, Counter};
use crate::{daily, identity_codes};

/// No move takes fewer bytes of JSON.
const SHORTEST_MOVE: usize = 64;
/// What the store takes for a query on its own threads, about.
const QUERY_TIME: Duration = Duration::from_micros(300);
/// What it takes for the further queries behind a daily leaderboard.
const DAILY_TIME: Duration = Duration::from_millis(1);
/// What a cluster's database takes to pass over one room of the lobby.
const SKIP_TIME: Duration = Duration::from_nanos(500);
/// More rooms than any lobby has.
const MOST_CHARGED_SKIPS: usize = 200_000;

pub(crate) fn is_query(command: &Command) -> bool {
    matches!(
        command,
        Command::Rooms(_)
            | Command::Top(_)
            | Command::History(_)
            | Command::Recording(_)
            | Command::Stats(_)
            | Command::Placing(_)
            | Command::DailyTop(_)
            | Command::Match(_)
            | Command::Table(_)
            | Command::ShareIdentity(_)
            | Command::ClaimIdentity(_)
    )
}

/// The answer as one message. A recording comes with a `permit`, to keep until it has been sent.
pub(crate) async fn answer(
    query: &Command,
    id: Option<RequestId>,
    shared: &Arc<Shared>,
    payer: &Arc<Budget>,
    permit: &mut Option<Arc<OwnedSemaphorePermit>>,
) -> Result<String, Refusal> {
    payer.check_debt().map_err(|exceeded| exceeded.refusal(&shared.metrics))?;
    let archive = || archive(shared, payer);
    let counter =
        || archive().map(|archive| Counter { archive, solver_pool: &shared.solver_pool, payer });
    let event = match query {
        &Command::Top(AskTop { preset, start, team, identity, page }) => {
            let top = archive()?.top(Leaderboard { preset, start, team }, page).await?;
            Event::Results(Page { id, ..mark_own_games(top, identity) })
        }
        Command::History(ask) => {
            let history = archive()?.history(Identity::of(ask.identity), ask.page).await?;
            Event::Results(Page { id, ..history })
        }
        Command::Recording(ask) => {
            return whole_recording(ask.game, id, shared, payer, permit).await;
        }
        Command::Rooms(ask) => {
            if shared.cluster.is_some() {
                let skipped = Page::<()>::skipped(ask.page).min(MOST_CHARGED_SKIPS) as u32;
                payer.spend(Cost::of_time(QUERY_TIME + SKIP_TIME * skipped));
            }
            Event::Rooms(Page { id, ..shared.lobby.page(ask.page).await? })
        }
        Command::Match(ask) => {
            let unknown = || {
                Refusal::new(
                    ErrorCode::NoSuchGame,
                    "this server has no such match; it may have expired",
                )
            };
            let games = archive()?.match_games(ask.race).await?.ok_or_else(unknown)?;
            Event::Match(MatchGames { id, ..games }.into())
        }
        Command::Table(ask) => {
            Event::Table(Table { id, ..table(ask.tournament, shared, payer).await? }.into())
        }
        Command::Stats(ask) => {
            let statistics = statistics::of_player(&counter()?, Identity::of(ask.identity)).await?;
            Event::Stats(Statistics { id, ..statistics }.into())
        }
        &Command::Placing(ask) => {
            Event::Placing(Placing { id, ..statistics::placing(&counter()?, ask).await? })
        }
        Command::DailyTop(ask) => {
            payer.spend(Cost::of_time(DAILY_TIME));
            let mut top =
                daily::leaderboard::answer(archive()?, ask, shared.config.public_url.as_ref())
                    .await?;
            top.leaders.id = id;
            Event::DailyTop(top.into())
        }
        Command::ShareIdentity(ask) => {
            payer.spend_on_identity_code().map_err(|exceeded| exceeded.refusal(&shared.metrics))?;
            Event::IdentityCode(IdentityCode {
                id,
                ..identity_codes::share(archive()?, ask.identity).await?
            })
        }
        Command::ClaimIdentity(claim) => {
            let identity = identity_codes::claim(archive()?, &claim.code).await?;
            Event::Identity(ClaimedIdentity { id, identity })
        }
        _ => return Err(Refusal::new(ErrorCode::BadRequest, "that is no query")),
    };
    Ok(event.encode())
}

async fn whole_recording(
    game: Uuid,
    id: Option<RequestId>,
    shared: &Arc<Shared>,
    payer: &Arc<Budget>,
    permit: &mut Option<Arc<OwnedSemaphorePermit>>,
) -> Result<String, Refusal> {
    let (mut recording, mut download) = Download::start(shared, payer, game).await?;
    *permit = Some(Arc::clone(&download.permit));
    if download.move_count() > MAX_EVENT_BYTES / SHORTEST_MOVE {
        return Err(too_large_for_the_socket(game));
    }
    while let Some(moves) = download.next_part().await? {
        recording.moves.extend(moves);
    }
    let text = Event::Recording(Recording { id, ..recording }.into()).encode();
    if text.len() <= MAX_EVENT_BYTES { Ok(text) } else { Err(too_large_for_the_socket(game)) }
}

pub(crate) async fn table(
    tournament: Uuid,
    shared: &Shared,
    payer: &Budget,
) -> Result<Table, Refusal> {
    let unknown = "this server has no such tournament; a table is kept from its first round on";
    let table = archive(shared, payer)?.table(tournament).await?;
    table.ok_or_else(|| Refusal::new(ErrorCode::NoSuchGame, unknown))
}

fn mark_own_games(mut page: Page<GameSummary>, secret: Option<Uuid>) -> Page<GameSummary> {
    let own_tag = secret.map(|secret| Identity::of(secret).tag());
    for game in &mut page.entries {
        game.yours = own_tag.is_some() && game.players.iter().any(|player| player.tag == own_tag);
    }
    page
}

/// The archive, for one query that `payer` pays for.
pub(crate) fn archive<'a>(shared: &'a Shared, payer: &Budget) -> Result<&'a Archive, Refusal> {
    let missing = || Refusal::new(ErrorCode::NotAllowed, "this server doesn't keep finished games");
    let archive = shared.archive.as_ref().ok_or_else(missing)?;
    payer.spend(Cost::of_time(QUERY_TIME));
    Ok(archive)
}

fn too_large_for_the_socket(game: Uuid) -> Refusal {
    let advice = format!("the recording is too large for the socket; get /v1/recordings/{game}");
    Refusal::new(ErrorCode::NotAllowed, advice)
}
