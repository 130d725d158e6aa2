//! A leaderboard or the user's history: a list of finished games, each of which can be played back.

use cosweep_protocol::records::{AskTop, GameSummary, Page};
use cosweep_protocol::{Command, Event, Preset, Start};
use crossterm::event::KeyCode;
use futures::FutureExt;
use futures::future::{Fuse, FusedFuture};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use uuid::Uuid;

use crate::archive::Archive;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::lists;
use crate::news::{self, results};
use crate::tui::game_settings::{BOARDS, STARTS};
use crate::tui::playback::{self, Subject};
use crate::tui::terminal::{Input, Terminal};
use crate::tui::widgets::{Choice, Menu, frame_with, is_scrolling, wrapped};
use crate::width::column;

const SIDES: [(&str, bool); 2] = [("Solo", false), ("Team", true)];
/// The next page is fetched when the selection is this close to the end of the list.
const READ_AHEAD: usize = 25;
const DETAIL_HEIGHT: u16 = 3;

pub enum Listing {
    History,
    Leaderboard(Box<Filters>),
}

/// Which leaderboard is shown.
pub struct Filters {
    board: Choice<Option<Preset>>,
    start: Choice<Option<Start>>,
    team: Choice<bool>,
    /// Which of the three the left and right arrows change.
    focus: usize,
}

impl Listing {
    pub fn leaderboard(preset: Option<Preset>) -> Self {
        // Custom boards have no leaderboard, and a finished game has a definite start.
        let mut board = Choice::new(&BOARDS[..3]);
        board.choose(preset);
        let start = Choice::new(&STARTS[1..]);
        Self::Leaderboard(Box::new(Filters { board, start, team: Choice::new(&SIDES), focus: 0 }))
    }

    fn query(&self, archive: &Archive, page: u32) -> Result<Command, Failure> {
        let Self::Leaderboard(filters) = self else {
            return lists::history_query(archive, Some(page));
        };
        Ok(Command::Top(AskTop {
            preset: filters.board.value().unwrap_or(Preset::Beginner),
            start: filters.start.value().unwrap_or_default(),
            team: filters.team.value(),
            identity: archive.identity().ok(),
            page: Some(page),
        }))
    }
}

impl Filters {
    const LABELS: [&str; 3] = ["Board", "First click", "Players"];

    /// Returns whether `input` chooses a leaderboard.
    fn handle(&mut self, input: &Input) -> bool {
        match input.code() {
            Some(KeyCode::Tab) => self.focus = (self.focus + 1) % 3,
            Some(KeyCode::BackTab) => self.focus = (self.focus + 2) % 3,
            _ => {}
        }
        self.board.handle(input, self.focus == 0)
            | self.start.handle(input, self.focus == 1)
            | self.team.handle(input, self.focus == 2)
    }

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let [labels, choices] = Layout::horizontal([Length(14), Fill(1)]).areas(area);
        for (index, (label, row)) in Self::LABELS.into_iter().zip(labels.rows()).enumerate() {
            frame.render_widget(
                if index == self.focus { label.reversed() } else { label.into() },
                row,
            );
        }
        let [board, start, team] = Layout::vertical([1, 1, 1]).areas(choices);
        self.board.draw(frame, board);
        self.start.draw(frame, start);
        self.team.draw(frame, team);
    }
}

struct Games {
    listing: Listing,
    place: String,
    /// What an empty history says.
    no_games: String,
    games: Vec<GameSummary>,
    /// `None` once the last page has come.
    next_page: Option<u32>,
    menu: Menu<Uuid>,
    message: Option<String>,
}

