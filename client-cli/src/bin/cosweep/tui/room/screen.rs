//! Passes each key and click to the part of the room's screen that it is meant for.

use std::time::Duration;

use cosweep::Action;
use cosweep_protocol::request::{AddBot, AskHint, ChangeSettings, HandOver, Remove, Restart};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{BoardSpec, Command, Mode, Whole};
use crossterm::event::KeyCode;
use tokio::time::Instant;

use super::caps_lock::CapsLock;
use super::minimap::Minimap;
use super::mouse::{Mouse, reveal_or_chord};
use super::next_game::NextGame;
use super::pages::Topic;
use super::pane::Pane;
use super::players::Players;
use super::question::{Change, Proposal, Question, cost_of_quitting};
use super::state::RoomState;
use super::typing::Typing;
use crate::config::{Bindings, Config, Key, KeyAction};
use crate::news;
use crate::seated::Seated;
use crate::tui::playback::Subject;
use crate::tui::table::TableView;
use crate::tui::terminal::{Input, Reports, copy};
use crate::tui::widgets::{Page, is_editing, is_scrolling};

/// How long a chord waits, in case its key was the first letter of a word.
const SECOND_LETTER: Duration = Duration::from_millis(600);

/// What has the keyboard. Only the player changes it, so no key lands where it wasn't aimed.
pub enum Focus {
    Board,
    Chat,
    Question(Question),
    Page(Topic, Page),
    Players(Players),
    NextGame(Box<NextGame>),
    Table(TableView),
}

impl Focus {
    pub fn reports(&self) -> Reports {
        match self {
            Self::Chat | Self::NextGame(_) => Reports::Mouse,
            Self::Page(Topic::Invitation | Topic::Challenge, _) => Reports::Nothing,
            _ => Reports::MouseAndKeys,
        }
    }

    pub fn may_repeat(&self, key: Key, bindings: &Bindings) -> bool {
        match self {
            Self::Board => {
                let action = bindings.action(key).or_else(|| bindings.action(key.to_lowercase()));
                action.is_some_and(KeyAction::is_movement)
            }
            Self::Chat | Self::NextGame(_) => is_editing(key),
            Self::Question(_) => false,
            Self::Page(..) | Self::Players(_) | Self::Table(_) => is_scrolling(key),
        }
    }
}

pub enum Flow {
    Stay,
    PlayBack(Subject),
    Quit,
}

pub struct RoomScreen<'a> {
    pub state: RoomState,
    pub pane: Pane,
    pub focus: Focus,
    pub mouse: Mouse,
    pub minimap: Minimap,
    pub config: &'a Config,
    /// What the host's form asked for, while the host is asked to confirm it.
    pub change: Restart,
    typing: Typing,
    caps_lock: CapsLock,
}

impl<'a> RoomScreen<'a> {
    pub fn new(seated: Seated, config: &'a Config) -> Self {
        let state = RoomState::new(seated);
        let pane = Pane::new(&state.shown().game);
        Self {
            state,
            pane,
            focus: Focus::Board,
            mouse: Mouse::default(),
            minimap: Minimap::default(),
            config,
            change: Restart::default(),
            typing: Typing::default(),
            caps_lock: CapsLock::default(),
        }
    }

    /// `at` is when `input` arrived.
    pub fn handle_input(&mut self, input: &Input, at: Instant) -> Flow {
        if input.is_interrupt() {
            let was_asked = matches!(&self.focus, Focus::Question(it) if it.is_about_quitting);
            let is_free = was_asked || cost_of_quitting(&self.state).is_none();
            return if is_free { Flow::Quit } else { self.propose(Proposal::Quit) };
        }
        if let Input::Redraw = input {
            self.pane.viewport.bring_into_view(self.pane.cursor);
        }
        if let Focus::Chat = self.focus {
            self.edit_chat(input);
            return Flow::Stay;
        }
        input.key().inspect(|&key| self.typing.note_key(key, at));
        let action = input.key().and_then(|key| self.caps_lock.action(key, &self.config.keys));
        let is_text = self.is_text_after_chord_key(input);
        let flow = match self.focus {
            _ if is_text => None,
            Focus::Board => self.handle_at_board(input, action),
            _ => self.handle_in_overlay(input, action),
        };
        self.pane.follow_game(&self.state.shown());
        if flow.is_none() {
            self.handle_as_text(input);
        }
        if input.code() == Some(KeyCode::Enter) || input.is_button() {
            self.typing.end_word();
        }
        flow.unwrap_or(Flow::Stay)
    }

