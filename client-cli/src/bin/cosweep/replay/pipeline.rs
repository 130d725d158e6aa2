//! Streams cases through a server. One thread reads them, another keeps a window of them in
//! flight, and the caller takes the grids in order. Every queue between them is bounded.

use std::collections::VecDeque;
use std::thread;

use cosweep::judge::{Case, Cases, Fault};
use cosweep::{Connection, Error};
use cosweep_protocol::request::{Create, Restart};
use cosweep_protocol::{
    BoardSpec, BoardView, Command, Event, Move, Pos, Preset, Request, RoomView, ServerUrl, Size,
};
use tokio::sync::mpsc;

use crate::failure::Failure;
use crate::source::Source;

/// The window holds this many cells' worth of cases, but no more cases than `MOST_CASES`.
const WINDOW_CELLS: usize = 1 << 20;
const MOST_CASES: usize = 1024;

/// An input travels as a `Start`, its cases and an `End`; one that can't be opened, as an `End`.
pub enum Step<C> {
    Start { announced: u64 },
    Case(C),
    End(Result<(), Failure>),
}

/// A case, as the server's diff left its board.
pub struct Played {
    pub click: Pos,
    pub board: BoardView,
}

type Batch = Result<Vec<Step<Played>>, Failure>;

pub struct Pipeline {
    batches: mpsc::Receiver<Batch>,
    batch: std::vec::IntoIter<Step<Played>>,
}

impl Pipeline {
    pub fn start(server: ServerUrl, inputs: Vec<Source>, size: Size) -> Self {
        let window = (WINDOW_CELLS / size.area()).clamp(2, MOST_CASES);
        let (case_sender, cases) = mpsc::channel(window);
        let (batch_sender, batches) = mpsc::channel(2);
        thread::spawn(move || inputs.iter().try_for_each(|input| read(input, size, &case_sender)));
        thread::spawn(move || {
            if let Err(failure) = crate::block_on(pump(&server, window, cases, &batch_sender)) {
                _ = batch_sender.blocking_send(Err(failure));
            }
        });
        Self { batches, batch: Vec::new().into_iter() }
    }

    /// Whether [`Pipeline::next`] may have to wait.
    pub fn is_drained(&self) -> bool {
        self.batch.len() == 0
    }

    /// The next step. The caller stops at the last input's `End`.
    pub fn next(&mut self) -> Result<Step<Played>, Failure> {
        loop {
            match self.batch.next() {
                Some(step) => return Ok(step),
                None => {
                    self.batch =
                        self.batches.blocking_recv().expect("every input has an end")?.into_iter();
                }
            }
        }
    }
}

/// Returns `None` once nobody is listening.
fn read(input: &Source, size: Size, steps: &mpsc::Sender<Step<Case>>) -> Option<()> {
    let send = |step| steps.blocking_send(step).ok();
    let placed = |fault: Fault| Failure::Input(format!("{input}, {fault}"));
    let mut cases = match input.open().and_then(|lines| Cases::new(lines, size).map_err(placed)) {
        Ok(cases) => cases,
        Err(failure) => return send(Step::End(Err(failure))),
    };
    send(Step::Start { announced: cases.announced() })?;
    loop {
        match cases.read() {
            Ok(Some(case)) => send(Step::Case(case))?,
            end => return send(Step::End(end.map(drop).map_err(placed))),
        }
    }
}

/// It reads the socket whatever else it waits for, so a slow pipe at either end loses no ping.
async fn pump(
    server: &ServerUrl,
    window: usize,
    mut cases: mpsc::Receiver<Step<Case>>,
    batches: &mpsc::Sender<Batch>,
) -> Result<(), Failure> {
    let mut room = ScratchRoom::open(server).await?;
    let (mut arrivals, mut is_reading) = (Vec::new(), true);
    while is_reading || room.len() > 0 {
        let space = window - room.len();
        // Work moves in quarters of the window, so that every stage has some at all times.
        let quarter = window.div_ceil(4);
        tokio::select! {
            biased;
            permit = batches.reserve(), if room.done.len() >= quarter || room.has_only_done() => {
                let Ok(permit) = permit else { break };
                permit.send(Ok(std::mem::take(&mut room.done)));
            }
            count = cases.recv_many(&mut arrivals, space), if is_reading && space >= quarter => {
                is_reading = count > 0;
                arrivals.drain(..).for_each(|step| room.send(step));
            }
            event = room.connection.receive() => room.take(event?)?,
        }
    }
    room.connection.close().await;
    Ok(())
}

/// A room in which each case is a `restart` with its layout, and a `reveal`.
struct ScratchRoom {
    connection: Connection,
    view: RoomView,
    /// Cases that await their diffs, and the steps that must not overtake them.
    in_flight: VecDeque<Step<Pos>>,
    done: Vec<Step<Played>>,
}

impl ScratchRoom {
    async fn open(server: &ServerUrl) -> Result<Self, Error> {
        let board = BoardSpec::preset(Preset::Beginner);
        let create =
            Create { name: "replay".to_owned(), board, scratch: true, ..Create::default() };
        let (connection, joined) = Connection::enter(server, Command::Create(create)).await?;
        let view = RoomView::new(&joined)?;
        Ok(Self { connection, view, in_flight: VecDeque::new(), done: Vec::new() })
    }

    fn len(&self) -> usize {
        self.in_flight.len() + self.done.len()
    }

    fn has_only_done(&self) -> bool {
        self.in_flight.is_empty() && !self.done.is_empty()
    }

    fn send(&mut self, step: Step<Case>) {
        self.in_flight.push_back(step.map(|Case { click, layout }| {
            let restart = Restart { board: Some(BoardSpec::layout(layout)), ..Restart::default() };
            for command in [Command::Restart(restart), Command::for_move(click, Move::Reveal, None)]
            {
                self.connection.send(&Request { command, id: None });
            }
            click
        }));
        self.complete(0);
    }

    fn take(&mut self, event: Event) -> Result<(), Error> {
        self.view.apply(&event)?;
        match event {
            Event::Error(refused) => return Err(refused.refusal.into()),
            Event::Diff(diff) if matches!(self.in_flight.front(), Some(&Step::Case(click)) if click == diff.at.into()) =>
            {
                self.complete(1);
            }
            Event::Diff(_) | Event::Ok(_) => {
                return Err(Error::Protocol("a click didn't get its own diff".to_owned()));
            }
            _ => {}
        }
        Ok(())
    }

    /// Passes on `cases` cases, and the steps that waited only for them.
    fn complete(&mut self, mut cases: usize) {
        while let Some(step) =
            self.in_flight.pop_front_if(|step| cases > 0 || !matches!(step, Step::Case(_)))
        {
            self.done.push(step.map(|click| {
                cases -= 1;
                Played { click, board: self.view.game.board.clone() }
            }));
        }
    }
}

impl<C> Step<C> {
    fn map<D>(self, convert: impl FnOnce(C) -> D) -> Step<D> {
        match self {
            Self::Start { announced } => Step::Start { announced },
            Self::Case(case) => Step::Case(convert(case)),
            Self::End(outcome) => Step::End(outcome),
        }
    }
}
