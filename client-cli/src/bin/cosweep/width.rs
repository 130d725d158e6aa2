//! Fits text to a number of the terminal's columns.

use ratatui::text::Span;

/// `text` in at most `width` columns.
pub fn shortened(text: &str, width: usize) -> String {
    if Span::raw(text).width() <= width {
        return text.to_owned();
    }
    let mut kept = text.to_owned();
    while Span::raw(&kept).width() >= width && kept.pop().is_some() {}
    kept + "…"
}

/// `text` in exactly `width` columns, for a table.
pub fn column(text: &str, width: usize) -> String {
    let text = shortened(text, width);
    let gap = width.saturating_sub(Span::raw(&text).width());
    text + &" ".repeat(gap)
}
