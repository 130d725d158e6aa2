//! Plain mode: moves come in as lines, grids go to standard output, and words to standard error.

mod order;

use std::io::{self, IsTerminal, Write};
use std::pin::pin;
use std::thread;
use std::time::Duration;

use cosweep::{Lines, Update};
use cosweep_protocol::request::Remove;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{BoardView, Command, ErrorCode, Event, Reach};
use cosweep_server::stop_signal;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::failure::{Failure, say};
use crate::seated::Seated;
use crate::{invitation, news};
use order::Order;

/// How long a lost server is waited for.
const PATIENCE: Duration = Duration::from_secs(15);

/// A line's number, and what it orders or why it orders nothing.
type Line = (u64, Result<Order, String>);

struct Plain {
    seated: Seated,
    is_script: bool,
    /// The line that is being carried out.
    line: u64,
    has_bad_line: bool,
    has_printed: bool,
    awaits_the_end: bool,
    /// Why the connection is down, and when to give it up.
    outage: Option<(cosweep::Error, Instant)>,
}

pub async fn run(seated: Seated) -> Result<(), Failure> {
    let mut plain = Plain {
        seated,
        is_script: !io::stdin().is_terminal(),
        line: 0,
        has_bad_line: false,
        has_printed: false,
        awaits_the_end: false,
        outage: None,
    };
    let outcome = plain.play().await;
    if plain.outage.is_none() {
        plain.seated.leave().await;
    }
    outcome?;
    match plain.outage {
        Some((cause, _)) => Err(cause.into()),
        None if plain.has_bad_line => Err(Failure::Reported),
        None => Ok(()),
    }
}

impl Plain {
    async fn play(&mut self) -> Result<(), Failure> {
        let mut stop = pin!(stop_signal()?);
        self.greet();
        self.print_grid()?;
        let mut lines = read_lines(self.is_script);
        loop {
            let room = &self.seated.room;
            self.awaits_the_end &= !room.is_over();
            // A script can't see a countdown end, or its turn come.
            let awaits_its_turn = self.is_script
                && room.standings.as_ref().is_some_and(|it| {
                    it.phase == Phase::Countdown
                        || it.phase == Phase::Waiting && it.ms_left.is_some()
                        || room.is_entered() && it.turn.is_some_and(|turn| turn != room.you)
                });
            // Each line is answered before the next is read, so its grid shows what it did.
            let takes_a_line =
                self.seated.session.is_idle() && !self.awaits_the_end && !awaits_its_turn;
            let give_up = self.outage.as_ref().map(|&(_, at)| at);
            tokio::select! {
                update = self.seated.session.next() => self.take_update(update?)?,
                line = lines.recv(), if takes_a_line => match line {
                    None | Some((_, Ok(Order::Quit))) => return Ok(()),
                    Some(line) => self.take_line(line),
                },
                () = sleep_until(give_up.unwrap_or_else(Instant::now)), if give_up.is_some() => {
                    return Ok(());
                }
                () = &mut stop => return Ok(()),
            }
        }
    }

    fn greet(&self) {
        let Seated { room, invitation, advice, .. } = &self.seated;
        let names: Vec<&str> = room.members.values().map(|member| &*member.name).collect();
        let (size, mines) = (room.game.board.size(), news::count(room.game.mines, "mine", "mines"));
        say(format!("Room {}: {size} with {mines}. Here: {}.", room.code, names.join(", ")));
        say(format!("{}: {}", invitation::audience(invitation), invitation::command(invitation)));
        if let Some(advice) = advice {
            say(advice);
        }
        if invitation.server.reach() != Reach::Machine {
            say("The link opens in a browser, too.");
        }
        if !self.is_script {
            say(format!("\n{}\n", order::HELP));
        }
    }

