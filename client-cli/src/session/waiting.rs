//! The requests that the server hasn't answered yet, and saving them for another session.

use std::collections::VecDeque;

use cosweep_protocol::event::Joined;
use cosweep_protocol::{Command, Request, RequestId};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// The moves, restarts and chat that a session hadn't had answered.
///
/// [`Session::save`](super::Session::save) makes them, serde stores them, and
/// [`Session::enter_with`](super::Session::enter_with) sends them from the same seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SavedRequests(Vec<Request>);

impl SavedRequests {
    /// Whether there is nothing to send.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de> Deserialize<'de> for SavedRequests {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let decode = |json: Value| {
            Request::decode(&json.to_string()).map_err(|refused| D::Error::custom(refused.refusal))
        };
        Vec::deserialize(deserializer)?.into_iter().map(decode).collect::<Result<_, _>>().map(Self)
    }
}

/// Numbers a session's requests, and keeps each until it is answered.
pub(super) struct Waiting {
    /// Oldest first, which is the order of their answers.
    requests: VecDeque<Request>,
    last_id: RequestId,
}

impl Waiting {
    /// Starts with `saved`. New requests get ids above those, and above all that the seat has used.
    pub fn new(joined: &Joined, saved: SavedRequests) -> Self {
        let saved_ids = saved.0.iter().filter_map(|request| request.id);
        let last_id = saved_ids.chain(last_handled(joined)).max();
        Self { requests: saved.0.into(), last_id: last_id.unwrap_or(RequestId::from(0_u64)) }
    }

    pub fn push(&mut self, command: Command) -> &Request {
        self.last_id = self.last_id.next();
        self.requests.push_back_mut(Request { command, id: Some(self.last_id) })
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter()
    }

    /// Removes the request that an answer with `id` is for.
    pub fn take_answered(&mut self, id: RequestId) -> Option<Command> {
        self.requests.pop_front_if(|request| request.id == Some(id)).map(|request| request.command)
    }

    /// Removes the requests that the server had handled by the time of `joined`.
    pub fn forget_handled(&mut self, joined: &Joined) {
        self.requests.retain(|request| request.id > last_handled(joined));
    }

    pub fn take_reveals(&mut self) -> Vec<Request> {
        let is_reveal = |request: &Request| matches!(request.command, Command::Reveal(_));
        let (reveals, others): (Vec<_>, _) = self.requests.drain(..).partition(is_reveal);
        self.requests = others.into();
        reveals
    }

    /// Only what the player would miss is saved. Anything else is out of date by the next session.
    pub fn save(&self) -> SavedRequests {
        let is_kept = |Request { command, .. }: &&Request| {
            command.as_move().is_some() || matches!(command, Command::Restart(_) | Command::Chat(_))
        };
        SavedRequests(self.iter().filter(is_kept).cloned().collect())
    }
}

/// Requests are handled in order, so all up to this one were, whether or not their answers came.
fn last_handled(joined: &Joined) -> Option<RequestId> {
    joined.last_id.max(joined.last_chat_id)
}
