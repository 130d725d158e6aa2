//! A seat in a room, for either user interface.

mod comparison;
mod enter;

use std::sync::Arc;

use cosweep::Session;
use cosweep_protocol::event::{Diff, Joined};
use cosweep_protocol::game::Repeat;
use cosweep_protocol::request::{AskHint, Restart};
use cosweep_protocol::{
    Command, Event, Invitation, Mode, Preset, RoomView, ServerUrl, Status, ViewError, Whole,
};
use uuid::Uuid;

use crate::archive::Archive;
use crate::built_in::{Audience, BuiltIn};
use crate::challenge::Challenge;
use crate::failure::say;
use crate::link::Kind;
use crate::saved_game::SavedGame;
use crate::saved_seat::SavedSeat;
use crate::{news, unfinished};
use comparison::Comparison;

/// A seat, and what a user interface shows around it.
pub struct Seated {
    pub session: Session,
    pub room: RoomView,
    /// How the room was on arrival.
    pub joined: Box<Joined>,
    pub invitation: Invitation,
    pub advice: Option<&'static str>,
    /// Why the games in this room won't reach the record on this machine.
    pub warning: Option<String>,
    pub comparison: Comparison,
    /// The room's server, if it is in this process.
    pub built_in: Option<Arc<BuiltIn>>,
    /// The earlier game on a board that came from a recording's file.
    earlier: Option<Repeat>,
    /// The tournaments in this room whose tables can be looked up.
    tournaments: Vec<Uuid>,
    saved: Option<SavedSeat>,
    /// Declared after the server, which must be done with the folder first.
    game: Option<SavedGame>,
}

impl Seated {
    /// Takes in the next event from the server.
    pub fn apply(&mut self, event: &Event) -> Result<(), ViewError> {
        let was_over = self.room.is_over();
        self.room.apply(event)?;
        if self.room.is_over() && !was_over {
            self.warn_of_unrecorded_result();
        }
        if let Event::Joined(_) | Event::Diff(Diff { lives_left: Some(0), .. }) = event {
            self.review_any_loss();
        }
        self.compare_any_result();
        self.note_any_table();
        Ok(())
    }

    fn warn_of_unrecorded_result(&mut self) {
        if self.warning.is_none() && self.game.as_ref().is_some_and(SavedGame::holds_results) {
            let warning =
                "Your record is damaged, so this game is kept aside until that is mended.";
            self.warning = Some(warning.to_owned());
        }
    }

    /// Keeps the unanswered requests with the seat, so that they are sent even if this process is killed.
    pub fn save_waiting(&mut self) {
        if let Some(saved) = &mut self.saved {
            saved.save_waiting(self.session.save());
        }
    }

    /// Whether another person is in the room. Bots and members who are away don't count.
    pub fn has_company(&self) -> bool {
        self.room.members.values().any(|it| it.player != self.room.you && !it.bot && !it.away)
    }

    /// Whether this is a private game, which expects no other person.
    pub fn is_solo(&self) -> bool {
        let is_private =
            self.built_in.as_ref().is_some_and(|it| it.audience == Audience::ThisMachine);
        self.is_daily() || is_private && !self.has_company()
    }

    /// Whether the room is for one attempt at a daily board, and so has no guests and no next game.
    pub fn is_daily(&self) -> bool {
        self.room.game.daily.is_some()
    }

    pub fn is_host(&self) -> bool {
        self.room.host == Some(self.room.you)
    }

    /// Deals a new game. If it is an unchanged rematch or a next round, the host begins it at once.
    pub fn restart(&mut self, restart: Restart) {
        let room = &self.room;
        let is_unchanged = restart == Restart { retry: restart.retry, ..Restart::default() };
        let starts_tournament = room.table.as_ref().is_some_and(|table| table.finished);
        let is_rematch = room.standings.is_some() && news::tournament::is_round_over(room);
        self.session.restart_with(room, restart);
        if is_rematch && is_unchanged && !starts_tournament && !room.quick && self.is_host() {
            self.session.send(Command::Begin);
        }
    }

    /// Whether this member may start the next game with the same settings.
    pub fn may_restart(&self) -> bool {
        let room = &self.room;
        let anyone_may = room.is_over() && (room.quick || room.mode == Mode::Coop);
        !self.is_daily() && (anyone_may && !room.is_watching() || self.is_host() && !room.quick)
    }

    /// Whether this member may end a tournament's round early. A host who plays must finish first.
    pub fn may_end_round(&self) -> bool {
        let room = &self.room;
        self.is_host() && news::tournament::is_round_running(room) && !room.is_competing(room.you)
    }

    /// Whether this member may start the finished board again.
    pub fn may_retry(&self) -> bool {
        let room = &self.room;
        self.may_restart() && room.is_over() && !room.quick && room.table.is_none()
    }

    /// Whether the natural next step is a retry, because the time to beat still stands.
    pub fn should_retry(&self) -> bool {
        let attempt = self.repeat().zip(self.room.game.result.as_ref());
        self.may_retry()
            && attempt.is_some_and(|(repeat, result)| news::progress::is_unbeaten(repeat, result))
    }

    /// What is known of the earlier game on this board, if it is being played again.
    pub fn repeat(&self) -> Option<&Repeat> {
        let from_file = self.earlier.as_ref().filter(|_| self.room.game.number == 1);
        self.room.game.repeat.as_ref().or(from_file)
    }

    /// Whether the finished game counts for a leaderboard, as a sentence.
    pub fn ranking(&self) -> Option<String> {
        let result = self.room.game.result.as_ref().filter(|_| self.room.is_over())?;
        self.warning.clone().or_else(|| {
            news::results::ranking(result.ranked, result.unranked, self.room.game.daily.as_deref())
        })
    }

