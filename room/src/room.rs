//! The room: it takes each input, passes it to the part that it concerns, and returns the effects.

use std::time::Duration;

use cosweep_protocol::event::{Accepted, Joined, Member, Refused, Settings};
use cosweep_protocol::request::{Create, Restart, Resume};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{Command, ErrorCode, Event, PlayerId, Refusal, Request, RoomCode, text};
use rand::CryptoRng;
use uuid::Uuid;

use crate::background::{FollowUp, Work};
use crate::bots::Bots;
use crate::chat::ChatHistory;
use crate::cursors::CursorRelay;
use crate::deal::Origin;
use crate::matches::{Call, Handled, Match, Sender};
use crate::modes::Departure;
use crate::outbox::Outbox;
use crate::permissions::{self};
use crate::quick_play::AutoStart;
use crate::roster::Roster;
use crate::seat::Seat;
use crate::setup::Setup;
use crate::stored::format::Record;
use crate::wall::WallRelay;
use crate::{
    BackgroundJob, DailySetup, Damaged, Deal, Effects, Guest, JobResult, LobbyUpdate, Records,
    SolverResult, Storage, advice, listing, pause, publish, quick_play, report, restart, settings,
    stored, teams, tournament,
};

/// One game session: its members, their chat, its settings and its current match.
///
/// Times are on any clock of whole milliseconds that doesn't run backwards.
pub struct Room {
    pub(crate) code: RoomCode,
    pub(crate) roster: Roster,
    pub(crate) chat: ChatHistory,
    pub(crate) settings: Settings,
    pub(crate) current: Match,
    /// The log is in an older format, or lacks a change that has no record, so the next write must be a snapshot.
    pub(crate) needs_snapshot: bool,
    bots: Bots,
    pub(crate) cursors: CursorRelay,
    wall: WallRelay,
}

impl Room {
    /// A room with the settings in `create`, and nobody in it yet.
    pub fn new(
        code: RoomCode,
        create: &Create,
        storage: Storage,
        rng: &mut impl CryptoRng,
    ) -> Result<Self, Refusal> {
        let board = create.board.to_board(create.mode.unwrap_or_default())?;
        Self::with_deal(code, create, Deal { board, origin: Origin::Room }, storage, rng)
    }

    /// [`Room::new`], with `deal` in place of the board in `create`.
    pub fn with_deal(
        code: RoomCode,
        create: &Create,
        deal: Deal,
        storage: Storage,
        rng: &mut impl CryptoRng,
    ) -> Result<Self, Refusal> {
        let setup = Setup::first(create, deal, storage, rng)?;
        let settings = settings::first(create, &setup);
        Ok(Self::with_match(code, Match::new(setup, rng), settings))
    }

    pub(crate) fn with_match(code: RoomCode, current: Match, settings: Settings) -> Self {
        Self {
            code,
            roster: Roster::default(),
            chat: ChatHistory::default(),
            settings,
            current,
            needs_snapshot: true,
            bots: Bots::default(),
            cursors: CursorRelay::default(),
            wall: WallRelay::default(),
        }
    }

    /// The room that `log` describes. Members who were connected have been away since `cut_off`.
    pub fn restore(
        code: RoomCode,
        log: &[u8],
        cut_off: Duration,
        rng: &mut impl CryptoRng,
    ) -> Result<Self, Damaged> {
        let mut room = stored::load(code, log, rng)?;
        for seat in room.roster.seats.iter_mut().filter(|seat| !seat.is_server_bot()) {
            seat.away_since.get_or_insert(cut_off);
        }
        room.bots.sync_with(&room.roster);
        Ok(room)
    }

    /// A short log that holds the whole room.
    pub fn save(&self) -> Vec<u8> {
        stored::snapshot(self)
    }

    /// Gives `guest` one of `capacity` seats, and returns the room as they first see it.
    pub fn join(
        &mut self,
        guest: Guest,
        capacity: usize,
        now: Duration,
    ) -> Result<(Joined, Effects), Refusal> {
        let mut out = self.outbox();
        let token = guest.token;
        let player = if let Some(attempt) = self.current.setup.daily() {
            let is_own = guest.identity == Some(attempt.identity) && !guest.watch;
            permissions::allow(is_own, "this is someone's daily board, which nobody else may see")?;
            self.seat_once(guest, capacity, now, &mut out)?
        } else {
            self.make_space(capacity, now, &mut out)?;
            self.roster.add(guest, self.current.setup.teams, now, &mut out)
        };
        Ok(self.welcome(player, token, now, out))
    }

