//! What keys and the mouse do in a room.

use std::io;

use cosweep_protocol::request::{AddBot, AskHint, ChangeSettings, Lock, Remove, Say};
use cosweep_protocol::standings::Phase;
use cosweep_protocol::text::LONGEST_CHAT;
use cosweep_protocol::{
    BoardSpec, Cell, Command, Mark, Move, PlayerId, Pos, Preset, Status, Strength, Whole,
};
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use uuid::Uuid;

use super::state::{Drastic, Mode, RoomScreen};
use crate::tui::field::Field;
use crate::tui::terminal::{copy, is_interrupt};

const WHEEL_STEP: i64 = 3;
/// Further than any board reaches.
const TO_THE_EDGE: i64 = 1 << 20;

pub enum Flow {
    Stay,
    PlayBack(Uuid),
    Quit,
}

impl RoomScreen {
    pub fn take_input(&mut self, event: &Event) -> io::Result<Flow> {
        if is_interrupt(event) {
            return Ok(Flow::Quit);
        }
        let key = event.as_key_event();
        let is_shortcut = |key: KeyEvent| {
            key.modifiers == KeyModifiers::CONTROL || key.modifiers == KeyModifiers::ALT
        };
        if key.is_some_and(is_shortcut) && !matches!(self.mode, Mode::Chat(_)) {
            return Ok(Flow::Stay);
        }
        match (&mut self.mode, key.map(|key| key.code)) {
            (Mode::Chat(field), Some(KeyCode::Enter)) => {
                if !field.text().is_empty() {
                    self.seated.session.send(Command::Chat(Say { text: field.text().to_owned() }));
                }
                self.mode = Mode::Playing;
            }
            (Mode::Chat(field), code) if code != Some(KeyCode::Esc) => field.edit(event),
            (&mut Mode::Confirm(drastic), Some(code)) => {
                self.mode = Mode::Playing;
                if code == KeyCode::Char('y') || drastic_for(code) == Some(drastic) {
                    return Ok(self.carry_out(drastic));
                }
            }
            (Mode::Bot, Some(code)) => {
                self.mode = Mode::Playing;
                let strength = match code.as_char() {
                    Some('1' | 'e') => Strength::Easy,
                    Some('2' | 'm' | 'b') => Strength::Medium,
                    Some('3' | 'h') => Strength::Hard,
                    _ => return Ok(Flow::Stay),
                };
                self.seated.session.send(Command::AddBot(AddBot { strength }));
            }
            (Mode::Playing, Some(KeyCode::Char('r')))
                if let Some(game) = self.seated.recording() =>
            {
                return Ok(Flow::PlayBack(game));
            }
            (Mode::Playing, Some(code)) if let Some(drastic) = drastic_for(code) => {
                return Ok(self.propose(drastic));
            }
            (Mode::Playing | Mode::Invitation, Some(KeyCode::Char('y'))) => {
                copy(&self.seated.invitation.to_string())?;
                self.notify("Link copied, if this terminal allows it. Else press i and select it.");
            }
            (Mode::Help(scroll), Some(code))
                if let Some((rows @ (-1 | 1), _)) = direction(code) =>
            {
                *scroll = scroll.saturating_add_signed(rows as isize);
            }
            (&mut Mode::Members(chosen), Some(KeyCode::Char('x'))) => {
                return Ok(self.propose(Drastic::Remove(chosen)));
            }
            (&mut Mode::Members(chosen), Some(code)) => self.manage(chosen, code),
            (Mode::Playing, _) => match event {
                Event::Key(key) => self.take_key(*key),
                Event::Mouse(mouse) => self.take_mouse(*mouse),
                _ => {}
            },
            (_, Some(_)) => self.mode = Mode::Playing,
            (_, None) => {}
        }
        if let Event::Resize(..) = event {
            self.viewport.bring_into_view(self.cursor);
        }
        Ok(Flow::Stay)
    }

