//! The start screen: a new game's settings, or a room to join.

use cosweep_protocol::request::Create;
use cosweep_protocol::text::LONGEST_NAME;
use cosweep_protocol::{BoardSpec, Cell, Lives, Mode, Preset, Size, Start, UrlError, Whole};
use crossterm::event::{Event, KeyCode};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

use super::field::Field;
use super::lobby;
use super::terminal::{Terminal, is_interrupt};
use super::theme::Theme;
use crate::args::{self, Destination};
use crate::built_in::Audience;
use crate::failure::Failure;
use crate::saved_game::SavedGame;
use crate::seated::{Entrance, Seated};

/// `None` is a custom board.
const BOARDS: [(&str, Option<Preset>); 4] = [
    ("Beginner", Some(Preset::Beginner)),
    ("Intermediate", Some(Preset::Intermediate)),
    ("Expert", Some(Preset::Expert)),
    ("Custom", None),
];
const MODES: [(&str, Mode); 3] = [
    ("‹ Co-op ›  one board for everyone", Mode::Coop),
    ("‹ Race ›  the same board each; be first", Mode::Race),
    ("‹ Duel ›  take turns to find the mines", Mode::Duel),
];
const STARTS: [(&str, Option<Start>); 4] = [
    ("‹ as usual for the mode ›", None),
    ("‹ no guessing ›  logic clears the board", Some(Start::NoGuess)),
    ("‹ an opening ›", Some(Start::Opening)),
    ("‹ a safe cell ›", Some(Start::Safe)),
];
const LABEL_WIDTH: u16 = 12;
const LONGEST_LINK: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Row {
    Name,
    Mode,
    Start,
    Board,
    Size,
    Mines,
    Lives,
    Audience,
    NewGame,
    Continue,
    Join,
    Lobby,
}

struct Form {
    focus: Row,
    name: Field,
    mode: usize,
    start: usize,
    server: Field,
    board: usize,
    size: Field,
    mines: Field,
    lives: Field,
    audience: Audience,
    link: Field,
    can_continue: bool,
    message: String,
}

/// Returns a seat, or `None` if the user quits.
pub async fn run(terminal: &mut Terminal) -> Result<Option<Seated>, Failure> {
    let mut form = Form::new();
    loop {
        terminal.draw(|frame, theme| form.draw(frame, theme))?;
        let Some(event) = terminal.event().await.filter(|event| !form.is_quit(event)) else {
            return Ok(None);
        };
        if event.as_key_event().is_none_or(|key| key.code != KeyCode::Enter) {
            form.edit(&event);
            continue;
        }
        let entrance = match form.choose(terminal).await {
            Ok(Some(entrance)) => entrance,
            outcome => {
                form.message = outcome.err().unwrap_or_default();
                continue;
            }
        };
        form.message = "Connecting…".to_owned();
        terminal.draw(|frame, theme| form.draw(frame, theme))?;
        let name = form.name.text().to_owned();
        let quit =
            async { while terminal.event().await.is_some_and(|event| !form.is_quit(&event)) {} };
        let entered = tokio::select! {
            entered = Seated::enter(entrance, Some(name)) => entered,
            () = quit => return Ok(None),
        };
        match entered {
            Ok(seated) => return Ok(Some(seated)),
            Err(failure) => form.message = failure.to_string(),
        }
    }
}

impl Form {
    fn new() -> Self {
        Self {
            focus: Row::NewGame,
            name: Field::new(&args::default_name(), LONGEST_NAME),
            mode: 0,
            start: 0,
            server: Field::new("127.0.0.1:7878", LONGEST_LINK),
            board: 0,
            size: Field::new("30x50", 9),
            mines: Field::new("300", 6),
            lives: Field::new("1", 3),
            audience: Audience::ThisMachine,
            link: Field::new("", LONGEST_LINK),
            can_continue: SavedGame::latest().is_ok(),
            message: "For results, run cosweep top or cosweep history.".to_owned(),
        }
    }

