//! From a room to records.

use cosweep_engine::Status;
use cosweep_engine::saved::Bitmap;

use super::append;
use super::format::{Door, Record, SavedContest, SavedRoom, SavedSeat, SavedTable};
use crate::moves::PlayedMove;
use crate::output::Change;
use crate::roster::{Agent, Seat};
use crate::table::{Table, millis};
use crate::{Durability, Records, Room};

impl Room {
    /// The records of what the latest call changed, if anything.
    pub(crate) fn records(&self) -> Option<Records> {
        let changes = self.output.changes.iter().filter(|_| self.table.is_stored);
        if changes.clone().any(|change| matches!(change, Change::Everything)) {
            return Some(Records::Snapshot(self.save()));
        }
        let durability = changes.map(|change| match change {
            Change::Presence(_) => Durability::BestEffort,
            _ => Durability::Required,
        });
        let durability = durability.max()?;
        let mut log = Vec::new();
        for &change in &self.output.changes {
            let agent = if let Change::Seat(player) = change {
                self.roster.get(player).and_then(agent)
            } else {
                None
            };
            self.record(change)
                .into_iter()
                .chain(agent)
                .for_each(|record| append(&record, &mut log));
        }
        Some(Records::Append(log, durability))
    }

    fn record(&self, change: Change) -> Option<Record> {
        let seat = |player| self.roster.get(player);
        Some(match change {
            Change::Seat(player) => Record::Seat(saved_seat(seat(player)?)),
            Change::Presence(player) => {
                Record::Presence { player, away_since_ms: seat(player)?.away_since.map(millis) }
            }
            Change::Left(player) => Record::Left(player),
            Change::Door => Record::Door(self.door()),
            Change::Chat(player) => {
                let id = seat(player)?.last_chat_id.map(i128::from);
                Record::Chat { player, id, text: self.chat.back()?.text.clone() }
            }
            Change::Laid => Record::Laid(self.table.game.save_mines()?),
            Change::Move { player, id, pos, action, now } => Record::Move {
                played: PlayedMove::new(player, pos, action, now),
                id: id.map(i128::from),
            },
            Change::Settings => {
                Record::Settings { hints: self.settings.hints, public: self.settings.public }
            }
            Change::Assisted(player) => Record::Assisted(player),
            Change::Everything => return None,
        })
    }

    /// A short log that holds the whole room.
    pub fn save(&self) -> Vec<u8> {
        let room = SavedRoom {
            mode: self.table.mode,
            door: self.door(),
            arrivals: self.roster.arrivals,
            seats: self.roster.seats.iter().map(saved_seat).collect(),
            chat: self
                .chat
                .iter()
                .map(|line| (line.by, line.name.clone(), line.text.clone()))
                .collect(),
            table: saved_table(&self.table, self.seq),
        };
        let mut log = Vec::new();
        let mut add = |record| append(&record, &mut log);
        add(Record::Room(room.into()));
        add(Record::Notes(self.table.notes.clone()));
        self.record(Change::Settings)
            .into_iter()
            .chain(self.roster.seats.iter().filter_map(agent))
            .for_each(&mut add);
        if let Some(contest) = &self.contest {
            let board = |(&player, table): (_, &Table)| {
                (player, saved_table(table, 0), table.notes.clone(), unopened_mines(table))
            };
            let boards = contest.boards.iter().chain(&contest.dealt).map(board).collect();
            add(Record::Contest(SavedContest { state: contest.state.clone(), boards }.into()));
            unopened_mines(&self.table).map(Record::Laid).into_iter().for_each(add);
        }
        log
    }

    fn door(&self) -> Door {
        Door { host: self.roster.host, is_locked: self.roster.is_locked }
    }
}

fn agent(&Seat { player, identity, agent, .. }: &Seat) -> Option<Record> {
    (identity.is_some() || agent != Agent::Person).then_some(Record::Agent {
        player,
        identity,
        agent,
    })
}

/// A race is laid before its countdown.
fn unopened_mines(table: &Table) -> Option<Bitmap> {
    (table.game.status() == Status::Ready).then(|| table.game.save_mines())?
}

fn saved_seat(seat: &Seat) -> SavedSeat {
    SavedSeat {
        player: seat.player,
        name: seat.name.clone(),
        colour: seat.colour,
        watch: seat.watch,
        token_hash: seat.token_hash,
        last_id: seat.last_id.map(i128::from),
        last_chat_id: seat.last_chat_id.map(i128::from),
        away_since_ms: seat.away_since.map(millis),
    }
}

fn saved_table(table: &Table, seq: u64) -> SavedTable {
    let credit = &table.credit;
    SavedTable {
        board: table.board.save(),
        lives: table.lives.get(),
        number: table.number,
        seq,
        game: table.game.save(),
        moves: table.moves.clone(),
        flags: credit.flags().collect(),
        shares: credit
            .players
            .iter()
            .map(|(&player, (name, cells))| (player, name.clone(), *cells))
            .collect(),
        hits: credit.hits.iter().map(|it| (it.player, it.name.clone(), it.at, it.chord)).collect(),
    }
}
