//! A bot in someone's room, at a person's pace.

use std::pin::pin;

use cosweep::{Session, Update};
use cosweep_protocol::request::Join;
use cosweep_protocol::{Command, Event, Invitation, Pos, RoomView, Strength};
use cosweep_room::{bot_move, bot_pause};
use cosweep_server::stop_signal;
use tokio::time::{Instant, sleep_until};

use crate::failure::{Failure, say};

pub async fn run(link: Invitation, strength: Strength) -> Result<(), Failure> {
    let mut stop = pin!(stop_signal()?);
    let join = Join {
        room: link.room.to_string(),
        name: strength.bot_name(),
        bot: true,
        ..Join::default()
    };
    let (mut session, joined) = Session::enter(link.server, Command::Join(join)).await?;
    let (mut room, mut near) = (RoomView::new(&joined)?, Pos::new(1, 1));
    say(format!("Playing in room {}. Ctrl-C leaves.", room.code));
    let (mut due, mut is_stuck) = (None, false);
    loop {
        let can_move = room.is_your_move() && session.is_idle() && !is_stuck;
        due = can_move
            .then(|| due.unwrap_or_else(|| Instant::now() + bot_pause(strength, room.mode)));
        tokio::select! {
            update = session.next() => if let Update::Event { event, .. } = update? {
                room.apply(&event)?;
                is_stuck &= matches!(event, Event::Cursors(_) | Event::Chat(_));
            },
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                let is_alone = room.members.values().all(|member| member.watch || member.bot);
                let command = bot_move(&room.game, room.mode, strength, near, is_alone, &mut rand::rng());
                near = command.as_ref().and_then(Command::as_move).map_or(near, |it| it.0);
                (due, is_stuck) = (None, command.is_none());
                command.into_iter().for_each(|command| session.send(command));
            }
            () = &mut stop => break,
        }
    }
    session.leave().await;
    Ok(())
}