    fn rows(&self) -> Vec<Row> {
        let custom: &[Row] =
            if BOARDS[self.board].1.is_none() { &[Row::Size, Row::Mines] } else { &[] };
        let saved: &[Row] = if self.can_continue { &[Row::Continue] } else { &[] };
        [
            &[Row::Name, Row::Mode, Row::Start, Row::Board],
            custom,
            &[Row::Lives, Row::Audience, Row::NewGame],
            saved,
            &[Row::Join, Row::Lobby],
        ]
        .concat()
    }

    fn field(&mut self, row: Row) -> Option<&mut Field> {
        match row {
            Row::Name => Some(&mut self.name),
            Row::Size => Some(&mut self.size),
            Row::Mines => Some(&mut self.mines),
            Row::Lives => Some(&mut self.lives),
            Row::Join => Some(&mut self.link),
            Row::Lobby => Some(&mut self.server),
            _ => None,
        }
    }

    fn is_quit(&self, event: &Event) -> bool {
        let is_typing = matches!(self.focus, Row::Name | Row::Join | Row::Lobby);
        let code = event.as_key_event().map(|key| key.code);
        is_interrupt(event)
            || code == Some(KeyCode::Esc)
            || code == Some(KeyCode::Char('q')) && !is_typing
    }

    fn edit(&mut self, event: &Event) {
        let step = match event.as_key_event().map(|key| key.code) {
            Some(KeyCode::Down | KeyCode::Tab) => return self.move_focus(1),
            Some(KeyCode::Up | KeyCode::BackTab) => return self.move_focus(-1),
            Some(KeyCode::Right | KeyCode::Char(' ')) => 1,
            Some(KeyCode::Left) => -1,
            _ => 0,
        };
        if event.is_paste() && self.field(self.focus).is_none() {
            self.focus = Row::Join;
        }
        match (self.focus, step) {
            (Row::Board | Row::NewGame, _) => self.board = cycle(self.board, step, BOARDS.len()),
            (Row::Start, _) => self.start = cycle(self.start, step, STARTS.len()),
            (Row::Mode, 1 | -1) => {
                self.mode = cycle(self.mode, step, MODES.len());
                self.offer(&MODES[self.mode].1.usual_board());
            }
            (Row::Audience, 1 | -1) => {
                let is_shut = self.audience == Audience::ThisMachine;
                self.audience =
                    if is_shut { Audience::LocalNetwork } else { Audience::ThisMachine };
            }
            (Row::Lives, 1 | -1) => {
                let lives = self.lives.text().parse().unwrap_or(1) + step;
                self.lives = Field::new(&lives.clamp(1, Lives::MOST as isize).to_string(), 3);
            }
            (row, _) => _ = self.field(row).map(|field| field.edit(event)),
        }
    }

    fn offer(&mut self, board: &BoardSpec) {
        self.board = BOARDS.iter().position(|it| it.1 == board.preset).unwrap_or(0);
        if let (Some(rows), Some(cols), Some(mines)) = (board.rows, board.cols, board.mines) {
            self.size = Field::new(&Size::new(rows.0, cols.0).to_string(), 9);
            self.mines = Field::new(&mines.0.to_string(), 6);
        }
    }

    fn move_focus(&mut self, step: isize) {
        let rows = self.rows();
        let index = rows.iter().position(|&row| row == self.focus).unwrap_or(0);
        self.focus = rows[cycle(index, step, rows.len())];
    }

    fn entrance(&self) -> Result<Entrance, String> {
        if self.focus == Row::Continue {
            return Ok(Entrance::Continue);
        }
        if self.focus == Row::Join {
            // A friend may have passed on the whole command.
            let link = self.link.text().trim_start_matches("cosweep join ").trim_matches('"');
            let destination: Destination =
                link.parse().map_err(|error: UrlError| error.to_string())?;
            return Ok(Entrance::Join { room: destination.on(None), watch: false });
        }
        let board = match BOARDS[self.board].1 {
            Some(preset) => BoardSpec::preset(preset),
            None => BoardSpec::custom(
                args::size(self.size.text())?,
                self.mines.text().parse().unwrap_or(0),
            ),
        };
        let board = BoardSpec { start: STARTS[self.start].1, ..board };
        let (mode, lives) =
            (Some(MODES[self.mode].1), Some(Whole(args::lives(self.lives.text())?.get())));
        let room = Box::new(Create { board, mode, lives, ..Create::default() });
        Ok(Entrance::Create { room, bots: Vec::new(), server: None, audience: self.audience })
    }

