//! Encodes `joined` messages so that those of a crowd share their memory.
//!
//! A `joined` can have megabytes of cells and members, and after a restart two thousand people ask
//! for nearly the same one. Both lists are cut into pieces, and a piece is encoded again only if it
//! has changed since the last message.

use bytes::Bytes;
use cosweep_protocol::Event;
use cosweep_protocol::event::{Joined, Member};
use cosweep_protocol::game::Run;
use serde::Serialize;

use super::feed::Text;

/// A list has at most this many pieces, of at least this many items.
const MOST_PIECES: usize = 32;
const FEWEST_ITEMS: usize = 32;

#[derive(Default)]
pub(super) struct JoinedEncoder {
    players: ListEncoder<Member>,
    cells: ListEncoder<Run>,
}

/// The pieces of the latest list, each with its JSON.
struct ListEncoder<T>(Vec<(Vec<T>, Bytes)>);

impl JoinedEncoder {
    pub fn encode(&mut self, mut joined: Joined) -> Text {
        let players = std::mem::take(&mut joined.players);
        let cells = std::mem::take(&mut joined.game.cells);
        let rest = Event::Joined(joined.into()).encode();
        // A quote in a name is escaped, so nothing but the two empty lists can match.
        let find = |start: &str, end: &str| {
            rest.find(&[start, end].concat()).expect("a joined has both lists") + start.len()
        };
        let players_at = find(r#""players":["#, r#"],"game":{"#);
        let cells_at = find(r#""cells":["#, "]");
        let rest = Bytes::from(rest);
        let mut pieces = vec![rest.slice(..players_at)];
        self.players.encode(&players, &mut pieces);
        pieces.push(rest.slice(players_at..cells_at));
        self.cells.encode(&cells, &mut pieces);
        pieces.push(rest.slice(cells_at..));
        Text::Pieces(pieces)
    }
}

impl<T> Default for ListEncoder<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone + PartialEq + Serialize> ListEncoder<T> {
    /// Adds what goes between the list's brackets to `out`.
    fn encode(&mut self, items: &[T], out: &mut Vec<Bytes>) {
        // A power of two keeps the cuts in place while the list grows a little.
        let pieces =
            items.chunks(items.len().div_ceil(MOST_PIECES).next_power_of_two().max(FEWEST_ITEMS));
        self.0.resize_with(pieces.len(), Default::default);
        for (index, (piece, (known, json))) in pieces.zip(&mut self.0).enumerate() {
            if piece != known {
                let mut list = serde_json::to_vec(piece).expect("it has only string keys");
                // The opening bracket becomes the comma that a later piece needs.
                list[0] = b',';
                *json = Bytes::copy_from_slice(&list[usize::from(index == 0)..list.len() - 1]);
                *known = piece.to_vec();
            }
            out.push(json.clone());
        }
    }
}