    fn take_key(&mut self, key: KeyEvent) {
        let page = i64::from(self.viewport.shown().rows);
        if let Some((rows, cols)) = direction(key.code) {
            let is_capital = key.code.as_char().is_some_and(char::is_uppercase);
            let reach = if is_capital || key.modifiers.contains(KeyModifiers::SHIFT) {
                TO_THE_EDGE
            } else {
                1
            };
            return self.move_cursor(rows * reach, cols * reach);
        }
        match key.code {
            KeyCode::Home | KeyCode::Char('0') => self.move_cursor(0, -TO_THE_EDGE),
            KeyCode::End | KeyCode::Char('$') => self.move_cursor(0, TO_THE_EDGE),
            KeyCode::Char('g') => self.move_cursor(-TO_THE_EDGE, 0),
            KeyCode::Char('G') => self.move_cursor(TO_THE_EDGE, 0),
            KeyCode::PageUp => self.move_cursor(-page, 0),
            KeyCode::PageDown => self.move_cursor(page, 0),
            KeyCode::Tab | KeyCode::Char('.') => self.jump_to_closed(1),
            KeyCode::BackTab | KeyCode::Char(',') => self.jump_to_closed(-1),
            KeyCode::Char(' ') | KeyCode::Enter if self.phase() == Some(Phase::Waiting) => {
                self.seated.session.send(Command::Begin);
            }
            KeyCode::Char(' ') | KeyCode::Enter => self.open(),
            KeyCode::Char('x') => {
                let (near, game) = (Some(self.cursor.into()), Some(Whole(self.room().game.number)));
                self.seated.session.send(Command::Hint(AskHint { near, game }));
            }
            KeyCode::Char('b') => self.mode = Mode::Bot,
            KeyCode::Char('v') => self.show_next_rival(),
            KeyCode::Char('f') => self.cycle_mark(),
            KeyCode::Char('c') => self.play(Move::Chord),
            KeyCode::Char('t' | '/') => self.mode = Mode::Chat(Field::new("", LONGEST_CHAT)),
            KeyCode::Char('?') | KeyCode::F(1) => self.mode = Mode::Help(0),
            KeyCode::Char('p') => self.mode = Mode::Members(self.room().you),
            KeyCode::Char('i') => self.mode = Mode::Invitation,
            KeyCode::Char('e') | KeyCode::Esc if self.room().game.status.is_over() => {
                self.shows_result ^= true;
            }
            _ => {}
        }
    }

    fn manage(&mut self, chosen: PlayerId, code: KeyCode) {
        let (room, session) = (&self.seated.room, &mut self.seated.session);
        let neighbour = match (code, direction(code)) {
            (KeyCode::Char('l'), _) => {
                return session.send(Command::Lock(Lock { locked: !room.locked }));
            }
            (KeyCode::Char(key @ ('h' | 'u')), _) => {
                let hints = (key == 'h').then_some(!room.settings.hints);
                let public = (key == 'u').then_some(!room.settings.public);
                return session.send(Command::Settings(ChangeSettings { hints, public }));
            }
            (_, Some((-1, _))) => room.members.keys().rfind(|&&player| player < chosen),
            (_, Some((1, _))) => room.members.keys().find(|&&player| player > chosen),
            _ => return self.mode = Mode::Playing,
        };
        self.mode = Mode::Members(neighbour.copied().unwrap_or(chosen));
    }

    fn take_mouse(&mut self, MouseEvent { kind, column, row, modifiers }: MouseEvent) {
        // Many terminals keep Shift-click for themselves, so any modifier will do.
        let is_modified = !modifiers.is_empty();
        let (rows, cols) = match kind {
            MouseEventKind::ScrollUp => (-WHEEL_STEP, 0),
            MouseEventKind::ScrollDown => (WHEEL_STEP, 0),
            MouseEventKind::ScrollLeft => (0, -WHEEL_STEP),
            MouseEventKind::ScrollRight => (0, WHEEL_STEP),
            _ => (0, 0),
        };
        if is_modified {
            self.viewport.scroll(cols, rows);
        } else {
            self.viewport.scroll(rows, cols);
        }
        let Some(pos) = self.viewport.cell_at((column, row).into()) else { return };
        self.cursor = pos;
        match kind {
            MouseEventKind::Down(MouseButton::Left) if !is_modified => self.open(),
            MouseEventKind::Down(MouseButton::Left | MouseButton::Right) => self.cycle_mark(),
            MouseEventKind::Down(MouseButton::Middle) => self.play(Move::Chord),
            _ => {}
        }
    }

    fn move_cursor(&mut self, rows: i64, cols: i64) {
        let size = self.room().game.board.size();
        let step = |at: u32, by: i64, last: u32| (i64::from(at) + by).clamp(1, last.into()) as u32;
        self.cursor = Pos::new(
            step(self.cursor.row, rows, size.rows),
            step(self.cursor.col, cols, size.cols),
        );
        self.viewport.bring_into_view(self.cursor);
    }

