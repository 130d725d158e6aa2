//! From records to a room. A move goes through the same code as when it was made.

use std::time::Duration;

use cosweep_engine::{Board, Lives};
use cosweep_protocol::event::{Chat, Settings};
use cosweep_protocol::game::Hit;
use cosweep_protocol::{Mode, RequestId, RoomCode};
use rand::CryptoRng;

use super::format::{Door, Record, SavedRoom, SavedSeat, SavedTable};
use super::{Damaged, each};
use crate::Room;
use crate::credit::Credit;
use crate::output::Output;
use crate::roster::{Agent, Seat};
use crate::table::Table;

impl Room {
    /// The room that `log` describes. Those who were connected have been away since `cut_off`.
    pub fn restore(
        code: RoomCode,
        log: &[u8],
        cut_off: Duration,
        rng: &mut impl CryptoRng,
    ) -> Result<Self, Damaged> {
        let mut records = each(log);
        let Some(Record::Room(saved)) = records.next().transpose()? else {
            return Err(Damaged::Inconsistent);
        };
        let mut room = Self::from_saved(code, *saved, rng).ok_or(Damaged::Inconsistent)?;
        for record in records {
            room.replay(record?, rng).ok_or(Damaged::Inconsistent)?;
            room.output = Output::default();
        }
        for seat in room.roster.seats.iter_mut().filter(|seat| !seat.is_house_bot()) {
            seat.away_since.get_or_insert(cut_off);
        }
        let players: Vec<_> = room.roster.seats.iter().map(|seat| seat.player).collect();
        players.into_iter().for_each(|player| room.wake_bot(player));
        Ok(room)
    }

    fn from_saved(code: RoomCode, saved: SavedRoom, rng: &mut impl CryptoRng) -> Option<Self> {
        let seq = saved.table.seq;
        let mut room = Self { seq, ..Self::around(code, table(saved.table, saved.mode, rng)?) };
        room.roster.arrivals = saved.arrivals;
        room.chat = saved
            .chat
            .into_iter()
            .map(|(by, name, text)| Chat { by, id: None, name, text })
            .collect();
        let mut records =
            saved.seats.into_iter().map(Record::Seat).chain([Record::Door(saved.door)]);
        records.try_for_each(|record| room.replay(record, rng))?;
        Some(room)
    }

    fn replay(&mut self, record: Record, rng: &mut impl CryptoRng) -> Option<()> {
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
            Record::Left(player) => {
                roster.seats.remove(roster.position(player).ok()?);
                if let Some(contest) = &mut self.contest {
                    contest.state.seq_leads.remove(&player);
                }
            }
            Record::Agent { player, identity, agent } => {
                let seat = roster.get_mut(player)?;
                (seat.identity, seat.agent) = (identity, agent);
            }
            Record::Settings { hints, public } => self.settings = Settings { hints, public },
            Record::Notes(notes) => {
                self.table.notes = notes;
                self.table.conclude();
            }
            Record::Assisted(player) => _ = self.assist(player),
            Record::Contest(saved) => {
                let contest = self.contest.as_mut()?;
                contest.state = saved.state;
                for (player, saved, notes, mines) in saved.boards {
                    let mut table = Table { notes, ..table(saved, self.table.mode, rng)? };
                    table.conclude();
                    mines.as_ref().map(|mines| table.game.restore_mines(mines)).transpose().ok()?;
                    if mines.is_some() { &mut contest.dealt } else { &mut contest.boards }
                        .insert(player, table);
                }
            }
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
        identity: None,
        agent: Agent::Person,
    }
}

fn table(saved: SavedTable, mode: Mode, rng: &mut impl CryptoRng) -> Option<Table> {
    let (board, lives) = (Board::restore(&saved.board).ok()?, Lives::new(saved.lives).ok()?);
    // Only its notes say what it is recorded as.
    let mut table = Table { is_stored: true, ..Table::new(board, lives, mode, false, rng) };
    table.game = table.game.restore(&saved.game).ok()?;
    (table.number, table.moves) = (saved.number, saved.moves);
    table.credit = Credit {
        flags: saved.flags.into_iter().map(|flag| (flag.pos(), flag.0)).collect(),
        players: saved
            .shares
            .into_iter()
            .map(|(player, name, cells)| (player, (name, cells)))
            .collect(),
        hits: saved
            .hits
            .into_iter()
            .map(|(player, name, at, chord)| Hit { player, name, at, chord })
            .collect(),
    };
    table.conclude();
    Some(table)
}
