//! Colours and symbols.
//!
//! Colour appears only on backgrounds that are painted here, and all other text is in the
//! terminal's own colours, so light and dark terminals read alike. No meaning rests on colour alone.

use std::env;

use cosweep_protocol::event::Member;
use cosweep_protocol::{Cell, Mark};
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};
use ratatui::text::Span;

const DARK: Color = Color::Indexed(234);
const LIGHT: Color = Color::Indexed(255);
const AMBER: Color = Color::Indexed(220);
const RUST: Color = Color::Indexed(160);

/// Okabe and Ito's palette for colour-blind readers, as near as 256 colours come, with white in
/// place of black.
const PLAYERS: [u8; Member::COLOURS as usize] = [214, 74, 36, 175, 227, 33, 202, 253];
/// For `0` to `8`.
const NUMBERS: [u8; 9] = [239, 75, 43, 209, 147, 222, 123, 255, 250];

pub const BOARD: Style = Style::new().bg(DARK).fg(Color::Indexed(246));
pub const BAR: Style = Style::new().bg(Color::Indexed(237)).fg(LIGHT);
pub const GOOD: Style = Style::new().bg(Color::Indexed(29)).fg(LIGHT).bold();
pub const BAD: Style = Style::new().bg(RUST).fg(LIGHT).bold();
pub const WARNING: Style = Style::new().bg(AMBER).fg(DARK).bold();
/// The numbers that prove a hint.
pub const EVIDENCE: Style = Style::new().bg(DARK).fg(Color::Indexed(117)).bold().reversed();
pub const FLASH: Style = Style::new().bg(DARK).fg(AMBER).reversed();

#[derive(Clone, Copy)]
pub struct Theme {
    is_ascii: bool,
    has_colour: bool,
}

impl Theme {
    pub fn from_environment(is_ascii: bool) -> Self {
        let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set).unwrap_or_default();
        let has_unicode = cfg!(windows) || locale.to_lowercase().replace('-', "").contains("utf8");
        Self { is_ascii: is_ascii || !has_unicode, has_colour: set("NO_COLOR").is_none() }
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

    /// `cell` as it looks on the board, for use in a line of text.
    pub fn sample(self, cell: Cell, colour: Option<u8>) -> Span<'static> {
        let (symbol, style) = self.cell(cell, colour);
        Span::styled(format!(" {symbol} "), style)
    }

    /// Takes out of a finished frame whatever this terminal can't or shouldn't show.
    pub fn restrict(self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if !self.has_colour {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
            if self.is_ascii && !cell.symbol().is_ascii() {
                cell.set_symbol(in_ascii(cell.symbol()));
            }
        }
    }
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

fn in_ascii(symbol: &str) -> &'static str {
    match symbol {
        "─" | "·" | "░" => "-",
        "│" => "|",
        "╭" | "╮" | "╰" | "╯" => "+",
        "━" => "=",
        "┃" | "█" => "#",
        "‹" => "<",
        "›" => ">",
        "●" => "*",
        "…" => "~",
        _ => "?",
    }
}
