//! From text to messages.
//!
//! A message's `type` is found first, and then it is read as that type's fields. That is faster than
//! the tree that serde builds for a tagged enum, and a malformed request still gives up its `id`.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::from_str;

use crate::envelope::Envelope;
use crate::event::Refused;
use crate::{Command, ErrorCode, Event, Refusal, Request, RequestId};

/// Errors quote the request, which may be long.
const LONGEST_MESSAGE: usize = 300;

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Head<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
}

/// Most messages start with their type, which saves a pass over them.
fn leading_type(text: &str) -> Option<Head<'_>> {
    let rest = text.strip_prefix(r#"{"type":""#)?;
    let (kind, rest) = rest.split_at(rest.bytes().position(|byte| !byte.is_ascii_lowercase())?);
    rest.starts_with('"').then_some(Head { kind: kind.into() })
}

#[derive(Deserialize)]
struct OnlyId {
    id: Option<RequestId>,
}

impl Request {
    /// Reads a request, or returns the answer that it deserves.
    pub fn decode(text: &str) -> Result<Self, Refused> {
        decode_request(text).map_err(|mut refusal| {
            refusal.message.truncate(refusal.message.floor_char_boundary(LONGEST_MESSAGE));
            Refused { id: from_str(text).ok().and_then(|OnlyId { id }| id), refusal }
        })
    }
}

fn decode_request(text: &str) -> Result<Request, Refusal> {
    // serde would fill a struct from an array, too.
    if !text.trim_start().starts_with('{') {
        return Err(Refusal::new(ErrorCode::BadRequest, "a request is one JSON object"));
    }
    let Head { kind } = leading_type(text).map_or_else(|| fields(text), Ok)?;
    match &*kind {
        "create" => request(text, Command::Create),
        "join" => request(text, Command::Join),
        "resume" => request(text, Command::Resume),
        "reveal" => request(text, Command::Reveal),
        "chord" => request(text, Command::Chord),
        "mark" => request(text, Command::Mark),
        "restart" => request(text, Command::Restart),
        "begin" => request(text, |IgnoredAny| Command::Begin),
        "pause" => request(text, Command::Pause),
        "leave" => request(text, |IgnoredAny| Command::Leave),
        "chat" => request(text, Command::Chat),
        "cursor" => request(text, Command::Cursor),
        "rename" => request(text, Command::Rename),
        "remove" => request(text, Command::Remove),
        "lock" => request(text, Command::Lock),
        "quick" => request(text, Command::Quick),
        "settings" => request(text, Command::Settings),
        "add_bot" => request(text, Command::AddBot),
        "hint" => request(text, Command::Hint),
        "review" => request(text, Command::Review),
        "rooms" => request(text, Command::Rooms),
        "top" => request(text, Command::Top),
        "history" => request(text, Command::History),
        "recording" => request(text, Command::Recording),
        "daily" => request(text, Command::Daily),
        "host" => request(text, Command::Host),
        "watch" => request(text, Command::Watch),
        "team" => request(text, Command::Team),
        "match" => request(text, Command::Match),
        "stats" => request(text, Command::Stats),
        "placing" => request(text, Command::Placing),
        "daily_top" => request(text, Command::DailyTop),
        "table" => request(text, Command::Table),
        "share_identity" => request(text, Command::ShareIdentity),
        "claim_identity" => request(text, Command::ClaimIdentity),
        "shuffle" => request(text, |IgnoredAny| Command::Shuffle),
        "ping" => request(text, |IgnoredAny| Command::Ping),
        _ => Err(Refusal::new(ErrorCode::BadRequest, format!("unknown type {kind:?}"))),
    }
}

fn request<T: DeserializeOwned>(
    text: &str,
    wrap: impl Fn(T) -> Command,
) -> Result<Request, Refusal> {
    fields(text).map(|Envelope { id, fields }| Request { command: wrap(fields), id })
}

fn fields<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Refusal> {
    from_str(text).map_err(|error| {
        // Tracking the path costs time, so only a request that has failed pays for it.
        let mut json = serde_json::Deserializer::from_str(text);
        let retry = serde_path_to_error::deserialize::<_, T>(&mut json);
        match retry.err().map(|error| error.path().to_string()) {
            Some(path) if error.is_data() && path != "." => {
                Refusal::new(code_for_field(&path), format!("{path}: {error}"))
            }
            _ => Refusal::new(ErrorCode::BadRequest, error.to_string()),
        }
    })
}

fn code_for_field(path: &str) -> ErrorCode {
    match path {
        "board.preset" | "board.start" => ErrorCode::BadBoard,
        "token" => ErrorCode::BadToken,
        _ => ErrorCode::BadRequest,
    }
}

/// A message from the server that isn't what its `type` promises.
#[derive(Debug, thiserror::Error)]
#[error("{}", crate::text::printable(&.0.to_string()))]
pub struct Undecodable(#[from] serde_json::Error);

impl Event {
    /// Reads an event. One of an unknown type, from a newer server, is `None`.
    pub fn decode(text: &str) -> Result<Option<Self>, Undecodable> {
        fn read<T: DeserializeOwned>(
            text: &str,
            wrap: fn(T) -> Event,
        ) -> serde_json::Result<Event> {
            from_str(text).map(wrap)
        }
        let event = match &*leading_type(text).map_or_else(|| from_str(text), Ok)?.kind {
            "joined" => read(text, Self::Joined),
            "diff" => read(text, Self::Diff),
            "game" => read(text, Self::Game),
            "member" => read(text, Self::Member),
            "left" => read(text, Self::Left),
            "host" => read(text, Self::Host),
            "chat" => read(text, Self::Chat),
            "cursors" => read(text, Self::Cursors),
            "lock" => read(text, Self::Lock),
            "settings" => read(text, Self::Settings),
            "standings" => read(text, Self::Standings),
            "assisted" => read(text, Self::Assisted),
            "pause" => read(text, Self::Pause),
            "hint" => read(text, Self::Hint),
            "review" => read(text, Self::Review),
            "rooms" => read(text, Self::Rooms),
            "results" => read(text, Self::Results),
            "recording" => read(text, Self::Recording),
            "rules" => read(text, Self::Rules),
            "table" => read(text, Self::Table),
            "wall" => read(text, Self::Wall),
            "match" => read(text, Self::Match),
            "stats" => read(text, Self::Stats),
            "placing" => read(text, Self::Placing),
            "daily_top" => read(text, Self::DailyTop),
            "identity_code" => read(text, Self::IdentityCode),
            "identity" => read(text, Self::Identity),
            "ok" => read(text, Self::Ok),
            "error" => read(text, Self::Error),
            _ => return Ok(None),
        };
        Ok(Some(event?))
    }
}