/// Returns the way to a board that the user wants to retry.
pub async fn run(
    terminal: &mut Terminal,
    archive: &Archive,
    listing: Listing,
) -> Result<Option<Entrance>, Failure> {
    let mut screen = Games {
        listing,
        place: archive.to_string(),
        no_games: news::statistics::no_games(archive),
        games: Vec::new(),
        next_page: Some(1),
        menu: Menu::new(None),
        message: None,
    };
    let mut fetching = Box::pin(Fuse::terminated());
    loop {
        if let Some(page) = screen.page_to_fetch().filter(|_| fetching.is_terminated()) {
            fetching.set(archive.ask(screen.listing.query(archive, page)?).fuse());
        }
        terminal.draw(|frame, _| screen.draw(frame))?;
        let input = tokio::select! {
            input = terminal.input(is_scrolling) => input,
            answer = &mut fetching => {
                match answer? {
                    Event::Results(page) => screen.add(page),
                    _ => screen.next_page = None,
                }
                continue;
            }
        };
        let Some(input) = input.filter(|input| !input.is_back()) else { return Ok(None) };
        screen.message.take_if(|_| input.key().is_some());
        if let Listing::Leaderboard(filters) = &mut screen.listing
            && filters.handle(&input)
        {
            screen.start_over();
            fetching.set(Fuse::terminated());
        }
        if let Some(game) = screen.menu.handle(&input)
            && let retry @ Some(_) =
                playback::offer(terminal, archive, Subject::Game(game), &mut screen.message).await
        {
            return Ok(retry);
        }
    }
}

impl Games {
    fn page_to_fetch(&self) -> Option<u32> {
        self.next_page.filter(|_| self.menu.index().unwrap_or(0) + READ_AHEAD >= self.games.len())
    }

    fn add(&mut self, page: Page<GameSummary>) {
        self.next_page = page.more.then(|| page.page.saturating_add(1));
        // A game that ends between two requests pushes another one onto the next page.
        for game in page.entries {
            if self.games.iter().all(|known| known.game != game.game) {
                self.games.push(game);
            }
        }
        self.menu.set_entries(self.games.iter().map(|it| it.game));
    }

    fn start_over(&mut self) {
        self.games.clear();
        self.next_page = Some(1);
        self.menu = Menu::new(None);
    }

    fn draw(&mut self, frame: &mut Frame<'_>) {
        let (title, keys, filter_height, heading, if_empty) = match self.listing {
            Listing::History => (
                "Your games",
                "Enter plays back · Esc goes back",
                0,
                format!("  {:11} {:16} {:>10}  Result", "Date", "Game", "Time"),
                &*self.no_games,
            ),
            Listing::Leaderboard(_) => (
                "Leaderboards",
                "Tab and arrows choose · Enter plays back · Esc goes back",
                4,
                format!("  {:>4} {:>10}  {:4}{:30} {:>5}  Date", "", "Time", "", "Players", "3BV"),
                "Nobody is on this leaderboard yet.",
            ),
        };
        let block = frame_with(&format!("{title} on {}", self.place), keys);
        let heights = [Length(filter_height), Length(1), Fill(1), Length(1), Length(DETAIL_HEIGHT)];
        let [filter_area, heading_area, list, _, detail_area] =
            Layout::vertical(heights).areas(block.inner(frame.area()));
        frame.render_widget(block, frame.area());
        if let Listing::Leaderboard(filters) = &mut self.listing {
            filters.draw(frame, filter_area);
        }
        if self.games.is_empty() {
            let text = if self.next_page.is_some() { "Loading…" } else { if_empty };
            return frame.render_widget(
                Paragraph::new(wrapped(text, list.width)),
                heading_area.union(list),
            );
        }
        frame.render_widget(heading.bold(), heading_area);
        let lines: Vec<_> =
            self.games.iter().zip(1..).map(|(game, place)| self.line(game, place)).collect();
        self.menu.draw(frame, list, lines);
        let selected = self.menu.index().map(|index| &self.games[index]);
        let details = selected.map(|game| {
            format!("{}. {}", lists::result_line(game), lists::details(game).unwrap_or_default())
        });
        let text = self.message.clone().or(details).unwrap_or_default();
        frame.render_widget(Paragraph::new(wrapped(&text, detail_area.width)), detail_area);
    }

    fn line(&self, game: &GameSummary, place: usize) -> Line<'static> {
        let (time, date) = (news::seconds(game.time_ms), news::date(game.finished));
        if let Listing::History = self.listing {
            let outcome = results::own_outcome(game).unwrap_or_default();
            return format!("{date}  {:16} {time:>10}  {outcome}", lists::board(game)).into();
        }
        let mark = if game.yours { "you" } else { "" };
        let players = column(&lists::players(game), 30);
        let line =
            Line::from(format!("{place:3}. {time:>10}  {mark:4}{players} {:5}  {date}", game.bbbv));
        if game.yours { line.bold() } else { line }
    }
}