    /// `None` if the user comes back from the lobby without a choice.
    async fn choose(&self, terminal: &mut Terminal) -> Result<Option<Entrance>, String> {
        if self.focus != Row::Lobby {
            return self.entrance().map(Some);
        }
        let server = self.server.text().parse().map_err(|error: UrlError| error.to_string())?;
        lobby::run(terminal, server, MODES[self.mode].1)
            .await
            .map_err(|failure| failure.to_string())
    }

    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let rows = self.rows();
        let area = frame
            .area()
            .centered(Constraint::Length(62), Constraint::Length(rows.len() as u16 + 11));
        let block =
            Block::bordered().border_type(BorderType::Rounded).padding(Padding::new(2, 2, 1, 0));
        let keys = if area.width > 44 {
            " arrows choose · Enter starts · Esc quits "
        } else {
            " Enter starts "
        };
        let keys = Line::from(keys).centered();
        let block = block.title_bottom(keys);
        let inner = block.inner(area);
        frame.render_widget(block, area);

        let heights =
            rows.iter().map(|row| 1 + u16::from(matches!(row, Row::Audience | Row::NewGame)));
        let lengths = [3].into_iter().chain(heights).map(Constraint::Length);
        let areas =
            Layout::vertical(lengths.chain([Constraint::Max(1), Constraint::Fill(1)])).split(inner);
        let mut title = Line::from(
            [Cell::Open(1), Cell::FLAG, Cell::Open(2)]
                .map(|cell| theme.sample(cell, Some(0)))
                .to_vec(),
        );
        title.push_span("   Cosweep".bold());
        frame.render_widget(
            Paragraph::new(vec![title, "            Minesweeper, together".into()]),
            areas[0],
        );
        for (&row, &area) in rows.iter().zip(&areas[1..]) {
            self.draw_row(frame, row, Rect { height: area.height.min(1), ..area });
        }
        let message = Paragraph::new(&*self.message).bold().wrap(Wrap { trim: true });
        frame.render_widget(message, areas[areas.len() - 1]);
    }

    fn draw_row(&mut self, frame: &mut Frame<'_>, row: Row, area: Rect) {
        let has_focus = row == self.focus;
        let (label, choice) = match row {
            Row::Name => ("Name", String::new()),
            Row::Mode => ("Mode", MODES[self.mode].0.into()),
            Row::Start => ("Start", STARTS[self.start].0.into()),
            Row::Lobby => ("Lobby", String::new()),
            Row::Board => ("Board", describe(BOARDS[self.board])),
            Row::Size => ("Size", String::new()),
            Row::Mines => ("Mines", String::new()),
            Row::Lives => ("Lives", String::new()),
            Row::Audience if self.audience == Audience::ThisMachine => {
                ("Open to", "‹ this machine ›".into())
            }
            Row::Audience => ("Open to", "‹ the local network ›".into()),
            Row::NewGame => ("New game", String::new()),
            Row::Continue => ("Continue", "your unfinished game".into()),
            Row::Join if self.link.text().is_empty() => {
                ("Join", "paste a link, or type a code".into())
            }
            Row::Join => ("Join", String::new()),
        };
        let [label_area, value_area] =
            Layout::horizontal([Constraint::Length(LABEL_WIDTH), Constraint::Fill(1)]).areas(area);
        let label = format!(" {label:8} ");
        frame.render_widget(
            if has_focus { label.bold().reversed() } else { label.bold() },
            label_area,
        );
        frame
            .render_widget(if row == Row::Join { choice.dim() } else { choice.into() }, value_area);
        if let Some(field) = self.field(row) {
            field.draw(frame, value_area, has_focus);
        }
    }
}

fn describe((name, preset): (&str, Option<Preset>)) -> String {
    match preset.map(Preset::shape) {
        Some((size, mines)) => format!("‹ {name} ›  {size}, {mines} mines"),
        None => format!("‹ {name} ›"),
    }
}

fn cycle(index: usize, step: isize, length: usize) -> usize {
    (index as isize + step).rem_euclid(length as isize) as usize
}
