//! `replay`: an online judge's cases, each played as a game over the socket.

mod pipeline;
mod plan;
mod verdict;

use std::io::{self, BufWriter, IsTerminal, Write};

use cosweep_protocol::{Cell, Pos, Size};

use crate::args::ReplayArgs;
use crate::built_in::BuiltIn;
use crate::failure::{Failure, say};
use crate::news::count;
use crate::progress;
use crate::source::Source;
use pipeline::{Pipeline, Played, Step};
use plan::{Answer, Job};
use verdict::{Judge, Verdict};

const OUTPUT_BUFFER_BYTES: usize = 64 << 10;

pub fn run(args: ReplayArgs) -> Result<(), Failure> {
    if args.inputs.is_empty() && args.expect.is_none() && io::stdin().is_terminal() {
        say("Reading judge input from the terminal. Name a file instead, or end with Ctrl-D.");
    }
    let jobs = plan::plan(args.inputs, args.expect)?;
    let (server, _built_in) = BuiltIn::unless_given(args.server)?;
    let inputs = jobs.iter().flat_map(|job| job.inputs.clone()).collect();
    let mut replay =
        Replay { pipeline: Pipeline::start(server, inputs, args.size), size: args.size };
    match &jobs[..] {
        [Job { inputs, answer: Answer::Print }] => replay.print(inputs),
        [job] => replay.judge(job),
        _ => replay.judge_all(&jobs),
    }
}

struct Replay {
    pipeline: Pipeline,
    size: Size,
}

/// One case's answer.
struct Grid<'a> {
    /// In reading order.
    cells: &'a [u8],
    click: Pos,
    /// No other grid is ready yet.
    is_last_for_now: bool,
}

impl Replay {
    fn print(&mut self, inputs: &[Source]) -> Result<(), Failure> {
        let cols = self.size.cols as usize;
        let mut output = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock());
        let mut gap = "";
        let printed = self.for_each_grid(inputs, !io::stdout().is_terminal(), |grid| {
            output.write_all(std::mem::replace(&mut gap, "\n").as_bytes())?;
            for row in grid.cells.chunks(cols) {
                output.write_all(row)?;
                output.write_all(b"\n")?;
            }
            if grid.is_last_for_now {
                output.flush()?;
            }
            Ok(())
        });
        printed.and(output.flush().map_err(Failure::from))
    }

    fn judge_all(&mut self, jobs: &[Job]) -> Result<(), Failure> {
        let (mut accepted, mut worst) = (0, Ok(()));
        for job in jobs {
            match self.judge(job) {
                Ok(()) => accepted += 1,
                Err(Failure::WrongAnswer) => worst = worst.and(Err(Failure::WrongAnswer)),
                Err(failure @ Failure::Input(_)) => {
                    _ = failure.report();
                    worst = Err(Failure::Reported);
                }
                Err(failure) => return Err(failure),
            }
        }
        say(format!("{accepted} of {} files accepted", jobs.len()));
        worst
    }

    /// Whatever the outcome, it takes the job's inputs off the pipeline if there is just one.
    fn judge(&mut self, Job { inputs, answer }: &Job) -> Result<(), Failure> {
        let name = inputs.iter().map(Source::to_string).collect::<Vec<_>>().join(", ");
        let mut judge = match answer {
            Answer::Expect(answer) => Judge::new(answer),
            _ => Err(Failure::Input(format!("{name} has no .ans or .out of the same name"))),
        };
        let size = self.size;
        self.for_each_grid(inputs, true, |grid| {
            if let Ok(Err(failure)) =
                judge.as_mut().map(|judge| judge.compare(grid.cells, size, grid.click))
            {
                judge = Err(failure);
            }
            Ok(())
        })?;
        let (verdict, outcome) = match judge?.verdict()? {
            Verdict::Accepted { cases } => {
                (format!("accepted, {}", count(cases, "case", "cases")), Ok(()))
            }
            Verdict::WrongAnswer(how) => (format!("wrong answer {how}"), Err(Failure::WrongAnswer)),
            Verdict::PresentationError(how) => {
                (format!("presentation error: {how}"), Err(Failure::WrongAnswer))
            }
        };
        say(format!("{name}: {verdict}"));
        outcome
    }

    fn for_each_grid(
        &mut self,
        inputs: &[Source],
        shows_progress: bool,
        mut take: impl FnMut(Grid<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut cells = Vec::new();
        for input in inputs {
            let (mut total, mut done, mut progress) = (0, 0, None);
            loop {
                let Played { click, board } = match self.pipeline.next()? {
                    Step::Case(played) => played,
                    Step::Start { announced } => {
                        total = announced;
                        continue;
                    }
                    Step::End(outcome) => break outcome?,
                };
                cells.clear();
                board.rows().for_each(|row| cells.extend(row.iter().copied().map(judged)));
                let is_last_for_now = self.pipeline.is_drained();
                take(Grid { cells: &cells, click, is_last_for_now })?;
                done += 1;
                // A short input arrives whole, and so gets no bar.
                if is_last_for_now && shows_progress && done < total {
                    progress
                        .get_or_insert_with(|| progress::bar(input.to_string(), total, "cases"))
                        .set_position(done);
                }
            }
        }
        Ok(())
    }
}

/// A win flags the mines, but the judge has only closed cells and numbers.
fn judged(glyph: u8) -> u8 {
    if glyph == Cell::FLAG.glyph() { Cell::UNTOUCHED.glyph() } else { glyph }
}
