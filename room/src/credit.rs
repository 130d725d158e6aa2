//! Who did what on one board.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cosweep_engine::{Cell, Change, Game, Mark, Move, Pos};
use cosweep_protocol::PlayerId;
use cosweep_protocol::game::{Hit, PlayerAt, Share};

use crate::Identity;
use crate::seat::{PlayerKind, Seat};
use crate::side::Entrant;

// With the limits on members and chat, these keep the largest `joined` within one message.
const MOST_OWNED_FLAGS: usize = 10_000;
const MOST_SHARES: usize = 100;

/// The player who makes a move.
#[derive(Clone, Copy)]
pub(crate) struct Author<'a> {
    pub player: PlayerId,
    pub name: &'a str,
    pub identity: Option<Identity>,
    pub is_bot: bool,
}

impl<'a> From<&'a Seat> for Author<'a> {
    fn from(seat: &'a Seat) -> Self {
        let is_bot = seat.kind != PlayerKind::Person;
        Self { player: seat.player, name: &seat.name, identity: seat.identity, is_bot }
    }
}

impl<'a> From<&'a Entrant> for Author<'a> {
    fn from(entrant: &'a Entrant) -> Self {
        Self {
            player: entrant.player,
            name: &entrant.name,
            identity: entrant.identity,
            is_bot: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Credit {
    /// Who planted each flag.
    pub flags: BTreeMap<Pos, PlayerId>,
    /// Everyone who has played, including those who have left since.
    pub players: BTreeMap<PlayerId, Contribution>,
    pub hits: Vec<Hit>,
}

#[derive(Default)]
pub(crate) struct Contribution {
    /// The player's name when they last moved.
    pub name: String,
    pub identity: Option<Identity>,
    /// The safe cells that they opened.
    pub cells: u32,
}

impl Credit {
    /// Counts `author` among the game's players.
    pub fn enter(&mut self, author: Author<'_>) -> &mut Contribution {
        let contribution = self.players.entry(author.player).or_default();
        author.name.clone_into(&mut contribution.name);
        contribution.identity = author.identity;
        contribution
    }

    /// Credits `author` with a move that changed the board.
    pub fn note(&mut self, author: Author<'_>, pos: Pos, action: Move, change: &Change<'_>) {
        let Author { player, name, .. } = author;
        match action {
            Move::Mark(Mark::Flag) if self.flags.len() < MOST_OWNED_FLAGS => {
                _ = self.flags.insert(pos, player);
            }
            Move::Mark(_) => _ = self.flags.remove(&pos),
            Move::Reveal | Move::Chord => {
                let chord = (action == Move::Chord).then_some(pos.into());
                let hit =
                    |&mine: &Pos| Hit { player, name: name.to_owned(), at: mine.into(), chord };
                self.hits.extend(change.hits.iter().map(hit));
            }
        }
        // The board limits how many players can open a cell, but any number can place marks.
        if change.opened > 0 || self.players.len() < MOST_SHARES {
            self.enter(author).cells += change.opened;
        }
    }

    /// Where mines are prizes, a revealed mine is its finder's flag rather than a mistake.
    pub fn turn_hits_into_flags(&mut self) {
        self.flags.extend(self.hits.drain(..).map(|hit| (Pos::from(hit.at), hit.player)));
    }

    /// How many flags `player` has planted. In a duel, these are the mines that they have found.
    pub fn flags_of(&self, player: PlayerId) -> u32 {
        self.flags.values().filter(|&&planter| planter == player).count() as u32
    }

    pub fn flags(&self) -> impl Iterator<Item = PlayerAt> {
        self.flags.iter().map(|(&pos, &player)| PlayerAt::new(player, pos))
    }

    /// Each player who has an identity, with that identity.
    pub fn identities(&self) -> impl Iterator<Item = (Identity, PlayerId)> {
        self.players.iter().filter_map(|(&player, it)| Some((it.identity?, player)))
    }

    /// Flags are judged by what `game` shows, so the shares give away none of its hidden mines.
    pub fn shares(&self, game: &Game) -> Vec<Share> {
        let share = |(&player, Contribution { name, cells, .. }): (_, &Contribution)| {
            (player, Share { player, name: name.clone(), cells: *cells, flags: 0, mistakes: 0 })
        };
        let mut shares: BTreeMap<_, _> = self.players.iter().map(share).collect();
        let flags = self
            .flags
            .iter()
            .map(|(&pos, &player)| (player, game.cell(pos) == Some(Cell::WrongFlag)));
        for (player, is_mistake) in flags.chain(self.hits.iter().map(|hit| (hit.player, true))) {
            if let Some(share) = shares.get_mut(&player) {
                *(if is_mistake { &mut share.mistakes } else { &mut share.flags }) += 1;
            }
        }
        let mut shares: Vec<Share> = shares.into_values().collect();
        shares.sort_by_key(|share| Reverse(share.cells));
        shares.truncate(MOST_SHARES);
        shares
    }
}
