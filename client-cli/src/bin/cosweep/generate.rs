//! `generate`: random boards, as judge input.

use std::io::{self, BufWriter, Write};

use cosweep::judge::Case;
use cosweep_protocol::{BoardSpec, Mode, Preset};
use cosweep_room::SeededBoards;

use crate::args::GenerateArgs;
use crate::failure::Failure;

pub fn run(args: &GenerateArgs) -> Result<(), Failure> {
    let board = args.board.spec(BoardSpec::preset(Preset::Expert)).to_board(Mode::Coop)?;
    let mut boards = SeededBoards::new(args.seed.unwrap_or_else(rand::random));
    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "{}", args.count)?;
    for _ in 0..args.count {
        let (layout, click) = boards.lay(&board).map_err(|it| Failure::Input(it.message))?;
        write!(output, "{}", Case { click, layout: layout.rows() })?;
    }
    Ok(output.flush()?)
}
