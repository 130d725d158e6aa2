//! Random play in every mode, with time passing, members coming and going, and the room being
//! restored from its records. Each member's view must stay what a new `joined` would show them.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use cosweep_protocol::request::{AddBot, AskHint, Create, Remove, Restart};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{
    BoardSpec, Command, Event, Mark, Mode, Move, PlayerId, Request, RoomCode, RoomView, Size,
    Strength, Whole,
};
use cosweep_room::{Effects, Guest, Message, Records, Room};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use uuid::Uuid;

const SIZE: Size = Size::new(5, 5);

struct World {
    room: Room,
    code: RoomCode,
    members: BTreeMap<PlayerId, RoomView>,
    log: Vec<u8>,
    recorded: HashSet<Uuid>,
    now: Duration,
    rng: ChaCha8Rng,
}

impl World {
    fn new(mode: Mode, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (board, lives) = (
            BoardSpec::custom(SIZE, rng.random_range(1..=6)),
            Some(Whole(rng.random_range(1..=6))),
        );
        let create =
            Create { board, lives, mode: Some(mode), hints: Some(true), ..Create::default() };
        let code = RoomCode::random(&mut rng);
        let room = Room::new(code, &create, true, &mut rng).unwrap();
        let (members, log, recorded, now) = Default::default();
        Self { room, code, members, log, recorded, now, rng }
    }

    fn step(&mut self) {
        let Some(&player) = self.members.keys().choose(&mut self.rng) else { return self.admit() };
        let pos = SIZE.pos(self.rng.random_range(0..SIZE.area()));
        let command = match self.rng.random_range(0..100) {
            0..3 => return self.admit(),
            3..12 => return self.wait(),
            12 => Command::Leave,
            13 => Command::Remove(Remove { player: PlayerId(self.rng.random_range(1..6)) }),
            14 => Command::AddBot(AddBot { strength: Strength::Easy }),
            15..17 => Command::Hint(AskHint::default()),
            17..20 => Command::Restart(Restart::default()),
            20..30 => Command::Begin,
            30..35 => Command::for_move(pos, Move::Mark(Mark::Flag), None),
            35..40 => Command::for_move(pos, Move::Chord, None),
            _ => Command::for_move(pos, Move::Reveal, None),
        };
        let request = Request { command, id: Some(7_u64.into()) };
        let mut effects = self.room.request(player, &request, None, self.now, &mut self.rng);
        if let Some(job) = effects.prerequisite {
            effects = self.room.request(player, &request, Some(job.run()), self.now, &mut self.rng);
        }
        assert_eq!(effects.messages.iter().filter(|it| it.is_answer).count(), 1, "{request:?}");
        self.apply(effects);
    }

    fn admit(&mut self) {
        let guest = Guest::new("guest", self.rng.random_bool(0.2))
            .unwrap()
            .known_as(Some(Uuid::nil()), false);
        if let Ok((joined, effects)) = self.room.join(guest, 5, self.now) {
            self.members.insert(joined.you, RoomView::new(&joined).unwrap());
            self.apply_except(Some(joined.you), effects);
        }
    }

    fn wait(&mut self) {
        self.now += Duration::from_secs([1, 4, 4, 31, 130][self.rng.random_range(0..5)]);
        let effects = self.room.tick(self.now);
        self.apply(effects);
    }

    fn apply(&mut self, effects: Effects) {
        self.apply_except(None, effects);
    }

    /// A newcomer's `joined` already includes the effects of their arrival.
    fn apply_except(&mut self, newcomer: Option<PlayerId>, effects: Effects) {
        match effects.records {
            Some(Records::Append(bytes, _)) => self.log.extend(bytes),
            Some(Records::Snapshot(bytes)) => self.log = bytes,
            None => {}
        }
        for game in effects.archive {
            assert!(self.recorded.insert(game.summary.game), "a game was recorded twice");
            assert!(!game.log.unfold(game.summary, game.outcome).unwrap().moves.is_empty());
        }
        for Message { event, audience, .. } in effects.messages {
            for (&player, view) in &mut self.members {
                if audience.includes(player) && Some(player) != newcomer {
                    view.apply(&Event::decode(&event.encode()).unwrap().unwrap()).unwrap();
                }
            }
            if let Event::Left(left) = event {
                self.members.remove(&left.player);
            }
        }
        for job in effects.jobs {
            let effects = self.room.finish_job(job.run(&mut self.rng), self.now, &mut self.rng);
            self.apply(effects);
        }
    }

    fn truth(&self, room: &Room, player: PlayerId) -> RoomView {
        RoomView::new(&room.view(player, Uuid::nil(), self.now)).unwrap()
    }

    fn check(&mut self) {
        let mut restored = Room::restore(self.code, &self.log, self.now, &mut self.rng).unwrap();
        self.members.keys().for_each(|&player| restored.reconnect(player));
        assert_eq!(restored.save(), self.room.save());
        for (&player, view) in &self.members {
            let truth = self.truth(&self.room, player);
            assert_eq!(self.truth(&restored, player), truth);
            // Scores are told a moment late, and cursors aren't kept.
            let phase =
                |view: &RoomView| view.standings.as_ref().map(|it| (it.phase, it.turn, it.winner));
            assert_eq!(phase(view), phase(&truth));
            let mut view = RoomView::clone(view);
            (view.standings, view.game.cursors) = (truth.standings.clone(), BTreeMap::new());
            assert_eq!(view, truth);
            if let Some(race) =
                truth.standings.filter(|it| truth.mode == Mode::Race && it.phase != Phase::Over)
            {
                assert!(!truth.game.board.to_string().contains(['*', '!']));
                assert!(
                    race.players
                        .iter()
                        .all(|racer| racer.cells.is_empty() && racer.recording.is_none())
                );
                assert!(truth.game.result.is_none_or(|result| result.recording.is_none()));
            }
        }
        if self.rng.random_bool(0.05) {
            self.room = restored;
        }
    }
}

#[test]
fn views_and_restored_rooms_stay_true_in_every_mode() {
    for mode in [Mode::Coop, Mode::Race, Mode::Duel] {
        let mut games = 0;
        for seed in 0..25 {
            let mut world = World::new(mode, seed);
            for _ in 0..400 {
                world.step();
                world.check();
            }
            games += world.recorded.len();
        }
        assert!(games > 15, "{mode:?}: {games}");
    }
}
