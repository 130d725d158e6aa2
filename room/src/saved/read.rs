//! From records to a room. A move goes through the same code as when it was made.

use std::time::Duration;

use cosweep_engine::{Board, Lives};
use cosweep_protocol::RequestId;
use cosweep_protocol::event::Chat;
use cosweep_protocol::game::{Hit, Share};
use rand::CryptoRng;

use super::format::{Door, Record, SavedRoom, SavedSeat, SavedTable};
use super::{Damaged, each};
use crate::Room;
use crate::credit::Credit;
use crate::output::Output;
use crate::roster::Seat;
use crate::table::Table;

impl Room {
    /// The room that `log` describes. Those who were connected have been away since `cut_off`.
    pub fn restore(
        log: &[u8],
        cut_off: Duration,
        rng: &mut impl CryptoRng,
    ) -> Result<Self, Damaged> {
        let mut records = each(log);
        let Some(Record::Room(saved)) = records.next().transpose()? else {
            return Err(Damaged::Inconsistent);
        };
        let mut room = Self::from_saved(*saved, rng).ok_or(Damaged::Inconsistent)?;
        for record in records {
            room.replay(record?).ok_or(Damaged::Inconsistent)?;
            room.output = Output::default();
        }
        for seat in &mut room.roster.seats {
            seat.away_since.get_or_insert(cut_off);
        }
        Ok(room)
    }

    fn from_saved(saved: SavedRoom, rng: &mut impl CryptoRng) -> Option<Self> {
        let mut room = Self::around(table(saved.table, rng)?, saved.mode);
        room.roster.arrivals = saved.arrivals;
        room.chat = saved
            .chat
            .into_iter()
            .map(|(by, name, text)| Chat { by, id: None, name, text })
            .collect();
        let mut records =
            saved.seats.into_iter().map(Record::Seat).chain([Record::Door(saved.door)]);
        records.try_for_each(|record| room.replay(record))?;
        Some(room)
    }

    fn replay(&mut self, record: Record) -> Option<()> {
        let roster = &mut self.roster;
        match record {
            Record::Room(_) => return None,
            Record::Seat(saved) => {
                roster.arrivals = roster.arrivals.max(saved.player.0);
                match roster.position(saved.player) {
                    Ok(index) => roster.seats[index] = seat(saved),
                    Err(index) => roster.seats.insert(index, seat(saved)),
                }
            }
            Record::Presence { player, away_since_ms } => {
                roster.get_mut(player)?.away_since = away_since_ms.map(Duration::from_millis);
            }
            Record::Left(player) => _ = roster.seats.remove(roster.position(player).ok()?),
            Record::Door(Door { host, is_locked }) => {
                (roster.host, roster.is_locked) = (host, is_locked);
            }
            Record::Chat { player, id, text } => {
                self.say(player, id.map(RequestId::from), text).ok()?;
            }
            Record::Laid(mines) => self.table.game.restore_mines(&mines).ok()?,
            Record::Move { played, id } => {
                let (id, now) = (id.map(RequestId::from), Duration::from_millis(played.time_ms));
                self.play(played.player, id, played.pos(), played.action(), now)
                    .ok()
                    .filter(|&changed| changed)?;
            }
        }
        Some(())
    }
}

fn seat(saved: SavedSeat) -> Seat {
    Seat {
        player: saved.player,
        name: saved.name,
        colour: saved.colour,
        watch: saved.watch,
        token_hash: saved.token_hash,
        last_id: saved.last_id.map(RequestId::from),
        last_chat_id: saved.last_chat_id.map(RequestId::from),
        away_since: saved.away_since_ms.map(Duration::from_millis),
    }
}

fn table(saved: SavedTable, rng: &mut impl CryptoRng) -> Option<Table> {
    let mut table =
        Table::new(Board::restore(&saved.board).ok()?, Lives::new(saved.lives).ok()?, rng);
    table.game = table.game.restore(&saved.game).ok()?;
    (table.number, table.seq, table.moves) = (saved.number, saved.seq, saved.moves);
    let share = |(player, name, cells)| (player, Share { player, name, cells });
    table.credit = Credit {
        flags: saved.flags.into_iter().map(|flag| (flag.pos(), flag.0)).collect(),
        shares: saved.shares.into_iter().map(share).collect(),
        hits: saved
            .hits
            .into_iter()
            .map(|(player, name, at, chord)| Hit { player, name, at, chord })
            .collect(),
    };
    table.conclude();
    Some(table)
}