    /// Drops a delayed chord if a letter follows its key, and plays it if any other key does.
    fn is_text_after_chord_key(&mut self, input: &Input) -> bool {
        let Some(key) = input.key() else { return false };
        let Some((pos, _)) = self.state.delayed_chord.take() else { return false };
        let is_letter = key.character().is_some_and(char::is_alphabetic);
        if !is_letter {
            self.state.play(pos, Action::Chord);
        }
        is_letter
    }

    fn edit_chat(&mut self, input: &Input) {
        match input.code() {
            Some(KeyCode::Enter) => self.state.send_draft(),
            Some(KeyCode::Esc) => self.state.draft.set(""),
            // A player who didn't notice the chat box goes on playing. What they wrote is kept.
            Some(KeyCode::Up | KeyCode::Down) => {}
            _ if input.is_button() => {}
            _ => return self.state.draft.edit(input),
        }
        self.typing.note_chat_end(input.code() == Some(KeyCode::Enter));
        self.focus = Focus::Board;
    }

    /// Handles an input that has no function. A character or a paste shows that the player is writing.
    fn handle_as_text(&mut self, input: &Input) {
        let character = input.key().and_then(Key::character);
        let ends_a_word = matches!(input.code(), Some(KeyCode::Char(' ') | KeyCode::Enter))
            && self.typing.is_in_word();
        let text = match input {
            Input::Paste(text) => text.clone(),
            _ if ends_a_word || character.is_some_and(|it| it != ' ') => self.typing.text(),
            _ => return,
        };
        if self.state.seated.has_company() {
            self.typing.end_word();
            self.state.draft.edit(&Input::Paste(text));
            self.focus = Focus::Chat;
        } else if let Focus::Board = self.focus {
            self.typing.is_ignoring = true;
            self.state
                .notify("That looks like typing, so it makes no moves. Press Esc to play on.");
        }
    }

    fn handle_at_board(&mut self, input: &Input, action: Option<KeyAction>) -> Option<Flow> {
        let &Input::Mouse(event) = input else {
            self.mouse.cancel();
            return self.perform(action?);
        };
        if input.is_button() {
            self.typing.note_pointing();
        }
        self.mouse.handle(event, &mut self.state, &mut self.pane, self.config);
        self.minimap.clicked(input).inspect(|&pos| self.pane.go_to(pos));
        Some(Flow::Stay)
    }

    /// Returns `None` if the key for `action` seems to be part of a text.
    fn perform(&mut self, action: KeyAction) -> Option<Flow> {
        let (state, cursor) = (&mut self.state, self.pane.cursor);
        let room = state.room();
        let has_company = state.seated.has_company();
        match action {
            _ if action.is_movement() => self.pane.move_cursor(action, &state.shown().game.board),
            _ if self.typing.is_ignoring => return None,
            _ if self.typing.doubt_word(&self.config.keys, has_company) => return None,
            KeyAction::Reveal if state.phase() == Some(Phase::Waiting) => {
                // Nobody moves the cursor before the game, so a space after any character is text.
                (!self.typing.is_in_word()).then(|| state.send(Command::Begin))?;
            }
            KeyAction::Reveal => {
                self.typing.note_reveal(&self.config.keys);
                self.play(reveal_or_chord(&self.state, cursor, self.config));
            }
            KeyAction::Flag => self.play(Action::Mark(self.config.mark_cycle())),
            KeyAction::Chord
                if self.typing.steers_without_letters()
                    && has_company
                    && self.pane.viewport.will_show(cursor) =>
            {
                state.delayed_chord = Some((cursor, Instant::now() + SECOND_LETTER));
            }
            KeyAction::Chord => self.play(Action::Chord),
            KeyAction::Hint => {
                let game = Some(Whole(state.shown().game.number));
                state.send(Command::Hint(AskHint { near: Some(cursor.into()), game }));
            }
            KeyAction::Pause => state.toggle_pause(),
            KeyAction::Teammate if let Some(player) = self.pane.go_to_teammate(room) => {
                state.notify(format!("{} is here.", room.name(player)));
            }
            KeyAction::Retry if !room.is_over() => self.typing.has_idle_key = true,
            KeyAction::Restart
                if !has_company && room.standings.is_none() && !state.seated.is_daily() =>
            {
                return Some(self.carry_out(Proposal::NewGame(None)));
            }
            _ if let Some(proposal) = Proposal::made_by(action) => {
                return Some(self.propose(proposal));
            }
            KeyAction::Playback if let Some(game) = state.seated.recording() => {
                return Some(Flow::PlayBack(Subject::Game(game)));
            }
            KeyAction::RacePlayback if let Some(race) = state.seated.finished_race() => {
                return Some(Flow::PlayBack(Subject::Race(race)));
            }
            KeyAction::Table if let Some(table) = &room.table => {
                self.focus = Focus::Table(TableView::new(table, Some(room.you)));
            }
            KeyAction::Boards if room.mode == Mode::Race && room.is_over() => {
                self.pane.show_next_racer(room);
            }
            // Among people, "yes" and "you" are likelier than a wish to overwrite the clipboard.
            KeyAction::CopyLink if let Some(top) = &state.seated.comparison.answer.daily => {
                state.notify(copy(&news::daily::share(top).join("\n")));
            }
            KeyAction::CopyLink if !has_company && !state.seated.is_daily() => {
                state.notify(copy(&state.seated.invitation.to_string()));
            }
            KeyAction::Chat => {
                self.typing.end_word();
                self.focus = Focus::Chat;
            }
            KeyAction::Players if !state.seated.is_daily() => {
                self.focus = Focus::Players(Players::new(room));
            }
            _ if let Some(topic) = Topic::opened_by(action, &state.seated) => {
                self.focus = Focus::Page(topic, Page::default());
            }
            _ => self.typing.has_idle_key = true,
        }
        Some(Flow::Stay)
    }

