//! Today's boards: the way into one, or else the user's result, and its leaderboard.

use cosweep_protocol::Preset;
use cosweep_protocol::daily::DailyTop;
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use uuid::Uuid;

use crate::archive::Archive;
use crate::entrance::Entrance;
use crate::failure::Failure;
use crate::news::daily;
use crate::tui::game_settings::BOARDS;
use crate::tui::terminal::{Terminal, copy};
use crate::tui::widgets::{Choice, Menu, frame_with, is_scrolling};

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    /// Plays the board, or copies the result once it is played.
    Own,
    Leader(Uuid),
}

struct Screen {
    preset: Choice<Option<Preset>>,
    menu: Menu<Entry>,
    message: &'static str,
}

/// Returns the way into a daily board, or `None` if the user goes back.
pub async fn run(
    terminal: &mut Terminal,
    archive: &Archive,
    preset: Option<Preset>,
) -> Result<Option<Entrance>, Failure> {
    let mut screen =
        Screen { preset: Choice::new(&BOARDS[..3]), menu: Menu::new(None), message: "" };
    screen.preset.choose(preset);
    loop {
        let asking = archive.daily(screen.preset.value().unwrap_or(Preset::Beginner), None, None);
        let Some(top) = terminal.unless_cancelled(asking).await.transpose()? else {
            return Ok(None);
        };
        screen.menu = Menu::new(None);
        screen.menu.set_entries(
            [Entry::Own]
                .into_iter()
                .chain(top.leaders.entries.iter().map(|it| Entry::Leader(it.game))),
        );
        loop {
            terminal.draw(|frame, _| screen.draw(frame, archive, &top))?;
            let Some(input) = terminal.input(is_scrolling).await.filter(|it| !it.is_back()) else {
                return Ok(None);
            };
            screen.message = if input.key().is_some() { "" } else { screen.message };
            if screen.preset.handle(&input, true) {
                break;
            }
            let wants_copy = input.code() == Some(KeyCode::Char('y'));
            match (screen.menu.handle(&input), crate::daily::entrance(archive, &top)) {
                (Some(Entry::Leader(_)), _) => {
                    screen.message = "Today's recordings open when the day ends.";
                }
                (Some(Entry::Own), entrance @ Some(_)) => return Ok(entrance),
                (picked, None) if picked.is_some() || wants_copy => {
                    screen.message = copy(&daily::share(&top).join("\n"));
                }
                _ => {}
            }
        }
    }
}

impl Screen {
    fn draw(&mut self, frame: &mut Frame<'_>, archive: &Archive, top: &DailyTop) {
        let block = frame_with(
            &format!("Daily board on {archive}"),
            "Arrows choose · Enter picks · Esc goes back",
        );
        let share = daily::share(top);
        let own = match &top.own {
            None => "Play today's board. You have one attempt.",
            Some(own) if own.status.is_over() => "Copy your result",
            Some(_) => "Go on with your attempt",
        };
        let mut lines: Vec<Line<'_>> =
            vec![daily::summary(top).into(), daily::streak(top).into(), "".into()];
        lines.extend(share.iter().map(|line| Line::from(&**line).bold()));
        let heights = [
            Length(2),
            Length(lines.len() as u16 + u16::from(!share.is_empty())),
            Fill(1),
            Length(1),
        ];
        let [presets, text, list, message] =
            Layout::vertical(heights).areas(block.inner(frame.area()));
        frame.render_widget(block, frame.area());
        self.preset.draw(frame, presets);
        frame.render_widget(Text::from(lines), text);
        let leaders = top.leaders.entries.iter().map(|leader| {
            let line = Line::from(daily::leader(leader));
            if leader.yours { line.bold() } else { line }
        });
        self.menu.draw(frame, list, [Line::from(own)].into_iter().chain(leaders));
        frame.render_widget(self.message.bold(), message);
    }
}