    /// Goes to the next unflagged closed cell in reading order, or against it.
    fn jump_to_closed(&mut self, direction: isize) {
        let board = &self.room().game.board;
        let (size, area) = (board.size(), board.size().area() as isize);
        let from = size.index(self.cursor) as isize;
        let mut onward =
            (1..area).map(|steps| size.pos((from + steps * direction).rem_euclid(area) as usize));
        let is_closed = |&pos: &Pos| board.cell(pos).is_some_and(Cell::is_revealable);
        self.cursor = onward.find(is_closed).unwrap_or(self.cursor);
        self.viewport.bring_into_view(self.cursor);
    }

    fn cell(&self) -> Option<Cell> {
        self.room().game.board.cell(self.cursor)
    }

    fn open(&mut self) {
        self.play(if let Some(Cell::Open(_)) = self.cell() { Move::Chord } else { Move::Reveal });
    }

    fn cycle_mark(&mut self) {
        let Some(Cell::Closed(shown)) = self.cell() else { return };
        let in_flight =
            self.sent_mark.filter(|&(pos, _)| pos == self.cursor && !self.seated.session.is_idle());
        let next = match in_flight.map_or(shown, |(_, mark)| mark) {
            Mark::None => Mark::Flag,
            Mark::Flag => Mark::Question,
            Mark::Question => Mark::None,
        };
        self.sent_mark = Some((self.cursor, next));
        self.play(Move::Mark(next));
    }

    fn play(&mut self, action: Move) {
        self.viewport.bring_into_view(self.cursor);
        let game = &self.seated.room.game;
        if game.status.is_over() {
            let is_over = self.room().is_over();
            return self.notify(if is_over {
                "The game is over. Press n for a new one."
            } else {
                "The others are still racing."
            });
        }
        self.seated.session.send(Command::for_move(self.cursor, action, Some(game.number)));
    }

    fn propose(&mut self, drastic: Drastic) -> Flow {
        let room = self.room();
        let has_company =
            room.members.values().any(|member| member.player != room.you && !member.away);
        let may_abandon = (room.game.status == Status::Playing
            || self.phase() == Some(Phase::Running))
            && room.host == Some(room.you)
            && !room.quick;
        let needs_consent = match drastic {
            // A digit is easily pressed by mistake.
            Drastic::NewGame(preset) => may_abandon && (has_company || preset.is_some()),
            Drastic::Remove(player) => {
                may_abandon && player != room.you && room.is_competing(player)
            }
            Drastic::Quit if self.seated.built_in.is_some() => has_company,
            Drastic::Quit => room.is_competing(room.you),
        };
        if !needs_consent {
            return self.carry_out(drastic);
        }
        self.mode = Mode::Confirm(drastic);
        Flow::Stay
    }

    fn carry_out(&mut self, drastic: Drastic) -> Flow {
        match drastic {
            Drastic::Quit => return Flow::Quit,
            Drastic::Remove(player) => self.seated.session.send(Command::Remove(Remove { player })),
            Drastic::NewGame(preset) => {
                let start = self.room().game.start;
                self.seated.restart(preset.map(|it| BoardSpec { start, ..BoardSpec::preset(it) }));
            }
        }
        Flow::Stay
    }
}

fn drastic_for(code: KeyCode) -> Option<Drastic> {
    Some(match code.as_char()? {
        'q' => Drastic::Quit,
        'n' => Drastic::NewGame(None),
        '1' => Drastic::NewGame(Some(Preset::Beginner)),
        '2' => Drastic::NewGame(Some(Preset::Intermediate)),
        '3' => Drastic::NewGame(Some(Preset::Expert)),
        _ => return None,
    })
}

/// The step in rows and columns.
fn direction(code: KeyCode) -> Option<(i64, i64)> {
    match (code, code.as_char().map(|c| c.to_ascii_lowercase())) {
        (KeyCode::Up, _) | (_, Some('k' | 'w')) => Some((-1, 0)),
        (KeyCode::Down, _) | (_, Some('j' | 's')) => Some((1, 0)),
        (KeyCode::Left, _) | (_, Some('h' | 'a')) => Some((0, -1)),
        (KeyCode::Right, _) | (_, Some('l' | 'd')) => Some((0, 1)),
        _ => None,
    }
}
