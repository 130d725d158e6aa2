//! Who did what in one game.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cosweep_engine::{Cell, Change, Game, Mark, Move, Pos};
use cosweep_protocol::PlayerId;
use cosweep_protocol::game::{Hit, PlayerAt, Share};

use crate::table::Author;

// With the limits on members and chat, these keep the largest `joined` within one message.
const MOST_OWNED_FLAGS: usize = 10_000;
const MOST_SHARES: usize = 100;

#[derive(Default)]
pub(crate) struct Credit {
    pub flags: BTreeMap<Pos, PlayerId>,
    /// Each player's latest name, and the safe cells that they opened.
    pub players: BTreeMap<PlayerId, (String, u32)>,
    pub hits: Vec<Hit>,
}

impl Credit {
    pub fn note(
        &mut self,
        Author { player, name, .. }: Author<'_>,
        pos: Pos,
        action: Move,
        change: &Change<'_>,
    ) {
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
        // Cells run out but marks don't, so this bounds the list however many come and go.
        if change.opened > 0 || self.players.len() < MOST_SHARES {
            let (known_as, cells) = self.players.entry(player).or_default();
            *cells += change.opened;
            name.clone_into(known_as);
        }
    }

    /// In a duel, a mine that is revealed is its finder's flag.
    pub fn turn_hits_into_flags(&mut self) {
        self.flags.extend(self.hits.drain(..).map(|hit| (Pos::from(hit.at), hit.player)));
    }

    pub fn flags(&self) -> impl Iterator<Item = PlayerAt> {
        self.flags.iter().map(|(&pos, &player)| PlayerAt::new(player, pos))
    }

    /// Flags are judged by what `game` shows, so these give away nothing that it keeps secret.
    pub fn shares(&self, game: &Game) -> Vec<Share> {
        let share = |(&player, (name, cells)): (_, &(String, u32))| {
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
