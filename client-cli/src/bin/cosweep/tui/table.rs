//! A tournament's table as a screen: in its room, or from its link.

use std::time::Duration;

use cosweep_protocol::PlayerId;
use cosweep_protocol::tournament::Table;
use crossterm::event::KeyCode;
use futures::FutureExt;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use tokio::time::sleep;
use uuid::Uuid;

use super::playback::{self, Subject};
use super::terminal::{Input, Terminal, copy};
use super::widgets::{Menu, Stepper, frame_with, is_scrolling, wrapped};
use crate::archive::Archive;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::link::Kind;
use crate::news::table::{self, Columns};

const REFRESH: Duration = Duration::from_secs(3);

pub struct TableView {
    rows: Menu<PlayerId>,
    /// The index of the round that is described, and that Enter plays back.
    round: Stepper,
    /// Until the user chooses a round, it is the latest.
    is_round_chosen: bool,
    you: Option<PlayerId>,
}

impl TableView {
    /// The row of `you` is marked, and selected.
    pub fn new(table: &Table, you: Option<PlayerId>) -> Self {
        let own = you.filter(|&you| table.rows.iter().any(|row| row.player == you));
        Self { rows: Menu::new(own), round: Stepper::default(), is_round_chosen: false, you }
    }

    /// Returns the finished race or duel that `input` picks.
    pub fn handle(&mut self, input: &Input, table: &Table) -> Option<Subject> {
        self.is_round_chosen |= self.round.handle(input, table.played.len());
        let selected = self.rows.selected();
        // A click selects a row, and a second one plays it back.
        self.rows.handle(input).filter(|&picked| Some(picked) == selected)?;
        self.subject(table)
    }

    fn subject(&self, table: &Table) -> Option<Subject> {
        let duel = || {
            table.rows.get(self.rows.index()?)?.results.get(self.round.index)?.as_ref()?.recording
        };
        let race = table.played.get(self.round.index)?.race;
        race.map(Subject::Race).or_else(|| duel().map(Subject::Game))
    }

    /// `situation` is a sentence on how the tournament stands, and `link` is the table's own.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        area: Rect,
        table: &Table,
        situation: &str,
        link: Option<&str>,
    ) {
        if !self.is_round_chosen || self.round.index >= table.played.len() {
            self.round.index = table.played.len().saturating_sub(1);
        }
        self.rows.set_entries(table.rows.iter().map(|row| row.player));
        let keys = [
            Some("Arrows choose"),
            self.subject(table).map(|_| "Enter plays back"),
            link.map(|_| "y copies the link"),
            Some("Esc goes back"),
        ];
        let block =
            frame_with("Table", &keys.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        let inner = block.inner(area);
        frame.render_widget(block, area);

        let above = wrapped(situation, inner.width);
        let below = [table::scoring(table.mode)]
            .into_iter()
            .chain(link)
            .flat_map(|it| wrapped(it, inner.width));
        let below = Text::from_iter(below);
        let heights = [
            Length(above.len() as u16),
            Length(1),
            Fill(1),
            Length(1),
            Length(below.height() as u16),
        ];
        let [top, heading, list, round, bottom] = Layout::vertical(heights).areas(inner);
        frame.render_widget(Text::from(above).bold(), top);
        frame.render_widget(below, bottom);

        // The list starts each row with two columns for its selection.
        let columns =
            Columns::new(table, usize::from(inner.width).saturating_sub(2), self.round.index);
        frame.render_widget(format!("  {}", columns.heading(table.mode)).bold(), heading);
        self.rows.draw(frame, list, lines(table, &columns, self.you));
        if let Some(row) = self.rows.index().and_then(|index| table.rows.get(index)) {
            self.round.draw(frame, round, &table::round_of(table, row, self.round.index));
        }
    }
}

/// A line for each row, with that of `you` in bold.
pub fn lines(
    table: &Table,
    columns: &Columns,
    you: Option<PlayerId>,
) -> impl Iterator<Item = Line<'static>> {
    table.rows.iter().map(move |row| {
        let line = Line::from(columns.row(table, row, you));
        if Some(row.player) == you { line.bold() } else { line }
    })
}

/// Shows a table from an archive, and keeps it current. Returns the way to a board that the user wants to retry.
pub async fn run(
    terminal: &mut Terminal,
    archive: &Archive,
    id: Uuid,
) -> Result<Option<Entrance>, Failure> {
    let Some(mut table) = terminal.unless_cancelled(archive.table(id)).await.transpose()? else {
        return Ok(None);
    };
    let link = archive.reference(Kind::Table, id);
    let mut view = TableView::new(&table, None);
    let mut message = None;
    let refresh = || sleep(REFRESH).then(|()| archive.table(id));
    let mut fetching = Box::pin(refresh());
    loop {
        let situation = message.clone().unwrap_or_else(|| format!("{}.", table::stage(&table)));
        terminal
            .draw(|frame, _| view.draw(frame, frame.area(), &table, &situation, Some(&link)))?;
        let input = tokio::select! {
            input = terminal.input(is_scrolling) => input,
            fetched = &mut fetching, if !table.finished => {
                // The table in hand is better than none, until the server is back.
                message = fetched.map(|fetched| table = fetched).err().map(crate::news::sentence);
                fetching.set(refresh());
                continue;
            }
        };
        let Some(input) = input.filter(|input| !input.is_back()) else { return Ok(None) };
        message.take_if(|_| input.key().is_some());
        if input.code() == Some(KeyCode::Char('y')) {
            message = Some(copy(&link).to_owned());
        }
        if let Some(subject) = view.handle(&input, &table)
            && let retry @ Some(_) = playback::offer(terminal, archive, subject, &mut message).await
        {
            return Ok(retry);
        }
    }
}
