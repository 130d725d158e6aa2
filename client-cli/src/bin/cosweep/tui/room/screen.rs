//! Passes each key and click to the part of the room's screen that it is meant for.

use cosweep::Action;
use cosweep_protocol::request::{AddBot, AskHint, Remove};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{BoardSpec, Command, Mode, Whole};
use crossterm::event::KeyCode;
use tokio::time::Instant;
use uuid::Uuid;

use super::keyboard::Keyboard;
use super::minimap::Minimap;
use super::mouse::{Mouse, reveal_or_chord};
use super::pages::Topic;
use super::pane::Pane;
use super::players::Players;
use super::question::{Proposal, Question, cost_of_quitting};
use super::state::RoomState;
use crate::config::{Bindings, Config, Key, KeyAction};
use crate::seated::Seated;
use crate::tui::terminal::{Input, Reports, copy};
use crate::tui::widgets::{Page, is_editing, is_scrolling};

/// What has the keyboard. Only the player changes it, so no key lands where it wasn't aimed.
pub enum Focus {
    Board,
    Chat,
    Question(Question),
    Page(Topic, Page),
    Players(Players),
}

impl Focus {
    pub fn reports(&self) -> Reports {
        match self {
            Self::Chat => Reports::Mouse,
            Self::Page(Topic::Invitation, _) => Reports::Nothing,
            _ => Reports::MouseAndKeys,
        }
    }

    pub fn may_repeat(&self, key: Key, bindings: &Bindings) -> bool {
        match self {
            Self::Board => {
                let action = bindings.action(key).or_else(|| bindings.action(key.to_lowercase()));
                action.is_some_and(KeyAction::is_movement)
            }
            Self::Chat => is_editing(key),
            Self::Question(_) => false,
            Self::Page(..) | Self::Players(_) => is_scrolling(key),
        }
    }
}

pub enum Flow {
    Stay,
    PlayBack(Uuid),
    Quit,
}

