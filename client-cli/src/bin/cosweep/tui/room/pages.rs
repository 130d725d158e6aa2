//! The screens of text that a room has: help, the invitation, a challenge and the full result.

use cosweep_protocol::{Mode, RoomView};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::result;
use super::state::RoomState;
use crate::config::{ChordStyle, Config, KeyAction};
use crate::seated::Seated;
use crate::tui::sharing;
use crate::tui::theme::Theme;
use crate::tui::widgets::wrapped;
use crate::{invitation, news};

const KEYS_WIDTH: u16 = 25;
/// Below this width, the help puts each meaning under its keys.
const TWO_COLUMNS: u16 = 68;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Help,
    Invitation,
    Challenge,
    Result,
}

impl Topic {
    pub fn opened_by(action: KeyAction, seated: &Seated) -> Option<Self> {
        let room = &seated.room;
        match action {
            KeyAction::Help => Some(Self::Help),
            KeyAction::Invite if !seated.is_daily() => Some(Self::Invitation),
            KeyAction::Challenge if seated.challenge().is_some() => Some(Self::Challenge),
            KeyAction::Result if room.game.result.is_some() || room.standings.is_some() => {
                Some(Self::Result)
            }
            _ => None,
        }
    }

    /// A page's own key closes it too, unless a word such as "see" would then reach a running game.
    pub fn is_closed_by(self, action: Option<KeyAction>, seated: &Seated) -> bool {
        action.and_then(|action| Self::opened_by(action, seated)) == Some(self)
            && (self == Self::Help || seated.room.game.status.is_over())
    }

    /// The page's title and its lines.
    pub fn text(
        self,
        state: &RoomState,
        config: &Config,
        theme: Theme,
        width: u16,
    ) -> (&'static str, Vec<Line<'static>>) {
        match self {
            Self::Help => ("Help", help(state.room(), config, width)),
            Self::Invitation => ("Invitation", invite(state, config, width)),
            Self::Challenge => {
                let key = config.keys.name(KeyAction::CopyLink);
                let lines = state.seated.challenge().map(|it| sharing::lines(&it, &key, width));
                (
                    "Challenge a friend",
                    lines.unwrap_or_else(|| wrapped("A new game has started.", width)),
                )
            }
            Self::Result if state.room().is_over() => {
                ("Result", result::lines(state, theme, width))
            }
            Self::Result => ("Standings", result::lines(state, theme, width)),
        }
    }
}

fn help(room: &RoomView, config: &Config, width: u16) -> Vec<Line<'static>> {
    use KeyAction::{
        Boards, Chord, Flag, Hint, Pause, RacePlayback, Restart, Retry, Table, Teammate,
    };
    let mode = room.mode;
    let is_used = |action| match action {
        Table => room.table.is_some(),
        Retry => room.table.is_none() && !room.quick,
        Boards | RacePlayback => mode == Mode::Race,
        Pause | Restart => mode == Mode::Coop,
        Teammate => mode == Mode::Coop || room.teams.is_some(),
        Flag | Chord | Hint => mode != Mode::Duel,
        _ => true,
    };
    let mouse: &[_] = match (mode, config.chord) {
        (Mode::Duel, _) => &[("Left click", "reveal a cell")],
        (_, chord) => &[
            (
                "Left click",
                if chord == ChordStyle::Click {
                    "reveal a cell, or chord a number"
                } else {
                    "reveal a cell"
                },
            ),
            ("Right click, Ctrl-click", "place, change or remove a flag"),
            ("Middle or both buttons", "chord"),
        ],
    };
    let fixed = [
        ("Wheel", "scroll; with Shift or Alt, sideways"),
        ("Ctrl-L", "draw the screen again"),
        ("Ctrl-Z", "return to the shell, until fg"),
    ];
    let keys =
        KeyAction::described().filter(|&(action, _)| is_used(action)).map(|(action, meaning)| {
            let keys: Vec<_> = config.keys.keys(action).map(|key| key.to_string()).collect();
            (keys.join(" "), meaning)
        });
    let others = mouse.iter().chain(&fixed).map(|&(input, meaning)| (input.to_owned(), meaning));
    let entry = |(keys, meaning): (String, &'static str)| match width {
        TWO_COLUMNS.. => {
            vec![Line::from(vec![format!("{keys:0$} ", KEYS_WIDTH.into()).bold(), meaning.into()])]
        }
        _ => [
            wrapped(&keys, width).into_iter().map(Stylize::bold).collect(),
            wrapped(meaning, width),
        ]
        .concat(),
    };
    let mut lines = wrapped(news::rules(mode), width);
    lines.push(Line::default());
    lines.extend(keys.chain(others).flat_map(entry));
    lines
}

fn invite(state: &RoomState, config: &Config, width: u16) -> Vec<Line<'static>> {
    let link = &state.seated.invitation;
    let mut lines =
        wrapped(&format!("{}, in a terminal or a browser:", invitation::audience(link)), width);
    lines.push(Line::default());
    for text in [invitation::command(link), link.to_string()] {
        lines.extend(wrapped(&text, width).into_iter().map(Stylize::bold));
        lines.push(Line::default());
    }
    let copy = config.keys.name(KeyAction::CopyLink);
    lines.extend(wrapped(
        &format!("Press {copy} to copy the link, or select it with the mouse."),
        width,
    ));
    lines.extend(state.seated.advice.iter().flat_map(|advice| wrapped(advice, width)));
    lines
}