    /// Marks a new room as opened by quick play, so that its races or duels begin by themselves.
    pub fn open_for_quick_play(&mut self) {
        self.current.auto_start = self.current.profile().is_competitive.then(AutoStart::default);
    }

    /// [`Room::join`], but only if `guest` will get to play here. An identity never gets a second
    /// seat: a guest who is away gets their old seat back, and a connected guest is turned away.
    pub fn quick_join(
        &mut self,
        guest: Guest,
        capacity: usize,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Option<(Joined, Effects)> {
        let is_here = self.roster.seats_of(&guest).any(|seat| seat.watch || seat.is_connected());
        if is_here || !quick_play::has_free_seat(self) {
            return None;
        }
        let mut out = self.outbox();
        let needs_new_match = quick_play::lacks_opponent(self);
        let token = guest.token;
        let player = self.seat_once(guest, capacity, now, &mut out).ok()?;
        if needs_new_match {
            restart::carry_out(self, player, None, &Restart::default(), now, rng, &mut out).ok()?;
        }
        let call = &mut Call { roster: &self.roster, now, out: &mut out };
        // Players who are away queue behind the newcomer, who must get to play even if they return.
        let away = self.roster.seats.iter().filter(|seat| !seat.watch && !seat.is_connected());
        self.current
            .update(call, |rules, cx| away.for_each(|seat| rules.give_way(seat.player, cx)));
        Some(self.welcome(player, token, now, out))
    }

    /// Returns the holder of a token to their seat.
    pub fn resume(&mut self, resume: &Resume, now: Duration) -> Result<(Joined, Effects), Refusal> {
        let mut out = self.outbox();
        let player = self.roster.resume(resume, now, &mut out)?;
        Ok(self.welcome(player, resume.token, now, out))
    }

    /// Marks `player` as away.
    pub fn disconnect(&mut self, player: PlayerId, now: Duration) -> Effects {
        let mut out = self.outbox();
        self.roster.disconnect(player, now, &mut out);
        self.finish_change_of_presence(now, out)
    }

    /// Marks `player` as present in a restored room. Nobody is told, since nobody saw them go.
    pub fn reconnect(&mut self, player: PlayerId) {
        if let Some(seat) = self.roster.get_mut(player) {
            seat.away_since = None;
        }
    }

    /// Tells a daily board's room when its day ends. The room's clock stands still while its server
    /// is down, and the day's doesn't.
    pub fn correct_daily_deadline(&mut self, closes_at: impl FnOnce(&DailySetup) -> Duration) {
        if self.current.phase() != Phase::Over
            && let Origin::Daily(attempt) = &mut self.current.setup.origin
        {
            attempt.closes_at = closes_at(attempt);
            self.needs_snapshot = true;
        }
    }

    /// Carries out a member's request. `solved` is the result of its [`Effects::prerequisite`].
    pub fn request(
        &mut self,
        player: PlayerId,
        request: &Request,
        solved: Option<SolverResult>,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Effects {
        let mut out = self.outbox();
        let id = request.id;
        match self.carry_out(player, request, solved, now, rng, &mut out) {
            Ok(Handled::Answered) => {}
            Ok(Handled::Accepted) => out.answer(player, Event::Ok(Accepted { id })),
            Ok(Handled::NeedsSolver(job)) => out.effects.prerequisite = Some(job),
            Err(refusal) => out.answer(player, Event::Error(Refused { id, refusal })),
        }
        self.finish(now, out)
    }

    /// Acts on the result of one of the room's [`Effects::jobs`].
    pub fn finish_job(
        &mut self,
        result: JobResult,
        now: Duration,
        rng: &mut impl CryptoRng,
    ) -> Effects {
        let JobResult { action, solved } = result;
        let mut out = self.outbox();
        let prerequisite = match &action {
            FollowUp::Begin => {
                let call = &mut Call { roster: &self.roster, now, out: &mut out };
                self.current.begin_by_itself(solved, rng, call)
            }
            FollowUp::BotMove(bot, command) => {
                let request = command.clone().map(|command| Request { command, id: None });
                match request.map(|it| self.carry_out(*bot, &it, solved, now, rng, &mut out)) {
                    Some(Ok(Handled::NeedsSolver(job))) => Some(job),
                    _ => {
                        self.bots.finish_turn(*bot, command.as_ref());
                        None
                    }
                }
            }
        };
        let follow_up = |job| BackgroundJob(Work::Solve(action, Some(job)));
        out.effects.jobs.extend(prerequisite.map(follow_up));
        self.finish(now, out)
    }

    /// Does whatever has fallen due by `now`.
    pub fn tick(&mut self, now: Duration) -> Effects {
        let mut out = self.outbox();
        self.catch_up(now, &mut out);
        self.finish(now, out)
    }

    /// The whole room as `player` sees it. `token` is theirs: the room keeps only its hash.
    pub fn view(&self, player: PlayerId, token: Uuid, now: Duration) -> Joined {
        report::view(self, player, token, now)
    }

    /// Sends the standings again, for clients whose clocks have run on while the room's stood still.
    pub fn repeat_standings(&mut self, now: Duration) -> Effects {
        let mut out = self.outbox();
        self.current.sent_while_waiting = None;
        publish::standings(
            &mut self.current,
            &mut Call { roster: &self.roster, now, out: &mut out },
        );
        self.finish(now, out)
    }

    /// The room's entry in the lobby, as of now.
    pub fn lobby_update(&self) -> LobbyUpdate {
        listing::lobby_update(self)
    }

    /// How the other members see `player`.
    pub fn member(&self, player: PlayerId) -> Option<Member> {
        self.roster.get(player).map(Seat::member)
    }

    /// What invitations call it.
    pub fn code(&self) -> RoomCode {
        self.code
    }

    /// Whether its effects include records to store.
    pub fn is_stored(&self) -> bool {
        self.current.setup.storage == Storage::Stored
    }

    /// The number of cells on the board.
    pub fn area(&self) -> usize {
        self.current.setup.board.size().area()
    }

    /// Whether a race or a duel is under way. It goes on even if nobody is connected.
    pub fn has_running_clock(&self) -> bool {
        self.current.is_under_way() && self.current.profile().is_competitive
    }

    /// Gives `guest` the seat that their identity has, or else a new one.
    fn seat_once(
        &mut self,
        guest: Guest,
        capacity: usize,
        now: Duration,
        out: &mut Outbox,
    ) -> Result<PlayerId, Refusal> {
        let own_seat = self.roster.seats_of(&guest).next().map(|seat| seat.player);
        if let Some(player) = own_seat {
            self.roster.take_back(player, guest, now, out);
            return Ok(player);
        }
        self.make_space(capacity, now, out)?;
        Ok(self.roster.add(guest, self.current.setup.teams, now, out))
    }

    fn make_space(
        &mut self,
        capacity: usize,
        now: Duration,
        out: &mut Outbox,
    ) -> Result<(), Refusal> {
        if let Some(absent) = self.roster.check_space(capacity, now)? {
            self.remove(absent, Departure::Left, now, out);
        }
        Ok(())
    }

    fn welcome(
        &mut self,
        player: PlayerId,
        token: Uuid,
        now: Duration,
        out: Outbox,
    ) -> (Joined, Effects) {
        self.wall.welcome(player, self.settings, &self.current, &self.roster, now);
        let effects = self.finish_change_of_presence(now, out);
        (self.view(player, token, now), effects)
    }

    fn carry_out(
        &mut self,
        player: PlayerId,
        &Request { ref command, id }: &Request,
        solved: Option<SolverResult>,
        now: Duration,
        rng: &mut dyn CryptoRng,
        out: &mut Outbox,
    ) -> Result<Handled, Refusal> {
        let gone = || Refusal::new(ErrorCode::NotInRoom, "you are no longer in this room");
        let seat = self.roster.get(player).ok_or_else(gone)?;
        let current = &mut self.current;
        permissions::check(command, seat, &self.roster, current)?;
        let solved = current.setup.if_current(solved);
        let sender = Sender { seat, id };
        let call = &mut Call { roster: &self.roster, now, out };
        if let Some((pos, action, number)) = command.as_move() {
            current.setup.check_number(number)?;
            let handled = current.play(sender, (pos, action), solved, rng, call)?;
            if matches!(handled, Handled::Answered) {
                self.roster.note_request(player, id);
            }
            return Ok(handled);
        }
        match command {
            Command::Begin => return current.begin(solved, rng, call),
            Command::Hint(ask) => {
                return advice::hint(current, self.settings, sender, ask, solved, call);
            }
            Command::Review(ask) => return advice::review(current, sender, ask, solved, call),
            Command::Pause(request) => return pause::request(current, player, *request, call),
            Command::Restart(restart) if restart::only_ends_round(current, restart) => {
                current.update(call, |rules, cx| rules.abandon(player, cx));
                self.roster.note_request(player, id);
            }
            Command::Restart(restart) => {
                restart::carry_out(self, player, id, restart, now, rng, out)?;
                return Ok(Handled::Answered);
            }
            Command::Chat(say) => {
                self.chat.say(self.roster.get_mut(player).ok_or_else(gone)?, id, say, out)?;
                return Ok(Handled::Answered);
            }
            Command::Cursor(point) => {
                self.cursors.point(player, *point, current, call)?;
                // Cursors are many, and nobody waits for their answers.
                if id.is_none() {
                    return Ok(Handled::Answered);
                }
            }
            Command::AddBot(bot) => {
                let guest = self.bots.guest(bot.strength, &self.roster, current)?;
                self.roster.add(guest, self.current.setup.teams, now, out);
                self.roster.note_request(player, id);
                let seat = self.roster.get(player).ok_or_else(gone)?;
                out.record(|| Record::Seat(seat.into()));
                self.follow_roster(now, out);
            }
            Command::Rename(new) => self.roster.rename(player, text::name(&new.name)?, out),
            Command::Lock(lock) => self.roster.lock(*lock, out),
            Command::Settings(change) => settings::change(&mut self.settings, *change, out),
            Command::Host(heir) => self.roster.hand_over(heir.player, now, out),
            Command::Watch(choice) => {
                self.roster.set_watching(player, choice.watch, current.setup.teams, now, out);
                self.follow_roster(now, out);
            }
            Command::Team(pick) => {
                teams::pick(&mut self.roster, player, pick.team, &current.setup, out)?;
                self.follow_roster(now, out);
            }
            Command::Shuffle => {
                teams::shuffle(&mut self.roster, &current.setup, rng, out);
                self.follow_roster(now, out);
            }
            Command::Remove(it) => self.remove(it.player, Departure::RemovedBy(player), now, out),
            Command::Leave => self.remove(player, Departure::Left, now, out),
            // What is left is `ping`: moves are done above, and `permissions` has refused the rest.
            _ => {}
        }
        Ok(Handled::Accepted)
    }

    fn remove(&mut self, player: PlayerId, departure: Departure, now: Duration, out: &mut Outbox) {
        self.roster.remove(player, now, out);
        let call = &mut Call { roster: &self.roster, now, out };
        self.current.update(call, |rules, cx| rules.after_departure(player, departure, cx));
        self.follow_roster(now, out);
    }

    /// Lets the bots and a match that is waiting for players know who is in the room now.
    fn follow_roster(&mut self, now: Duration, out: &mut Outbox) {
        self.bots.sync_with(&self.roster);
        self.current.lineup_throttle.send_soon();
        publish::lineup(&mut self.current, &mut Call { roster: &self.roster, now, out });
    }

    fn catch_up(&mut self, now: Duration, out: &mut Outbox) {
        let expired = self.roster.tick(now, out);
        let call = &mut Call { roster: &self.roster, now, out };
        self.cursors.release(&self.current, call);
        publish::lineup(&mut self.current, call);
        self.current.update(call, |rules, cx| {
            expired.iter().for_each(|&player| rules.after_departure(player, Departure::Left, cx));
            rules.tick(cx);
        });
    }

    fn finish_change_of_presence(&mut self, now: Duration, mut out: Outbox) -> Effects {
        self.follow_roster(now, &mut out);
        // A room that has just been loaded may have deadlines in the past.
        self.catch_up(now, &mut out);
        self.finish(now, out)
    }

    fn outbox(&self) -> Outbox {
        Outbox::new(self.current.setup.storage)
    }

    /// Completes the effects of a call. Every call ends here.
    fn finish(&mut self, now: Duration, mut out: Outbox) -> Effects {
        let call = &mut Call { roster: &self.roster, now, out: &mut out };
        self.current.schedule_start(call);
        self.bots.schedule(&self.current, call);
        self.wall.release(self.settings, &self.current, call);
        tournament::send_table(&mut self.current, call);
        let effects = &mut out.effects;
        if self.is_stored()
            && (out.needs_snapshot || self.needs_snapshot && effects.records.is_some())
        {
            effects.records = Some(Records::Snapshot(self.save()));
            self.needs_snapshot = false;
        }
        effects.lobby = out.affects_lobby.then(|| self.lobby_update());
        let deadlines = [
            self.roster.deadline,
            self.current.deadline(&self.roster),
            self.wall.deadline(),
            self.bots.deadline(),
            self.cursors.deadline(),
        ];
        effects.deadline = deadlines.into_iter().flatten().min();
        out.effects
    }
}
