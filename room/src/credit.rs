//! Who did what in one game.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cosweep_engine::{Change, Mark, Move, Pos};
use cosweep_protocol::PlayerId;
use cosweep_protocol::game::{Hit, Outcome, PlayerAt, Share};

use crate::table::Author;

// With the limits on members and chat, these keep the largest `joined` within one message.
const MOST_OWNED_FLAGS: usize = 10_000;
const MOST_SHARES: usize = 100;

#[derive(Default)]
pub(crate) struct Credit {
    pub flags: BTreeMap<Pos, PlayerId>,
    pub shares: BTreeMap<PlayerId, Share>,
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
        // Only those who open cells are listed, which bounds the list however many come and go.
        if change.opened > 0 {
            let share = self.shares.entry(player).or_insert(Share {
                player,
                name: String::new(),
                cells: 0,
            });
            share.cells += change.opened;
            name.clone_into(&mut share.name);
        }
    }

    pub fn flags(&self) -> impl Iterator<Item = PlayerAt> {
        self.flags.iter().map(|(&pos, &player)| PlayerAt::new(player, pos))
    }

    pub fn outcome(&self, time_ms: u64, bbbv: u32) -> Outcome {
        let mut shares: Vec<Share> = self.shares.values().cloned().collect();
        shares.sort_by_key(|share| Reverse(share.cells));
        shares.truncate(MOST_SHARES);
        Outcome { time_ms, bbbv, shares, hits: self.hits.clone() }
    }
}
