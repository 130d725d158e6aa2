//! A room with the parts of a server that it needs: a clock, a store, a solver and clients.
//!
//! After every call, it checks that each member's messages add up to the room as it is, and that
//! the room's log does too.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cosweep_protocol::event::Joined;
use cosweep_protocol::request::{Create, Join, Remove, Resume, SetPause};
use cosweep_protocol::results::{Ending, MatchResult, Outcome};
use cosweep_protocol::standings::{Phase, Standings};
use cosweep_protocol::tournament::Table;
use cosweep_protocol::{
    BoardSpec, Command, ErrorCode, Event, Mode, Move, PlayerId, Pos, Refusal, Request, RoomCode,
    RoomView,
};
use cosweep_room::{
    ArchiveWrite, DailySetup, Effects, FinishedMatch, Guest, Message, Records, Room, Storage,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use uuid::Uuid;

/// A race opens it at its one `0`, which leaves columns 4, 6 and 8. In a duel, two mines win.
pub const STRIP: &str = "..*.*.*.";
pub const ADA: PlayerId = PlayerId(1);
pub const BOB: PlayerId = PlayerId(2);
pub const CY: PlayerId = PlayerId(3);
pub const DAN: PlayerId = PlayerId(4);
pub const CAPACITY: usize = 10;

pub struct Harness {
    pub room: Room,
    pub rng: ChaCha8Rng,
    /// Each connected member's view, built from their messages.
    pub views: BTreeMap<PlayerId, RoomView>,
    pub archive: Vec<FinishedMatch>,
    pub tables: BTreeMap<Uuid, Table>,
    pub daily_attempts: Vec<DailySetup>,
    /// Each member who was sent a cursor, and whose it was.
    pub cursors_seen: BTreeSet<(PlayerId, PlayerId)>,
    code: RoomCode,
    tokens: BTreeMap<PlayerId, Uuid>,
    log: Vec<u8>,
    now: Duration,
    deadline: Option<Duration>,
}

pub fn create(mode: Mode, layout: &str) -> Create {
    Create {
        board: BoardSpec::layout(vec![layout.to_owned()]),
        mode: Some(mode),
        ..Create::default()
    }
}

/// A guest with an identity of their own, which `name` decides.
pub fn guest(name: &str) -> Join {
    let identity = Uuid::from_u128(name.bytes().fold(0, |sum, byte| sum << 8 | u128::from(byte)));
    Join { name: name.to_owned(), identity: Some(identity), ..Join::default() }
}

impl Harness {
    pub fn empty(seed: u64, make: impl FnOnce(RoomCode, &mut ChaCha8Rng) -> Room) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let code = RoomCode::random(&mut rng);
        Self {
            room: make(code, &mut rng),
            rng,
            views: BTreeMap::new(),
            archive: Vec::new(),
            tables: BTreeMap::new(),
            daily_attempts: Vec::new(),
            cursors_seen: BTreeSet::new(),
            code,
            tokens: BTreeMap::new(),
            log: Vec::new(),
            now: Duration::ZERO,
            deadline: None,
        }
    }

    /// A stored room with the first `players` of ada, bob, cy and dan in it.
    pub fn new(create: &Create, players: usize) -> Self {
        let mut harness =
            Self::empty(0, |code, rng| Room::new(code, create, Storage::Stored, rng).unwrap());
        for name in &["ada", "bob", "cy", "dan"][..players] {
            harness.join(&guest(name)).unwrap();
        }
        harness
    }

    /// A stored room that ada organises without playing, with the first `players` of bob, cy and dan.
    pub fn organised(create: &Create, players: usize) -> Self {
        let mut harness = Self::new(create, 0);
        harness.join(&Join { watch: true, ..guest("ada") }).unwrap();
        for name in &["bob", "cy", "dan"][..players] {
            harness.join(&guest(name)).unwrap();
        }
        harness
    }

    /// A race or a duel on [`STRIP`] whose countdown has just ended.
    pub fn running(mode: Mode, players: usize) -> Self {
        let mut harness = Self::new(&create(mode, STRIP), players);
        harness.begin();
        harness
    }

    pub fn begin(&mut self) {
        self.accepted(ADA, Command::Begin);
        self.wait(3);
        assert_eq!(self.standings().phase, Phase::Running);
    }

    pub fn join(&mut self, join: &Join) -> Result<PlayerId, ErrorCode> {
        let guest = Guest::try_from(join).unwrap();
        self.enter(|room, now| room.join(guest, CAPACITY, now))
    }

    pub fn resume(&mut self, player: PlayerId) {
        let resume = Resume { room: String::new(), token: self.tokens[&player], if_away: false };
        self.enter(|room, now| room.resume(&resume, now)).unwrap();
    }

    pub fn enter(
        &mut self,
        admit: impl FnOnce(&mut Room, Duration) -> Result<(Joined, Effects), Refusal>,
    ) -> Result<PlayerId, ErrorCode> {
        let (joined, mut effects) = admit(&mut self.room, self.now).map_err(|it| it.code)?;
        // The `joined` already includes what the others are told.
        self.views.remove(&joined.you);
        self.deliver(std::mem::take(&mut effects.messages));
        self.tokens.insert(joined.you, joined.token);
        self.views.insert(joined.you, RoomView::new(&joined).unwrap());
        self.apply(effects);
        Ok(joined.you)
    }

    pub fn disconnect(&mut self, player: PlayerId) {
        self.views.remove(&player);
        let effects = self.room.disconnect(player, self.now);
        self.apply(effects);
    }

    /// Makes a request, and returns its one answer.
    pub fn ask(&mut self, player: PlayerId, command: Command) -> Event {
        let request = Request { command, id: Some(7_u64.into()) };
        let mut effects = self.room.request(player, &request, None, self.now, &mut self.rng);
        if let Some(job) = effects.prerequisite.take() {
            self.apply(effects);
            effects = self.room.request(player, &request, Some(job.run()), self.now, &mut self.rng);
        }
        let answers: Vec<_> = effects.messages.iter().filter(|it| it.is_answer).collect();
        assert!(answers.len() == 1 && answers[0].audience.includes(player), "{request:?}");
        let answer = answers[0].event.clone();
        if let Event::Error(_) = answer {
            assert!(
                effects.records.is_none() && effects.messages.len() == 1,
                "a refusal changed something"
            );
        }
        self.apply(effects);
        answer
    }

    #[track_caller]
    pub fn accepted(&mut self, player: PlayerId, command: Command) {
        let answer = self.ask(player, command);
        assert!(!matches!(answer, Event::Error(_)), "{answer:?}");
    }

    #[track_caller]
    pub fn refused(&mut self, player: PlayerId, command: Command) -> ErrorCode {
        match self.ask(player, command) {
            Event::Error(refused) => refused.refusal.code,
            answer => panic!("{answer:?} is no refusal"),
        }
    }

    /// Reveals these columns of the first row.
    #[track_caller]
    pub fn reveal(&mut self, player: PlayerId, cols: &[u32]) {
        for &col in cols {
            self.accepted(player, reveal(col));
        }
    }

    /// Lets time pass, and ticks the room only at the deadlines that it asks for.
    pub fn wait(&mut self, seconds: u64) {
        let until = self.now + Duration::from_secs(seconds);
        while let Some(deadline) = self.deadline.filter(|&deadline| deadline <= until) {
            self.now = self.now.max(deadline);
            let effects = self.room.tick(self.now);
            assert!(effects.deadline.is_none_or(|next| next > self.now), "a tick left work undone");
            self.apply(effects);
        }
        self.now = until;
    }

    /// Replaces the room with what its log holds, as a server does after a failed commit.
    pub fn reload(&mut self) {
        self.room = self.restored();
        let effects = self.room.tick(self.now);
        self.apply(effects);
    }

    pub fn standings(&self) -> Standings {
        self.truth(&self.room, ADA).standings.unwrap()
    }

    /// The table as it is now, which the members may not have been sent yet.
    pub fn table(&self) -> Table {
        *self.truth(&self.room, ADA).table.unwrap()
    }

    /// What the clock of ada's board shows.
    pub fn clock_ms(&self) -> u64 {
        self.room.view(ADA, Uuid::nil(), self.now).game.time_ms
    }

    pub fn grid(&self, player: PlayerId) -> String {
        self.views[&player].game.board.to_string().trim_end().to_owned()
    }

    /// The result of the latest match in the archive.
    pub fn result(&self) -> &MatchResult {
        &self.archive.last().expect("a match in the archive").result
    }

    /// The latest result's ending, and each player's place and outcome.
    pub fn places(&self) -> (Ending, Vec<(PlayerId, u32, Outcome)>) {
        let result = self.result();
        (result.ending, result.places.iter().map(|it| (it.player, it.place, it.outcome)).collect())
    }

    fn apply(&mut self, effects: Effects) {
        assert!(effects.archive.is_empty() || effects.records.is_some());
        match effects.records {
            Some(Records::Append(bytes, _)) => self.log.extend(bytes),
            Some(Records::Snapshot(bytes)) => self.log = bytes,
            None => {}
        }
        for write in effects.archive {
            match write {
                ArchiveWrite::Match(finished) => self.archive.push(finished),
                ArchiveWrite::Table(table) => _ = self.tables.insert(table.tournament, *table),
                ArchiveWrite::DailyStarted(attempt) => self.daily_attempts.push(attempt),
                ArchiveWrite::Moves { .. } | ArchiveWrite::DiscardMoves(_) => {
                    panic!("no game here is long enough for parts")
                }
            }
        }
        self.deadline = effects.deadline;
        self.deliver(effects.messages);
        self.check();
        for job in effects.jobs {
            let effects = self.room.finish_job(job.run(&mut self.rng), self.now, &mut self.rng);
            self.apply(effects);
        }
    }

    fn deliver(&mut self, messages: Vec<Message>) {
        for Message { event, audience, .. } in messages {
            let received = Event::decode(&event.encode()).unwrap().unwrap();
            for (_, view) in self.views.iter_mut().filter(|(player, _)| audience.includes(**player))
            {
                view.apply(&received).unwrap();
                if let Event::Cursors(moved) = &event {
                    self.cursors_seen.extend(moved.cursors.iter().map(|it| (view.you, it.0)));
                }
                assert!(!matches!(event, Event::Wall(_)) || view.sees_wall(), "the wall leaked");
            }
            if let Event::Left(left) = event {
                self.views.remove(&left.player);
            }
        }
    }

    fn truth(&self, room: &Room, player: PlayerId) -> RoomView {
        RoomView::new(&room.view(player, Uuid::nil(), self.now)).unwrap()
    }

    fn restored(&mut self) -> Room {
        let mut restored = Room::restore(self.code, &self.log, self.now, &mut self.rng).unwrap();
        self.views.keys().for_each(|&player| restored.reconnect(player));
        restored
    }

    fn check(&mut self) {
        assert!(self.restored().save() == self.room.save(), "the log doesn't hold the room");
        for (&player, view) in &self.views {
            let truth = self.truth(&self.room, player);
            // A race's scores come a moment late, and the room keeps no cursors.
            let essence = |view: &RoomView| {
                let it = view.standings.clone()?;
                let mut players: Vec<_> =
                    it.players.iter().map(|it| (it.player, it.status)).collect();
                players.sort_by_key(|it| it.0);
                Some((it.phase, it.turn, it.winner, it.match_result, players))
            };
            assert_eq!(essence(view), essence(&truth));
            let mut view = view.clone();
            view.standings = truth.standings.clone();
            view.game.cursors.clear();
            view.wall.clear();
            // While a round's duels end, its table comes a moment late too.
            if self.deadline.is_some_and(|next| next <= self.now + Duration::from_secs(1))
                && truth.table.as_ref().and_then(|it| it.played.last()).is_some_and(|it| !it.over)
            {
                view.table.clone_from(&truth.table);
            }
            // A racer who has finished learns of a later winner from the standings.
            if let (Some(seen), Some(result), false) =
                (&mut view.game.result, &truth.game.result, truth.is_over())
            {
                seen.winner = result.winner;
            }
            assert_eq!(view, truth);
        }
    }
}

pub fn reveal(col: u32) -> Command {
    Command::for_move(Pos::new(1, col), Move::Reveal, None)
}

pub fn pause(paused: bool) -> Command {
    Command::Pause(SetPause { paused, game: None })
}

pub fn restart() -> Command {
    Command::Restart(Default::default())
}

pub fn remove(player: PlayerId) -> Command {
    Command::Remove(Remove { player })
}
