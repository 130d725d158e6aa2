//! A board from a file: rows of `*` and `.`, or MBF.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use cosweep::Lines;
use cosweep_engine::Layout;
use cosweep_protocol::text::is_invisible;
use cosweep_protocol::{Board, Pos, Size};

use crate::failure::Failure;
use crate::source::unreadable;

/// Far above the largest layout, even in UTF-16 with spaces between its cells.
const LARGEST_FILE: u64 = 4 << 20;

pub fn read(path: &Path) -> Result<Vec<String>, Failure> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(path, &error))?;
    let is_mbf = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("mbf"));
    let rows = if is_mbf { from_mbf(&bytes) } else { from_text(bytes) };
    let rows =
        rows.and_then(|rows| Board::from_layout(&rows).map(|_| rows).map_err(|it| it.to_string()));
    rows.map_err(|fault| Failure::Input(format!("{}: {fault}", path.display())))
}

fn from_text(bytes: Vec<u8>) -> Result<Vec<String>, String> {
    let (mut lines, mut rows) = (Lines::decoding(Cursor::new(bytes)), Vec::new());
    while lines.advance().map_err(|error| error.to_string())? {
        rows.push(lines.text().replace(is_invisible, ""));
    }
    rows.retain(|row| !row.is_empty());
    // Judge input of one case starts with its count and its click.
    if rows.len() > 2 && rows[0] == "1" {
        rows.drain(..2);
    }
    Ok(rows)
}

/// Width, height, a big-endian count of mines, and then each mine's column and row, from 0.
fn from_mbf(bytes: &[u8]) -> Result<Vec<String>, String> {
    let [cols @ 1..=255, rows @ 1..=255, high, low, ref places @ ..] = *bytes else {
        return Err("an MBF file starts with a width, a height and a count of mines".to_owned());
    };
    let (size, count) =
        (Size::new(rows.into(), cols.into()), usize::from(u16::from_be_bytes([high, low])));
    if places.len() != 2 * count {
        return Err(format!(
            "by its count of mines it should have {} bytes, not {}",
            4 + 2 * count,
            bytes.len()
        ));
    }
    let mines =
        places.chunks(2).map(|place| Pos::new(u32::from(place[1]) + 1, u32::from(place[0]) + 1));
    if let Some(stray) = mines.clone().find(|&mine| !size.contains(mine)) {
        return Err(format!("the mine at {stray} is off the {size} board"));
    }
    let layout = Layout::from_mines(size, mines);
    if layout.mines().count() < count {
        Err("two mines are on one cell".to_owned())
    } else {
        Ok(layout.rows())
    }
}
