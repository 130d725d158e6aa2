//! What plain mode says about the room and a result, on standard error.

use cosweep_protocol::Reach;

use crate::failure::say;
use crate::link::Kind;
use crate::seated::Seated;
use crate::{invitation, news};

pub fn arrival(seated: &Seated) {
    let Seated { room, invitation, advice, warning, .. } = seated;
    let names: Vec<&str> = room.members.values().map(|member| &*member.name).collect();
    let (size, mines) = (room.game.board.size(), news::count(room.game.mines, "mine", "mines"));
    say(format!("Room {}: {size} with {mines}. Here: {}.", room.code, names.join(", ")));
    if let Some(day) = &room.game.daily {
        return say(news::daily::rules(day));
    }
    say(format!("{}: {}", invitation::audience(invitation), invitation::command(invitation)));
    let in_browser = invitation.server.reach() != Reach::Machine;
    let team = room.members.get(&room.you).and_then(|you| you.team);
    say_all([
        advice.map(str::to_owned),
        in_browser.then(|| "The link opens in a browser, too.".to_owned()),
        warning.clone(),
        room.settings.wall.then(|| news::WALL_NOTICE.to_owned()),
        team.map(|team| format!("You are in team {team}.")),
        news::tournament::situation(room),
        news::late_arrival(room),
        seated.repeat().map(news::progress::to_beat),
    ]);
}

pub fn result(seated: &Seated) {
    let line = |label, kind, id| format!("{label}: {}", seated.reference(kind, id));
    say_all([
        seated.challenge_outcome(),
        seated.should_retry().then(|| "To try this board again, type: retry".to_owned()),
        seated.ranking(),
        seated.lasting_recording().map(|game| line("Recording", Kind::Recording, game)),
        seated.finished_race().map(|race| line("The whole race", Kind::Race, race)),
    ]);
}

/// How the result compares with others.
pub fn comparison(seated: &Seated) {
    say_all([seated.placing()]);
    if let Some(top) = &seated.comparison.answer.daily {
        say(news::daily::streak(top));
        news::daily::share(top).iter().for_each(say);
    }
}

pub fn table_link(seated: &Seated) {
    say_all([seated.table_reference().map(|it| format!("Table: {it}"))]);
}

pub fn table(seated: &Seated) -> Result<(), &'static str> {
    let table = seated.room.table.as_ref().ok_or("this room has no tournament")?;
    news::table::text(table, Some(seated.room.you)).iter().for_each(say);
    table_link(seated);
    Ok(())
}

pub fn challenge(seated: &Seated) -> Result<(), &'static str> {
    let challenge = seated.challenge().ok_or("there is no finished board that can be passed on")?;
    say(format!("{}\n{}\n{}", challenge.introduction, challenge.text, challenge.advice));
    Ok(())
}

fn say_all(lines: impl IntoIterator<Item = Option<String>>) {
    lines.into_iter().flatten().for_each(say);
}
