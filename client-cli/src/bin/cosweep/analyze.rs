//! `analyze`: the exact chance of a mine in each closed cell of some grids.

use std::io::{self, BufWriter, IsTerminal, Write};

use cosweep::Lines;
use cosweep_protocol::text::is_invisible;
use cosweep_protocol::{Board, Cell, Size};
use cosweep_solver::Position;
use crossterm::style::{Color, Stylize};

use crate::args::AnalyzeArgs;
use crate::failure::{Failure, say};
use crate::source::Source;

/// From safe to certain, in steps that also differ in lightness.
const HEAT: [u8; 8] = [195, 159, 229, 222, 215, 209, 203, 167];
const SAFE: u8 = 48;
const MINE: u8 = 244;

struct Grid {
    size: Size,
    cells: Vec<Cell>,
    first_line: u64,
}

pub fn run(args: AnalyzeArgs) -> Result<(), Failure> {
    let source = Source(args.input);
    let (mut lines, mut output) = (source.open()?, BufWriter::new(io::stdout().lock()));
    let has_colour =
        io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    for number in 1.. {
        let placed =
            |line, fault| Failure::Input(format!("{source}, line {line}, grid {number}: {fault}"));
        let grid = match read(&mut lines).map_err(|fault| placed(lines.number(), fault))? {
            Some(grid) => grid,
            None if number == 1 => return Err(Failure::Input(format!("{source} holds no grid"))),
            None => break,
        };
        let odds =
            Position::showing(grid.size, args.mines, grid.cells.iter().copied()).probabilities();
        let odds = odds.map_err(|fault| placed(grid.first_line, fault.to_string()))?;
        if args.json {
            let rows: Vec<_> = odds.chunks(grid.size.cols as usize).collect();
            writeln!(output, "{}", serde_json::json!({ "probabilities": rows }))?;
        } else {
            output.write_all(if number == 1 { b"" } else { b"\n" })?;
            draw(&grid, &odds, has_colour, &mut output)?;
        }
        output.flush()?;
    }
    if !args.json {
        say(
            "Closed cells show their chance of a mine: S is safe, * a mine, and the rest in percent.",
        );
    }
    Ok(())
}

fn read(lines: &mut Lines) -> Result<Option<Grid>, String> {
    let mut grid = Grid { size: Size::new(0, 0), cells: Vec::new(), first_line: 0 };
    while lines.advance().map_err(|error| error.to_string())? {
        let before = grid.cells.len();
        for glyph in lines.text().chars().filter(|&glyph| !is_invisible(glyph)) {
            let cell = u8::try_from(glyph).ok().and_then(Cell::from_glyph);
            grid.cells
                .push(cell.ok_or_else(|| format!("{glyph:?} is no cell; a cell is # or a digit"))?);
        }
        match ((grid.cells.len() - before) as u32, grid.size.cols) {
            (0, 0) => continue,
            (0, _) => break,
            (cols, 0) => (grid.size.cols, grid.first_line) = (cols, lines.number()),
            (found, cols) if found != cols => {
                return Err(format!("the row has {found} cells, but the first has {cols}"));
            }
            _ => {}
        }
        grid.size.rows += 1;
        if !grid.size.fits(Board::LONGEST_SIDE) {
            return Err(format!("a grid has up to {0} rows and {0} columns", Board::LONGEST_SIDE));
        }
    }
    Ok(Some(grid).filter(|grid| !grid.cells.is_empty()))
}

fn draw(
    grid: &Grid,
    odds: &[Option<f64>],
    has_colour: bool,
    output: &mut impl Write,
) -> io::Result<()> {
    for (index, (cell, odds)) in grid.cells.iter().zip(odds).enumerate() {
        let (text, heat) = match *odds {
            None if *cell == Cell::Open(0) => (".".to_owned(), None),
            None => (char::from(cell.glyph()).to_string(), None),
            Some(0.0) => ("S".to_owned(), Some(SAFE)),
            Some(1.0) => ("*".to_owned(), Some(MINE)),
            // Two digits tell odds from an open cell's number, and never claim certainty.
            Some(mine) => {
                let heat = HEAT[(mine.sqrt() * HEAT.len() as f64) as usize % HEAT.len()];
                (format!("{:02.0}", (mine * 100.0).clamp(1.0, 99.0)), Some(heat))
            }
        };
        let text = format!("{text:>2} ");
        match heat.filter(|_| has_colour) {
            Some(heat) => {
                write!(output, "{}", text.with(Color::AnsiValue(16)).on(Color::AnsiValue(heat)))?;
            }
            None => write!(output, "{text}")?,
        }
        if grid.size.pos(index).col == grid.size.cols {
            writeln!(output)?;
        }
    }
    Ok(())
}