pub struct RoomScreen<'a> {
    pub state: RoomState,
    pub pane: Pane,
    pub focus: Focus,
    pub mouse: Mouse,
    pub minimap: Minimap,
    pub config: &'a Config,
    keyboard: Keyboard,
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
            keyboard: Keyboard::default(),
        }
    }

    /// `at` is when `input` arrived.
    pub fn take_input(&mut self, input: &Input, at: Instant) -> Flow {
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
        if input.key().is_some_and(|key| self.keyboard.note(key, at)) {
            return Flow::Stay;
        }
        let action = input.key().and_then(|key| self.keyboard.action(key, &self.config.keys));
        let flow = match self.focus {
            Focus::Board => self.take_at_board(input, action),
            _ => self.take_over_board(input, action),
        };
        self.pane.follow_game(&self.state.shown());
        if flow.is_none() {
            self.take_as_text(input);
        }
        if input.code() == Some(KeyCode::Enter) || input.is_button() {
            self.keyboard.take_word();
        }
        flow.unwrap_or(Flow::Stay)
    }

    fn edit_chat(&mut self, input: &Input) {
        match input.code() {
            Some(KeyCode::Enter) => self.state.send_draft(),
            Some(KeyCode::Esc) => self.state.draft.set(""),
            _ => return self.state.draft.edit(input),
        }
        self.focus = Focus::Board;
    }

    /// Handles an input that has no function. A letter or a paste shows that the player is writing.
    fn take_as_text(&mut self, input: &Input) {
        let ends_a_word = matches!(input.code(), Some(KeyCode::Char(' ') | KeyCode::Enter))
            && self.keyboard.follows_a_letter();
        let is_letter = input.key().and_then(Key::character).is_some_and(char::is_alphabetic);
        let text = match input {
            Input::Paste(text) => text.clone(),
            _ if is_letter || ends_a_word => self.keyboard.take_word().trim_start().to_owned(),
            _ => return,
        };
        if self.state.seated.has_company() {
            self.state.draft.edit(&Input::Paste(text));
            self.focus = Focus::Chat;
        } else if let Focus::Board = self.focus {
            self.keyboard.ignore_sentence();
            let help = self.config.keys.name(KeyAction::Help);
            self.state.notify(format!(
                "That looks like typing, so it is ignored. {help} lists the keys."
            ));
        }
    }

    /// Input for a question or a page. Returns `None` if it has no function there.
    fn take_over_board(&mut self, input: &Input, action: Option<KeyAction>) -> Option<Flow> {
        let is_enter = input.code() == Some(KeyCode::Enter);
        match &mut self.focus {
            Focus::Question(question) if input.code() != Some(KeyCode::Esc) => {
                let answer = question.take(input).then(|| question.answer(&self.state))?;
                self.focus = Focus::Board;
                return Some(answer.map_or(Flow::Stay, |proposal| self.carry_out(proposal)));
            }
            _ if input.is_back() => self.focus = Focus::Board,
            Focus::Page(Topic::Invitation, _) if action == Some(KeyAction::CopyLink) => {
                self.copy_link();
            }
            Focus::Page(topic, _) if is_enter || topic.is_closed_by(action, self.state.room()) => {
                self.focus = Focus::Board;
            }
            Focus::Page(_, page) => page.take(input).then_some(())?,
            Focus::Players(players) => match players.take(input, &mut self.state) {
                Some(player) => return Some(self.propose(Proposal::Remove(player))),
                None if is_enter || input.key().is_some_and(is_scrolling) => {}
                None => return None,
            },
            _ => return None,
        }
        Some(Flow::Stay)
    }

    fn take_at_board(&mut self, input: &Input, action: Option<KeyAction>) -> Option<Flow> {
        let &Input::Mouse(event) = input else {
            self.mouse.cancel();
            return self.perform(action?);
        };
        self.mouse.take(event, &mut self.state, &mut self.pane, self.config);
        self.minimap.clicked(input).inspect(|&pos| self.pane.go_to(pos));
        Some(Flow::Stay)
    }

    /// Returns `None` if `action` has no function just now.
    fn perform(&mut self, action: KeyAction) -> Option<Flow> {
        let (state, cursor) = (&mut self.state, self.pane.cursor);
        let room = state.room();
        match action {
            _ if action.is_movement() => self.pane.move_cursor(action, &state.shown().game.board),
            KeyAction::Reveal if state.phase() == Some(Phase::Waiting) => {
                // Nobody moves the cursor before the game, so a space after a letter is text.
                (!self.keyboard.follows_a_letter()).then(|| state.send(Command::Begin))?;
            }
            KeyAction::Reveal if self.keyboard.is_word(&self.config.keys) => return None,
            KeyAction::Reveal => {
                self.keyboard.take_word();
                self.play(reveal_or_chord(&self.state, cursor, self.config));
            }
            KeyAction::Flag => self.play(Action::Mark(self.config.mark_cycle())),
            KeyAction::Chord => self.play(Action::Chord),
            KeyAction::Hint => {
                let game = Some(Whole(state.shown().game.number));
                state.send(Command::Hint(AskHint { near: Some(cursor.into()), game }));
            }
            KeyAction::Pause => state.toggle_pause(),
            KeyAction::Teammate => {
                let player = self.pane.go_to_teammate(room)?;
                state.notify(format!("{} is here.", room.name(player)));
            }
            KeyAction::Restart if !state.seated.has_company() && room.standings.is_none() => {
                return Some(self.carry_out(Proposal::NewGame(None)));
            }
            _ if let Some(proposal) = Proposal::made_by(action) => {
                return Some(self.propose(proposal));
            }
            KeyAction::Playback => return state.seated.recording().map(Flow::PlayBack),
            KeyAction::Boards if room.mode == Mode::Race && room.is_over() => {
                self.pane.show_next_racer(room);
            }
            // Among people, "yes" and "you" are likelier than a wish to overwrite the clipboard.
            KeyAction::CopyLink if !state.seated.has_company() => self.copy_link(),
            KeyAction::Chat => {
                self.keyboard.take_word();
                self.focus = Focus::Chat;
            }
            KeyAction::Players => self.focus = Focus::Players(Players::new(room)),
            _ => self.focus = Focus::Page(Topic::opened_by(action, room)?, Page::default()),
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

    fn copy_link(&mut self) {
        // If the terminal can't be written to, the next frame reports that.
        _ = copy(&self.state.seated.invitation.to_string());
        self.state.notify("The link is copied, if your terminal allows that.");
    }

    fn propose(&mut self, proposal: Proposal) -> Flow {
        let seated = &self.state.seated;
        match proposal {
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

    fn carry_out(&mut self, proposal: Proposal) -> Flow {
        match proposal {
            Proposal::Quit => return Flow::Quit,
            Proposal::AddBot(strength) => self.state.send(Command::AddBot(AddBot { strength })),
            Proposal::Remove(player) => self.state.send(Command::Remove(Remove { player })),
            Proposal::NewGame(preset) => {
                let start = self.state.room().game.start;
                self.state
                    .seated
                    .restart(preset.map(|it| BoardSpec { start, ..BoardSpec::preset(it) }));
            }
        }
        Flow::Stay
    }
}
