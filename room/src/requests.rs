//! Who may do what.

use std::time::Duration;

use cosweep_engine::{Move, Pos, Status};
use cosweep_protocol::event::{Accepted, Chat, NewGame, Refused, Settings};
use cosweep_protocol::request::{ChangeSettings, Remove, Restart};
use cosweep_protocol::{
    Command, ErrorCode, Event, Mode, PlayerId, Refusal, Request, RequestId, Whole, text,
};
use rand::CryptoRng;

use crate::Message;
use crate::output::{Change, audience};
use crate::room::board_for;
use crate::roster::{Agent, Roster, Seat};
use crate::table::Author;
use crate::{Room, SolverJob, SolverResult};

/// How many lines of chat a newcomer is shown.
const CHAT_HISTORY: usize = 50;

/// What becomes of a request.
pub(crate) enum Reply {
    /// It is answered among the room's events, or needs no answer.
    Sent,
    /// This is for the sender alone.
    Answer(Event),
    /// Nothing has happened yet. Run this, and hand in the request again with what it finds.
    NeedsSolver(Box<SolverJob>),
}

impl Room {
    /// Carries out a member's request. It never does the solver's work itself.
    pub(crate) fn handle(
        &mut self,
        player: PlayerId,
        request: &Request,
        found: Option<SolverResult>,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Reply {
        let outcome = self.carry_out(player, request, found, now, rng);
        self.schedule_bots(now);
        outcome.unwrap_or_else(|refusal| {
            Reply::Answer(Event::Error(Refused { id: request.id, refusal }))
        })
    }

    fn carry_out(
        &mut self,
        player: PlayerId,
        &Request { ref command, id }: &Request,
        found: Option<SolverResult>,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Result<Reply, Refusal> {
        let (is_host, is_watcher) =
            (self.roster.host == Some(player), seat(&mut self.roster, player)?.watch);
        // What was found for an earlier game is of no use.
        let found = found.filter(|found| found.game == self.table.number);
        let ok = || Ok(Reply::Answer(Event::Ok(Accepted { id })));
        if let Some((pos, action, game)) = command.as_move() {
            allow(!is_watcher, "a watcher makes no moves")?;
            self.check_current(game)?;
            self.check_entrant(player, action)?;
            if self.table.game.awaits_layout(pos, action) {
                let Some(found) = found else { return Ok(self.job_to_lay(Some(pos), rng)) };
                self.lay(found)?;
            }
            return if self.play(player, id, pos, action, now)? { Ok(Reply::Sent) } else { ok() };
        }
        match command {
            Command::Restart(restart) => {
                self.check_current(restart.game)?;
                allow(is_host || !is_watcher, "a watcher can't start a new game")?;
                allow(is_host || restart.board.is_none(), "only the host changes the board")?;
                allow(
                    is_host || self.contest.is_none(),
                    "only the host starts a new race or duel",
                )?;
                allow(
                    is_host || self.table.status().is_over(),
                    "only the host starts a new game before this one is over",
                )?;
                return self.restart(player, id, restart, now, rng).map(|()| Reply::Sent);
            }
            Command::Begin => {
                allow(is_host, "only the host begins a game")?;
                if let Some(job) = self.begin(found, now, rng)? {
                    return Ok(job);
                }
            }
            Command::Hint(ask) => {
                allow(!is_watcher, "a watcher takes no hints")?;
                allow(
                    self.table.mode != Mode::Duel,
                    "a hint finds safe cells, which a duel has no use for",
                )?;
                self.check_current(ask.game)?;
                return self.hint(player, id, ask, found);
            }
            Command::Review(ask) => {
                self.check_current(ask.game)?;
                return self.review(player, id, found);
            }
            Command::Chat(say) => {
                self.say(player, id, text::chat(&say.text)?.to_owned())?;
                return Ok(Reply::Sent);
            }
            Command::Cursor(point) => {
                allow(!is_watcher, "a watcher has no cursor")?;
                let pos = Pos::new(point.row.0, point.col.0);
                self.table.game.size().check(pos)?;
                // Where a racer points says something of their board.
                if self.table.mode != Mode::Race {
                    self.cursors.point(player, pos);
                    self.release_cursors(now);
                }
                // Cursors are many, and nobody waits for their answers.
                if id.is_none() {
                    return Ok(Reply::Sent);
                }
            }
            Command::Rename(new) => {
                self.roster.rename(player, text::name(&new.name)?, &mut self.output);
            }
            &Command::Remove(Remove { player: unwanted }) => {
                allow(is_host, "only the host removes a member")?;
                allow(unwanted != player, "the host leaves, rather than removing themselves")?;
                allow(self.roster.get(unwanted).is_some(), "the room has no such member")?;
                self.remove(unwanted, now);
            }
            Command::Lock(lock) => {
                allow(is_host, "only the host locks or unlocks the room")?;
                self.roster.lock(lock.locked, &mut self.output);
            }
            &Command::Settings(ChangeSettings { hints, public }) => {
                allow(is_host, "only the host changes the settings")?;
                let old = self.settings;
                self.settings = Settings {
                    hints: hints.unwrap_or(old.hints),
                    public: public.unwrap_or(old.public),
                };
                if self.settings != old {
                    self.output.push(Event::Settings(self.settings), Change::Settings);
                }
            }
            Command::AddBot(bot) => {
                allow(is_host, "only the host adds a bot")?;
                self.add_bot(bot.strength, now)?;
                let seat = seat(&mut self.roster, player)?;
                // So that a client who resumes doesn't add a second one.
                seat.last_id = id.or(seat.last_id);
                self.output.changes.push(Change::Seat(player));
            }
            Command::Leave => self.remove(player, now),
            Command::Ping => {}
            _ => allow(false, "that is asked outside a room; leave this one first")?,
        }
        ok()
    }

    /// Refuses a request that was meant for another game.
    fn check_current(&self, number: Option<Whole>) -> Result<(), Refusal> {
        if number.is_some_and(|number| number.0 != self.table.number) {
            let message = format!("the room is on game {} now", self.table.number);
            return Err(Refusal::new(ErrorCode::StaleGame, message));
        }
        Ok(())
    }

    fn remove(&mut self, player: PlayerId, now: Duration) {
        self.roster.remove(player, now, &mut self.output);
        self.note_arrival_or_departure(now);
    }

    /// Returns whether the move changed the board.
    pub(crate) fn play(
        &mut self,
        player: PlayerId,
        id: Option<RequestId>,
        pos: Pos,
        action: Move,
        now: Duration,
    ) -> Result<bool, Refusal> {
        let seat = seat(&mut self.roster, player)?;
        let own = self.contest.as_mut().and_then(|contest| contest.boards.get_mut(&player));
        let (to, table) = (own.is_some().then_some(player), own.unwrap_or(&mut self.table));
        let was_ready = table.game.status() == Status::Ready;
        let Some(mut diff) = table.play(
            Author { player, name: &seat.name, identity: seat.identity, id },
            pos,
            action,
            now,
        )?
        else {
            return Ok(false);
        };
        seat.last_id = id.or(seat.last_id);
        table.notes.has_bot |= seat.agent != Agent::Person;
        if was_ready && table.game.status() != Status::Ready {
            self.output.changes.push(Change::Laid);
        }
        self.score(player, &mut diff, now);
        if diff.status.is_some() {
            diff.result = self.table_of_mut(player).conclude().cloned().map(Box::new);
        }
        let has_ended = diff.result.is_some();
        self.seq += u64::from(to.is_none());
        diff.seq = self.seq_of(player);
        self.output.answer(Event::Diff(diff), to, Change::Move { player, id, pos, action, now });
        match self.contest {
            Some(_) => self.follow_move(has_ended, now),
            None if has_ended => self.record_games(),
            None => {}
        }
        Ok(true)
    }

    fn restart(
        &mut self,
        player: PlayerId,
        id: Option<RequestId>,
        restart: &Restart,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Result<(), Refusal> {
        let board =
            restart.board.as_ref().map(|spec| board_for(spec, self.table.mode)).transpose()?;
        let seat = seat(&mut self.roster, player)?;
        seat.last_id = id.or(seat.last_id);
        self.abandon_contest();
        self.call_off_laying();
        self.table = self.table.deal(board.unwrap_or_else(|| self.table.board.clone()), rng);
        self.table.number = self.table.number.wrapping_add(1);
        self.cursors.forget();
        self.show_games(Some((player, id)), |_| true, now);
        self.tell_standings(now);
        Ok(())
    }

    /// Sends a `game` to the members that `has_changed` picks, which are all who share the table.
    /// It answers the request of `asker`, if there is one.
    pub(crate) fn show_games(
        &mut self,
        asker: Option<(PlayerId, Option<RequestId>)>,
        has_changed: impl Fn(PlayerId) -> bool,
        now: Duration,
    ) {
        self.seq += 1;
        self.output.changes.push(Change::Everything);
        // In a race, members' counts of changes differ.
        let members = self.roster.seats.iter().map(|seat| Some(seat.player));
        let audiences: Vec<_> =
            if self.table.mode == Mode::Race { members.collect() } else { vec![None] };
        for to in audiences {
            match (to.filter(|&member| !has_changed(member)), &mut self.contest) {
                (Some(member), Some(contest)) => {
                    *contest.state.seq_leads.entry(member).or_default() -= 1;
                }
                _ => self.tell_game(to, asker, now),
            }
        }
    }

    pub(crate) fn tell_game(
        &mut self,
        to: Option<PlayerId>,
        asker: Option<(PlayerId, Option<RequestId>)>,
        now: Duration,
    ) {
        let (by, id) = asker.unwrap_or((self.roster.host.unwrap_or(PlayerId(0)), None));
        let viewer = to.unwrap_or(by);
        let game =
            NewGame { seq: self.seq_of(viewer), by, id, game: self.table_of(viewer).snapshot(now) };
        let is_answer = asker.is_some() && viewer == by;
        self.output.events.push(Message {
            event: Event::Game(game.into()),
            audience: audience(to),
            is_answer,
        });
    }

    pub(crate) fn say(
        &mut self,
        player: PlayerId,
        id: Option<RequestId>,
        text: String,
    ) -> Result<(), Refusal> {
        let seat = seat(&mut self.roster, player)?;
        seat.last_chat_id = id.or(seat.last_chat_id);
        let line = Chat { by: player, id: None, name: seat.name.clone(), text };
        if self.chat.len() >= CHAT_HISTORY {
            self.chat.pop_front();
        }
        self.chat.push_back(line.clone());
        self.output.answer(Event::Chat(Chat { id, ..line }), None, Change::Chat(player));
        Ok(())
    }
}

fn seat(roster: &mut Roster, player: PlayerId) -> Result<&mut Seat, Refusal> {
    roster.get_mut(player).ok_or_else(|| Refusal::new(ErrorCode::NotInRoom, "the seat is gone"))
}

pub(crate) fn allow(is_allowed: bool, rule: &str) -> Result<(), Refusal> {
    if is_allowed { Ok(()) } else { Err(Refusal::new(ErrorCode::NotAllowed, rule)) }
}
