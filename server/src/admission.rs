//! The way into a room: checks a `create`, `join`, `resume` or `quick`, and hands the connection to
//! the worker that owns the room.

use cosweep_protocol::request::{Create, Quick};
use cosweep_protocol::{Command, ErrorCode, Refusal, Request, RequestId, RoomCode};
use cosweep_room::{Guest, Room, Storage};

use crate::budget::{Budget, LARGE_BOARD, RateLimiter};
use crate::client::Detached;
use crate::live_room::{Admission, Way};
use crate::server::Shared;
use crate::worker::NewRoom;

/// A client that no room has taken, and why. `None` means that a worker has the client now.
type Returned = Option<(Detached, Refusal)>;

struct Destination {
    code: RoomCode,
    new_room: Option<Box<NewRoom>>,
    way: Way,
}

/// Carries out a request from outside a room that is no query.
pub(crate) async fn enter(request: &Request, client: Detached, shared: &Shared) -> Returned {
    if let Command::Quick(quick) = &request.command {
        return quick_play(quick, request.id, client, shared).await;
    }
    go(destination(&request.command, &client.limiter, shared), request.id, client, shared).await
}

fn destination(
    command: &Command,
    limiter: &RateLimiter,
    shared: &Shared,
) -> Result<Destination, Refusal> {
    let existing = |code: &str, way| {
        limiter.check_may_try_a_code().map_err(|exceeded| exceeded.refusal(&shared.metrics))?;
        Ok(Destination { code: code.parse()?, new_room: None, way })
    };
    match command {
        Command::Create(create) => open(create, Guest::try_from(create)?, &limiter.budget, shared),
        Command::Join(join) => existing(&join.room, Way::Join(Guest::try_from(join)?)),
        Command::Resume(resume) => existing(&resume.room, Way::Resume(resume.clone())),
        _ => Err(Refusal::new(ErrorCode::NotInRoom, "create, join or resume a room first")),
    }
}

fn open(
    create: &Create,
    host: Guest,
    creator: &Budget,
    shared: &Shared,
) -> Result<Destination, Refusal> {
    if create.board.area() >= LARGE_BOARD {
        creator.check_debt().map_err(|exceeded| exceeded.refusal(&shared.metrics))?;
    }
    let is_stored = shared.store.is_some() && !create.scratch;
    let storage = if is_stored { Storage::Stored } else { Storage::InMemory };
    let code = RoomCode::random(&mut rand::rng());
    let room = Room::new(code, create, storage, &mut rand::rng())?;
    let reservation = shared.quotas.reserve_new(room.area(), creator);
    let reservation = reservation.map_err(|exceeded| exceeded.refusal(&shared.metrics))?;
    let new_room = Box::new(NewRoom { room, reservation, is_scratch: create.scratch });
    Ok(Destination { code, new_room: Some(new_room), way: Way::Join(host) })
}

/// Takes a playing seat in the first room that still has one, or else opens a room.
async fn quick_play(
    quick: &Quick,
    id: Option<RequestId>,
    mut client: Detached,
    shared: &Shared,
) -> Returned {
    let guest = match Guest::player(&quick.name, quick.identity) {
        Ok(guest) => guest,
        Err(refusal) => return Some((client, refusal)),
    };
    let mut newest = shared.lobby.newest_quick_rooms.lock().await;
    let listed = shared.lobby.quick_play_rooms(quick.mode);
    for code in listed.into_iter().chain(newest.get(&quick.mode).copied()) {
        let candidate = Destination { code, new_room: None, way: Way::Quick(guest.clone()) };
        (client, _) = go(Ok(candidate), id, client, shared).await?;
    }
    let board = quick.mode.usual_board();
    let create = Create { board, mode: Some(quick.mode), public: true, ..Create::default() };
    let mut opened = open(&create, guest, &client.limiter.budget, shared);
    if let Ok(Destination { code, new_room: Some(new), .. }) = &mut opened {
        newest.insert(quick.mode, *code);
        new.room.open_for_quick_play();
    }
    go(opened, id, client, shared).await
}

async fn go(
    destination: Result<Destination, Refusal>,
    id: Option<RequestId>,
    client: Detached,
    shared: &Shared,
) -> Returned {
    let Destination { code, new_room, way } = match destination {
        Ok(destination) => destination,
        Err(refusal) => return Some((client, refusal)),
    };
    let public_url = shared.config.public_url.clone();
    let lan_url = shared.lan_url.clone().filter(|_| client.is_local && public_url.is_none());
    let capacity = usize::try_from(shared.config.limits.members).unwrap_or(usize::MAX);
    shared
        .workers
        .enter(code, new_room, client, Admission { id, way, capacity, public_url, lan_url })
        .await
}
