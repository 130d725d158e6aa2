//! One member of a room: the guest who asks for a seat, their identity, and the seat that they get.

use std::time::Duration;

use cosweep_protocol::event::Member;
use cosweep_protocol::request::{Create, Join};
use cosweep_protocol::{Event, PlayerId, Refusal, RequestId, Strength, text};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::millis;
use crate::outbox::Outbox;
use crate::stored::format::Record;

/// Someone who asks for a new seat.
#[derive(Clone)]
pub struct Guest {
    pub(crate) name: String,
    pub(crate) watch: bool,
    pub(crate) token: Uuid,
    pub(crate) identity: Option<Identity>,
    pub(crate) kind: PlayerKind,
}

impl Guest {
    /// A person who wants to play. `secret` is what their results belong to.
    pub fn player(name: &str, secret: Option<Uuid>) -> Result<Self, Refusal> {
        Ok(Self {
            name: text::name(name)?.to_owned(),
            watch: false,
            token: Uuid::new_v4(),
            identity: secret.map(Identity::of),
            kind: PlayerKind::Person,
        })
    }

    pub(crate) fn server_bot(name: &str, strength: Strength) -> Result<Self, Refusal> {
        Ok(Self { kind: PlayerKind::ServerBot(strength), ..Self::player(name, None)? })
    }
}

impl TryFrom<&Join> for Guest {
    type Error = Refusal;

    fn try_from(join: &Join) -> Result<Self, Refusal> {
        let kind = if join.bot { PlayerKind::Program } else { PlayerKind::Person };
        Ok(Self { watch: join.watch, kind, ..Self::player(&join.name, join.identity)? })
    }
}

impl TryFrom<&Create> for Guest {
    type Error = Refusal;

    fn try_from(&Create { ref name, watch, identity, bot, .. }: &Create) -> Result<Self, Refusal> {
        Self::try_from(&Join { name: name.clone(), watch, identity, bot, ..Join::default() })
    }
}

/// The hash of the secret that a player's results belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity(pub [u8; 32]);

impl Identity {
    /// The identity that `secret` proves.
    pub fn of(secret: Uuid) -> Self {
        Self(hash(secret))
    }

    /// Eight public characters that tell players with the same name apart.
    pub fn tag(self) -> String {
        self.0[..4].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

pub(crate) fn hash(secret: Uuid) -> [u8; 32] {
    Sha256::digest(secret.as_bytes()).into()
}

/// Who makes a seat's moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlayerKind {
    Person,
    /// A client that has said that it is a bot.
    Program,
    /// A bot that the server plays. It is never away, and never the host.
    ServerBot(Strength),
}

pub(crate) struct Seat {
    pub player: PlayerId,
    pub name: String,
    pub colour: Option<u8>,
    /// Present if the room has teams and the member plays.
    pub team: Option<u8>,
    pub watch: bool,
    /// The token itself is known only to the member.
    pub token_hash: [u8; 32],
    /// The ids of the member's last change and last chat, so that they repeat neither after a resume.
    pub last_id: Option<RequestId>,
    pub last_chat_id: Option<RequestId>,
    pub away_since: Option<Duration>,
    pub identity: Option<Identity>,
    pub kind: PlayerKind,
}

impl Seat {
    /// How the other members see this one.
    pub fn member(&self) -> Member {
        Member {
            player: self.player,
            name: self.name.clone(),
            colour: self.colour,
            team: self.team,
            watch: self.watch,
            away: !self.is_connected(),
            bot: self.kind != PlayerKind::Person,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.away_since.is_none()
    }

    pub fn is_server_bot(&self) -> bool {
        matches!(self.kind, PlayerKind::ServerBot(_))
    }

    pub fn has_been_away(&self, for_at_least: Duration, now: Duration) -> bool {
        self.away_since.is_some_and(|since| since + for_at_least <= now)
    }

    pub fn announce(&self, out: &mut Outbox) {
        out.broadcast(Event::Member(self.member()));
        out.affects_lobby = true;
    }

    pub fn announce_and_record(&self, out: &mut Outbox) {
        self.announce(out);
        out.record(|| Record::Seat(self.into()));
    }

    pub fn record_presence(&self, out: &mut Outbox) {
        let away_since_ms = self.away_since.map(millis);
        out.record(|| Record::Presence { player: self.player.0, away_since_ms });
    }
}
