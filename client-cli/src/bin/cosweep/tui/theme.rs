//! Colours and symbols.
//!
//! Colour appears only on backgrounds that are painted here, and all other text is in the
//! terminal's own colours, so either theme is readable on any terminal. No meaning rests on colour
//! alone. Screens are drawn in the dark theme, and [`Theme::adapt`] converts the finished frame.

use std::env;

use cosweep_protocol::event::Member;
use cosweep_protocol::{Cell, Mark};
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::config::ThemeChoice;

const DARK: Color = Color::Indexed(234);
const LIGHT: Color = Color::Indexed(255);
const AMBER: Color = Color::Indexed(220);
const RUST: Color = Color::Indexed(160);

/// Okabe and Ito's palette for colour-blind readers, as near as 256 colours come, with white in
/// place of black.
const PLAYERS: [u8; Member::COLOURS as usize] = [214, 74, 36, 175, 227, 33, 202, 253];
/// For `0` to `8`.
const NUMBERS: [u8; 9] = [239, 75, 43, 209, 147, 222, 123, 255, 250];

/// The light theme's replacements for the backgrounds of the board, the cursor and the bars.
const LIGHT_BACKGROUNDS: [(u8, u8); 3] = [(234, 255), (239, 251), (237, 252)];
/// The light theme's replacements for the colours that are drawn on those backgrounds.
#[rustfmt::skip]
const LIGHT_FOREGROUNDS: [(u8, u8); 20] = [
    (214, 130), (74, 31), (36, 29), (175, 132), (227, 100), (33, 26), (202, 166), (253, 236),
    (239, 248), (75, 26), (43, 28), (209, 160), (147, 54), (222, 94), (123, 30), (255, 232), (250, 240),
    (246, 243), (203, 160), (117, 25),
];

pub const BOARD: Style = Style::new().bg(DARK).fg(Color::Indexed(246));
pub const BAR: Style = Style::new().bg(Color::Indexed(237)).fg(LIGHT);
pub const GOOD: Style = Style::new().bg(Color::Indexed(29)).fg(LIGHT).bold();
pub const BAD: Style = Style::new().bg(RUST).fg(LIGHT).bold();
pub const WARNING: Style = Style::new().bg(AMBER).fg(DARK).bold();
/// The numbers that prove a hint.
pub const EVIDENCE: Style = Style::new().bg(DARK).fg(Color::Indexed(117)).bold().reversed();
/// Behind your own cursor, and behind the part of the minimap that is in view.
pub const CURSOR_BACKGROUND: Color = Color::Indexed(239);
pub const FLASH: Style = Style::new().bg(Color::Black).fg(AMBER).reversed();

#[derive(Clone, Copy)]
pub struct Theme {
    is_ascii: bool,
    has_colour: bool,
    is_light: bool,
}

impl Theme {
    pub fn new(choice: ThemeChoice, is_ascii: bool) -> Self {
        let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set).unwrap_or_default();
        let has_unicode = cfg!(windows) || locale.to_lowercase().replace('-', "").contains("utf8");
        let is_light = match choice {
            // Terminals that set this variable end it with their background: 7 and 15 are white.
            ThemeChoice::Auto => {
                set("COLORFGBG").is_some_and(|it| it.ends_with(";7") || it.ends_with(";15"))
            }
            ThemeChoice::Light => true,
            ThemeChoice::Dark => false,
        };
        Self { is_ascii: is_ascii || !has_unicode, has_colour: set("NO_COLOR").is_none(), is_light }
    }

    /// How `cell` is drawn. `colour` is that of a flag's owner.
    pub fn cell(self, cell: Cell, colour: Option<u8>) -> (char, Style) {
        let plain = char::from(cell.glyph());
        let (symbol, style) = match cell {
            Cell::Closed(Mark::None) => ('■', BOARD),
            Cell::Closed(Mark::Flag) => ('⚑', player(colour).bold()),
            Cell::Closed(Mark::Question) => (plain, BOARD.fg(LIGHT).bold()),
            Cell::Open(0) => return (if self.is_ascii { '.' } else { '·' }, number(0)),
            Cell::Open(mines) => (plain, number(mines).bold()),
            Cell::Hit => (plain, Style::new().fg(RUST).bg(LIGHT).bold().reversed()),
            Cell::Mine => ('✱', BOARD.fg(Color::Indexed(203)).bold()),
            Cell::WrongFlag => (plain, WARNING.underlined()),
        };
        (if self.is_ascii { plain } else { symbol }, style)
    }

    /// A closed cell that is about to open.
    pub const PRESSED: (char, Style) = ('□', BOARD.fg(LIGHT));
    /// The cell that was safe when the game was lost.
    pub const SAFE: (char, Style) = ('✓', GOOD);

    /// `cell` as it looks on the board, for use in a line of text.
    pub fn sample(self, cell: Cell, colour: Option<u8>) -> Span<'static> {
        let (symbol, style) = self.cell(cell, colour);
        Span::styled(format!(" {symbol} "), style)
    }

    /// Converts a finished frame to the colours and characters that this terminal is to show.
    pub fn adapt(self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if self.is_light
                && let Some(background) = replacement(cell.bg, &LIGHT_BACKGROUNDS)
            {
                cell.bg = background;
                cell.fg = replacement(cell.fg, &LIGHT_FOREGROUNDS).unwrap_or(cell.fg);
            }
            if !self.has_colour {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
            if self.is_ascii && !cell.symbol().is_ascii() {
                cell.set_symbol(in_ascii(cell.symbol()));
            }
        }
    }
}

/// `text` for standard output, in ASCII unless the locale is UTF-8.
pub fn for_locale(text: &str) -> String {
    let is_ascii = Theme::new(ThemeChoice::Auto, false).is_ascii;
    let symbols = text.split_inclusive(|_| true);
    symbols.map(|it| if is_ascii && !it.is_ascii() { in_ascii(it) } else { it }).collect()
}

fn replacement(colour: Color, table: &[(u8, u8)]) -> Option<Color> {
    let &(_, light) = table.iter().find(|&&(dark, _)| Color::Indexed(dark) == colour)?;
    Some(Color::Indexed(light))
}

fn number(mines: u8) -> Style {
    BOARD.fg(Color::Indexed(NUMBERS[usize::from(mines)]))
}

/// A player's colour, on the board's background.
pub fn player(colour: Option<u8>) -> Style {
    BOARD
        .fg(colour
            .map_or(LIGHT, |colour| Color::Indexed(PLAYERS[usize::from(colour) % PLAYERS.len()])))
}

/// A team's colour, which only ever goes with its number.
pub fn team_colour(team: u8) -> Option<u8> {
    team.checked_sub(1)
}

fn in_ascii(symbol: &str) -> &'static str {
    match symbol {
        "─" | "·" | "░" => "-",
        "│" => "|",
        "╭" | "╮" | "╰" | "╯" => "+",
        "━" => "=",
        "┃" | "█" => "#",
        "▄" => ".",
        "‹" => "<",
        "›" => ">",
        "●" => "*",
        "…" => "~",
        "□" => "_",
        "✓" => "s",
        _ => "?",
    }
}
