//! A board from a file: rows of `*` and `.`, one case of judge input, or MBF.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use cosweep::Lines;
use cosweep_engine::Layout;
use cosweep_protocol::text::is_invisible;
use cosweep_protocol::{BoardSpec, Mode, Pos, Size, Whole};

use crate::failure::Failure;
use crate::source::unreadable;

/// Far above the largest layout, even in UTF-16 with spaces between its cells.
const LARGEST_FILE: u64 = 4 << 20;

pub fn read(path: &Path) -> Result<BoardSpec, Failure> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(path, &error))?;
    let is_mbf = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("mbf"));
    let board = if is_mbf { from_mbf(&bytes).map(BoardSpec::layout) } else { from_text(bytes) };
    let checked =
        |board: BoardSpec| board.to_board(Mode::Coop).map(|_| board).map_err(|it| it.message);
    board.and_then(checked).map_err(|fault| Failure::Input(format!("{}: {fault}", path.display())))
}

/// Judge input has its number of cases and its click before the rows.
fn from_text(bytes: Vec<u8>) -> Result<BoardSpec, String> {
    let mut lines = Lines::decoding(Cursor::new(bytes));
    let mut numbers = Vec::new();
    let mut rows = Vec::new();
    while lines.advance().map_err(|error| error.to_string())? {
        let words = lines.text().split(is_invisible).filter(|word| !word.is_empty());
        match words.clone().map(str::parse).collect::<Result<Vec<u32>, _>>() {
            Ok(line) if rows.is_empty() || line.is_empty() => numbers.extend(line),
            _ => rows.push(words.collect()),
        }
    }
    if rows.is_empty() {
        return Err("it has no rows of '*' and '.'".to_owned());
    }
    let first = match numbers[..] {
        [] => None,
        [1, row, col] => Some([Whole(row), Whole(col)]),
        [cases, _, _] if cases > 1 => {
            return Err(format!("it has {cases} cases, but a layout takes only one case"));
        }
        _ => {
            return Err("only a count of 1 and a click's row and column may come before the rows"
                .to_owned());
        }
    };
    Ok(BoardSpec { first, ..BoardSpec::layout(rows) })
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