    fn take_line(&mut self, (number, order): Line) {
        self.line = number;
        let game = self.seated.room.game.number;
        let session = &mut self.seated.session;
        match order {
            Ok(Order::Move(pos, action)) => {
                session.send(Command::for_move(pos, action, Some(game)));
            }
            Ok(Order::NewGame) => self.seated.restart(Default::default()),
            Ok(Order::Send(command)) => session.send(command),
            Ok(Order::Remove(name)) => {
                let room = &self.seated.room;
                // Of two with one name, the impostor is the later.
                match room
                    .members
                    .values()
                    .rfind(|member| member.name == name && member.player != room.you)
                {
                    Some(member) => session.send(Command::Remove(Remove { player: member.player })),
                    None => self.complain(&format!("nobody else here is called {name:?}")),
                }
            }
            Ok(Order::Wait) => self.awaits_the_end = true,
            Ok(Order::Help | Order::Quit) => say(order::HELP),
            Err(fault) => self.complain(&fault),
        }
    }

    fn take_update(&mut self, update: Update) -> Result<(), Failure> {
        let (event, answered) = match update {
            Update::Event { event, answered } => (event, answered),
            Update::Interrupted(cause) => {
                say(format!("Reconnecting ({cause})."));
                self.outage = Some((cause, Instant::now() + PATIENCE));
                return Ok(());
            }
        };
        self.outage = None;
        let is_answer = answered.is_some();
        match &event {
            Event::Error(_) if matches!(answered, Some(Command::Review(_))) => return Ok(()),
            Event::Error(refused) => match refused.refusal.code {
                // A script can't know what the board or another player will do to its game.
                ErrorCode::GameOver | ErrorCode::StaleGame => {
                    say(format!("Not played: {}.", refused.refusal));
                }
                _ => self.complain(&refused.refusal.to_string()),
            },
            Event::Diff(_) | Event::Game(_) | Event::Chat(_) if is_answer => {}
            _ => _ = news::of(&event, &self.seated.room).inspect(|news| say(news)),
        }
        self.seated.apply(&event)?;
        match event {
            Event::Standings(standings) if standings.phase == Phase::Over => {
                say(format!("{}.", news::scores(&standings, self.seated.room.mode)));
                self.sum_up();
                Ok(())
            }
            Event::Diff(diff) if diff.result.is_some() && self.seated.room.standings.is_none() => {
                self.print_grid()?;
                self.sum_up();
                Ok(())
            }
            Event::Diff(_) | Event::Game(_) | Event::Joined(_) => Ok(self.print_grid()?),
            Event::Ok(_) | Event::Error(_) if is_answer => Ok(self.print_grid()?),
            _ => Ok(()),
        }
    }

    fn sum_up(&self) {
        self.seated.ranking().inspect(|ranking| say(ranking));
        let link = self
            .seated
            .lasting_recording()
            .map(|game| self.seated.reference(crate::link::Kind::Recording, game));
        link.inspect(|link| say(format!("Recording: {link}")));
    }

    fn complain(&mut self, fault: &str) {
        self.has_bad_line |= self.is_script;
        let place = if self.is_script { format!("line {}: ", self.line) } else { String::new() };
        say(format!("cosweep: {place}{fault}"));
    }

    fn print_grid(&mut self) -> io::Result<()> {
        let gap = if std::mem::replace(&mut self.has_printed, true) { "\n" } else { "" };
        let game = &self.seated.room.game;
        let closed = game.paused.then(|| BoardView::new(game.board.size()).ok()).flatten();
        io::stdout()
            .write_all(format!("{gap}{}", closed.as_ref().unwrap_or(&game.board)).as_bytes())?;
        say(news::standing(&self.seated.room));
        news::starting_hint(&self.seated.room).inspect(|hint| say(news::advice(hint, &game.board)));
        Ok(())
    }
}

/// Reads standard input on a thread of its own, which ends with the process.
fn read_lines(is_script: bool) -> mpsc::Receiver<Line> {
    let (sender, receiver) = mpsc::channel(1);
    thread::spawn(move || {
        let mut lines =
            if is_script { Lines::decoding(io::stdin()) } else { Lines::utf8(io::stdin()) };
        loop {
            match lines.advance() {
                Ok(true) => {
                    if let Some(order) = order::parse(lines.text()).transpose() {
                        sender.blocking_send((lines.number(), order)).ok()?;
                    }
                }
                Ok(false) => return Some(()),
                Err(error) => {
                    return sender.blocking_send((lines.number(), Err(error.to_string()))).ok();
                }
            }
        }
    });
    receiver
}
