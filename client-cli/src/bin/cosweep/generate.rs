//! `generate`: random boards, as judge input.

use std::io::{self, BufWriter, Write};

use cosweep::judge::Case;
use cosweep_protocol::{BoardSpec, Mode, Preset};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha12Rng;

use crate::args::GenerateArgs;
use crate::failure::Failure;

pub fn run(args: &GenerateArgs) -> Result<(), Failure> {
    let board = args.board.spec(BoardSpec::preset(Preset::Expert)).to_board(Mode::Coop)?;
    let mut rng = ChaCha12Rng::seed_from_u64(args.seed.unwrap_or_else(rand::random));
    let (size, mut output) = (board.size(), BufWriter::new(io::stdout().lock()));
    writeln!(output, "{}", args.count)?;
    for _ in 0..args.count {
        let click = size.pos(rng.random_range(0..size.area() as u32) as usize);
        let layout = cosweep_solver::lay(&board, click, &mut rng);
        let layout = layout.map_err(|error| Failure::Input(error.to_string()))?.rows();
        write!(output, "{}", Case { click, layout })?;
    }
    Ok(output.flush()?)
}