    /// Makes a move at the cursor. If the wheel has scrolled it out of view, this only shows it again.
    fn play(&mut self, action: Action) {
        if self.pane.viewport.will_show(self.pane.cursor) {
            self.state.play(self.pane.cursor, action);
        }
        self.pane.show_if_hidden(self.pane.cursor);
    }

    pub fn propose(&mut self, proposal: Proposal) -> Flow {
        let seated = &self.state.seated;
        let runs_round = seated.is_host() && news::tournament::is_round_running(&seated.room);
        match proposal {
            Proposal::NewGame(None) if runs_round => return self.propose(Proposal::EndRound),
            Proposal::NewGame(_) | Proposal::ChangeGame(Change::KeepsTournament) if runs_round => {
                self.state.notify(news::sentence(news::tournament::NO_CHANGE_IN_ROUND));
            }
            Proposal::EndRound if !seated.may_end_round() => {
                self.state
                    .notify("You can end the round once your own game is over and has a winner.");
            }
            _ if seated.is_daily() && proposal != Proposal::Quit => {
                self.state.notify("The daily board has one attempt, which you play alone.");
            }
            Proposal::Retry if !seated.may_retry() => {
                self.state.notify("You can't retry this board here.");
            }
            Proposal::NewGame(None) if !seated.may_restart() => {
                self.state.notify("You can't start a new game here right now.");
            }
            Proposal::NewGame(Some(_)) | Proposal::AddBot(_) if !seated.is_host() => {
                self.state.notify("Only the host can change the board or add a bot.");
            }
            _ => match Question::before(proposal, &self.state) {
                Some(question) => self.focus = Focus::Question(question),
                None => return self.carry_out(proposal),
            },
        }
        Flow::Stay
    }

    pub fn carry_out(&mut self, proposal: Proposal) -> Flow {
        match proposal {
            Proposal::Quit => return Flow::Quit,
            Proposal::AddBot(strength) => self.state.send(Command::AddBot(AddBot { strength })),
            Proposal::Remove(player) => self.state.send(Command::Remove(Remove { player })),
            Proposal::HandOver(player) => self.state.send(Command::Host(HandOver { player })),
            Proposal::Shuffle => self.state.send(Command::Shuffle),
            Proposal::SwitchWallOn => {
                self.state.send(Command::Settings(ChangeSettings {
                    wall: Some(true),
                    ..ChangeSettings::default()
                }));
            }
            Proposal::EndRound => self.state.seated.restart(Restart::default()),
            Proposal::Retry => {
                self.state.seated.restart(Restart { retry: true, ..Restart::default() });
            }
            Proposal::ChangeGame(_) => self.state.seated.restart(std::mem::take(&mut self.change)),
            Proposal::NewGame(preset) => {
                let start = self.state.room().game.start;
                let board = preset.map(|it| BoardSpec { start, ..BoardSpec::preset(it) });
                self.state.seated.restart(Restart { board, ..Restart::default() });
            }
        }
        Flow::Stay
    }
}