    /// Whether the finished game is a personal best, and its rank, once the archive has said.
    pub fn placing(&self) -> Option<String> {
        let result = self.room.game.result.as_ref()?;
        news::progress::placing(self.comparison.answer.placing.as_ref()?, result, self.is_daily())
    }

    /// Whether the finished game beat the earlier one on its board.
    pub fn challenge_outcome(&self) -> Option<String> {
        let result = self.room.game.result.as_ref().filter(|_| self.room.is_entered())?;
        news::progress::against(self.repeat()?, result)
    }

    /// Asks how a game compares, if this member has won it or it was their daily attempt.
    fn compare_any_result(&mut self) {
        let room = &self.room;
        let game = self.recording().filter(|_| {
            let mut shares = room.game.result.iter().flat_map(|result| &result.shares);
            let has_won = room.game.status == Status::Won && shares.any(|it| it.player == room.you);
            has_won && room.mode != Mode::Duel || self.is_daily()
        });
        if game != self.comparison.game() {
            let preset = Preset::of_shape(room.game.board.size(), room.game.mines);
            let daily = preset.zip(room.game.daily.clone());
            let start = |game| Comparison::start(self.archive(), game, daily);
            self.comparison = game.map(start).unwrap_or_default();
        }
    }

    /// If a mine has ended the game, asks whether that could have been avoided.
    fn review_any_loss(&mut self) {
        if self.room.game.status == Status::Lost && self.room.game.lives_left == 0 {
            let game = Some(Whole(self.room.game.number));
            self.session.send(Command::Review(AskHint { game, near: None }));
        }
    }

    /// The recording of the game that this member played or saw, once there is one.
    pub fn recording(&self) -> Option<Uuid> {
        let mut entrants = self.room.standings.iter().flat_map(|it| &it.players);
        let own =
            entrants.clone().find(|it| it.player == self.room.you).and_then(|it| it.recording);
        own.or_else(|| self.room.game.result.as_ref()?.recording)
            .or_else(|| entrants.next()?.recording)
    }

    /// The id of the race that has just ended, if all its recordings are stored.
    pub fn finished_race(&self) -> Option<Uuid> {
        let result = self.room.standings.as_ref()?.match_result.as_ref()?;
        result.id.filter(|_| self.room.mode == Mode::Race && self.recording().is_some())
    }

    /// Where the room's finished games go.
    pub fn archive(&self) -> Archive {
        match &self.built_in {
            Some(built_in) => Archive::Local(built_in.clone()),
            None => Archive::Server(self.session.server().clone()),
        }
    }

    /// The address that works for the most people, unless the server ends with this process.
    fn lasting_server(&self) -> Option<ServerUrl> {
        self.built_in.is_none().then(|| self.invitation.server.clone())
    }

    /// A link to something in the room's archive, or a command if the server is in this process.
    pub fn reference(&self, kind: Kind, id: Uuid) -> String {
        self.lasting_server().map_or_else(|| self.archive(), Archive::Server).reference(kind, id)
    }

    /// How to pass the finished board on.
    pub fn challenge(&self) -> Option<Challenge> {
        Some(Challenge::new(self.lasting_server(), self.lasting_recording()?))
    }

    /// The link to the tournament's table, once that works.
    pub fn table_reference(&self) -> Option<String> {
        Some(self.reference(Kind::Table, self.stored_tournament()?))
    }

    fn stored_tournament(&self) -> Option<Uuid> {
        let table = self.room.table.as_ref().filter(|it| it.stored && !it.played.is_empty())?;
        Some(table.tournament)
    }

    fn note_any_table(&mut self) {
        let new = self.stored_tournament().filter(|it| !self.tournaments.contains(it));
        self.tournaments.extend(new);
    }

    /// Says how to find and export each table that this seat has seen.
    pub fn say_tables(&self) {
        for &tournament in self.tournaments.iter().filter(|_| self.warning.is_none()) {
            let reference = self.reference(Kind::Table, tournament);
            let argument =
                if self.built_in.is_some() { tournament.to_string() } else { reference.clone() };
            say(format!("Table: {reference}"));
            say(format!("To export it: {} {argument} --csv", Kind::Table.command()));
        }
    }

    /// The recording, if it can be opened now and later. A daily board's is closed until its day ends.
    pub fn lasting_recording(&self) -> Option<Uuid> {
        self.recording().filter(|_| !self.is_daily() && self.warning.is_none())
    }

    /// Gives up the seat, or saves an unfinished game that is in this process. Merely dropping the
    /// seat leaves it to be resumed.
    pub async fn leave(mut self) {
        let is_unfinished_daily = self.is_daily() && !self.room.is_over();
        if self.built_in.is_none() && !is_unfinished_daily {
            if self.session.leave().await {
                _ = self.saved.map(SavedSeat::forget);
            }
            return;
        }
        if self.game.is_some() && unfinished::waits_for_bots(&self.room) {
            // If this fails, the race is saved as it is.
            _ = unfinished::end_race(&mut self.session, &mut self.room).await;
        }
        // A first reveal that is still on its way starts the game, and uses up a daily attempt.
        let is_revealing = !self.session.shown(&self.room).pressed.is_empty();
        let is_playing = self.room.game.status == Status::Playing || is_revealing;
        self.session.disconnect().await;
        let Some(game) = &mut self.game else {
            if is_unfinished_daily && is_playing {
                say("The clock is still running. To go on, start the daily board again.");
            }
            return;
        };
        let is_unfinished = is_revealing || unfinished::can_be_continued(&self.room);
        game.close(!is_unfinished);
        if is_unfinished {
            say("The game is saved. To continue it: cosweep play --continue");
        }
    }
}
