//! Who plays next where there are more players than places: the winner stays, and the others take turns.

use std::collections::BTreeMap;

use cosweep_protocol::PlayerId;

use crate::roster::Roster;
use crate::seat::Seat;

#[derive(Default)]
pub(crate) struct Rotation {
    /// The winner of the latest match, if it had one.
    pub champion: Option<PlayerId>,
    /// The number of the match in which each player last had their turn.
    pub last_turns: BTreeMap<PlayerId, u32>,
}

impl Rotation {
    /// The connected players in the order in which they get a place: the champion, those who
    /// haven't played in the order of their arrival, and then those who have waited longest.
    pub fn queue<'a>(&self, roster: &'a Roster) -> Vec<&'a Seat> {
        let mut seats: Vec<&Seat> = roster.connected_players().collect();
        seats.sort_by_key(|seat| {
            (Some(seat.player) != self.champion, self.last_turns.get(&seat.player))
        });
        seats
    }

    /// Sends `player` to the back of the queue, as of match number `number`.
    pub fn send_to_back(&mut self, player: PlayerId, number: u32) {
        self.champion.take_if(|champion| *champion == player);
        self.last_turns.insert(player, number);
    }

    /// The rotation for the next match, without the players who have left.
    pub fn carry_over(&mut self, roster: &Roster) -> Self {
        self.last_turns.retain(|&player, _| roster.get(player).is_some());
        std::mem::take(self)
    }
}
