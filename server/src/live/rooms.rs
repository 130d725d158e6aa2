//! Every room, by its code.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cosweep_protocol::{ErrorCode, Refusal, RoomCode};

use super::live_room::LiveRoom;
use crate::Limits;
use crate::room::{Room, Settings};

/// A room takes this lock as it ends, so nothing here takes a room's.
pub(crate) struct Rooms {
    by_code: Mutex<HashMap<RoomCode, Arc<LiveRoom>>>,
    limits: Limits,
}

impl Rooms {
    pub fn new(limits: Limits) -> Arc<Self> {
        Arc::new(Self { by_code: Mutex::default(), limits })
    }

    /// A new room under a code of its own. The caller enters it next.
    pub fn open(self: &Arc<Self>, settings: Settings) -> Result<Arc<LiveRoom>, Refusal> {
        let mut rng = rand::rng();
        let room = Room::new(settings, self.limits.members, &mut rng);
        let mut by_code = self.lock();
        if by_code.len() >= self.limits.rooms {
            return Err(Refusal::new(
                ErrorCode::Overloaded,
                "the server has no space for a new room",
            ));
        }
        loop {
            if let Entry::Vacant(entry) = by_code.entry(RoomCode::random(&mut rng)) {
                let live = LiveRoom::new(*entry.key(), room, Arc::downgrade(self));
                return Ok(Arc::clone(entry.insert(live)));
            }
        }
    }

    pub fn find(&self, code: RoomCode) -> Result<Arc<LiveRoom>, Refusal> {
        self.lock().get(&code).cloned().ok_or_else(|| no_such_room(code))
    }

    pub(super) fn remove(&self, code: RoomCode) {
        self.lock().remove(&code);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<RoomCode, Arc<LiveRoom>>> {
        self.by_code.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn no_such_room(code: RoomCode) -> Refusal {
    Refusal::new(ErrorCode::NoSuchRoom, format!("this server has no room {code}"))
}
