//! Asks before anything that ends a game, or changes it for other people.
//!
//! The answer is No until an arrow, Tab or the mouse picks another, so typed text can't say Yes. Only
//! someone who is alone can answer with `y`.

use cosweep_protocol::request::Restart;
use cosweep_protocol::standings::Phase;
use cosweep_protocol::{PlayerId, Preset, RoomView, Status, Strength};
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::widgets::{Block, Clear, Paragraph};

use super::state::RoomState;
use crate::config::KeyAction;
use crate::news;
use crate::tui::terminal::Input;
use crate::tui::theme;
use crate::tui::widgets::{Choice, wrapped};

/// Something that may need the player's consent.
#[derive(Clone, Copy, PartialEq)]
pub enum Proposal {
    /// On a preset, or else on the same kind of board.
    NewGame(Option<Preset>),
    /// Ends a tournament's running round, and starts nothing.
    EndRound,
    /// The finished board again.
    Retry,
    /// A new game with the settings in the host's form.
    ChangeGame(Change),
    AddBot(Strength),
    Remove(PlayerId),
    HandOver(PlayerId),
    Shuffle,
    SwitchWallOn,
    Quit,
}

/// What a change of the game does to a tournament that is under way.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    KeepsTournament,
    EndsTournament,
}

impl Change {
    pub fn of(restart: &Restart, room: &RoomView) -> Self {
        if news::tournament::is_under_way(room) && restart.rounds.is_some() {
            Self::EndsTournament
        } else {
            Self::KeepsTournament
        }
    }
}

impl Proposal {
    fn replaces_game(self) -> bool {
        matches!(self, Self::NewGame(_) | Self::EndRound | Self::Retry | Self::ChangeGame(_))
    }

    pub fn made_by(action: KeyAction) -> Option<Self> {
        Some(match action {
            KeyAction::NewGame | KeyAction::Restart => Self::NewGame(None),
            KeyAction::Retry => Self::Retry,
            KeyAction::Beginner => Self::NewGame(Some(Preset::Beginner)),
            KeyAction::Intermediate => Self::NewGame(Some(Preset::Intermediate)),
            KeyAction::Expert => Self::NewGame(Some(Preset::Expert)),
            // The question offers every strength.
            KeyAction::AddBot => Self::AddBot(Strength::Medium),
            KeyAction::Quit => Self::Quit,
            _ => return None,
        })
    }
}

/// The game that a question is about, and how far a tournament's round has come.
#[derive(PartialEq)]
struct Stage {
    game_number: u32,
    is_round_running: bool,
    is_own_round_over: bool,
}

impl Stage {
    fn of(state: &RoomState) -> Self {
        let room = state.room();
        Self {
            game_number: state.shown().game.number,
            is_round_running: news::tournament::is_round_running(room),
            is_own_round_over: room.table.is_some() && room.is_over(),
        }
    }
}

pub struct Question {
    text: String,
    /// `None` is No.
    answers: Choice<Option<Proposal>>,
    asked_at: Stage,
    pub is_about_quitting: bool,
}

impl Question {
    /// The question to ask before `proposal` is carried out, if it needs one.
    pub fn before(proposal: Proposal, state: &RoomState) -> Option<Self> {
        let answers = match proposal {
            Proposal::AddBot(_) => vec![
                ("No", None),
                ("Easy", Some(Proposal::AddBot(Strength::Easy))),
                ("Medium", Some(Proposal::AddBot(Strength::Medium))),
                ("Hard", Some(Proposal::AddBot(Strength::Hard))),
            ],
            Proposal::Remove(player)
                if state.room().members.get(&player).is_some_and(|it| !it.bot && !it.away) =>
            {
                vec![
                    ("No", None),
                    ("Remove", Some(proposal)),
                    ("Make host", Some(Proposal::HandOver(player))),
                ]
            }
            _ => vec![("No", None), ("Yes", Some(proposal))],
        };
        Some(Self {
            text: text(proposal, state)?,
            answers: Choice::new(&answers),
            asked_at: Stage::of(state),
            is_about_quitting: proposal == Proposal::Quit,
        })
    }

    /// Returns whether `input` answers the question.
    pub fn handle(&mut self, input: &Input, has_company: bool) -> bool {
        if !has_company
            && input.code() == Some(KeyCode::Char('y'))
            && self.answers.value().is_none()
        {
            self.answers.step(1);
            return true;
        }
        let is_clicked = self.answers.handle(input, true) && input.key().is_none();
        if input.code() == Some(KeyCode::Tab) {
            self.answers.step(1);
        }
        is_clicked || input.code() == Some(KeyCode::Enter)
    }

    /// What the player agreed to. Consent to end one game or round doesn't pass to what followed it.
    pub fn answer(&self, state: &mut RoomState) -> Option<Proposal> {
        let proposal = self.answers.value()?;
        if proposal.replaces_game() && Stage::of(state) != self.asked_at {
            state.notify("The game moved on meanwhile, so nothing was changed.");
            return None;
        }
        Some(proposal)
    }

    /// Draws the question along the bottom of `screen`.
    pub fn draw(&mut self, frame: &mut Frame<'_>, screen: Rect) {
        let lines = wrapped(&self.text, screen.width.saturating_sub(2));
        let [_, area] = Layout::vertical([Fill(1), Length(lines.len() as u16 + 1)]).areas(screen);
        frame.render_widget(Clear, area);
        frame.render_widget(Block::new().style(theme::WARNING.not_bold()), area);
        let [text, bottom] =
            Layout::vertical([Fill(1), Length(1)]).areas(area.inner(Margin::new(1, 0)));
        let [answers, keys] =
            Layout::horizontal([Length(self.answers.width()), Fill(1)]).spacing(3).areas(bottom);
        frame.render_widget(Paragraph::new(lines).style(theme::WARNING), text);
        self.answers.draw(frame, answers);
        frame.render_widget("Arrows choose · Enter answers", keys);
    }
}

fn text(proposal: Proposal, state: &RoomState) -> Option<String> {
    let (seated, room) = (&state.seated, state.room());
    let is_playing = state.shown().game.status == Status::Playing;
    Some(match proposal {
        Proposal::AddBot(_) => "Add a bot? Choose how well it plays.".to_owned(),
        Proposal::Remove(player) if room.is_competing(player) && room.is_competing(room.you) => {
            format!(
                "Remove {}? That ends your game too, and you forfeit if you are behind.",
                room.name(player)
            )
        }
        Proposal::Remove(player) => format!("Remove {} from the room?", room.name(player)),
        // The question before a removal offers it.
        Proposal::HandOver(_) => return None,
        Proposal::Shuffle => "Deal all the players into new teams at random?".to_owned(),
        Proposal::SwitchWallOn => {
            "Switch the wall on? A host who doesn't play then sees every board live.".to_owned()
        }
        Proposal::Retry => format!("Play this board again? {}", cost_of_restarting(state)?),
        Proposal::ChangeGame(Change::EndsTournament) => {
            "End this tournament now? Its table is kept as it stands, and its points don't carry over.".to_owned()
        }
        Proposal::ChangeGame(Change::KeepsTournament) => {
            format!("Change the game? {}", cost_of_restarting(state)?)
        }
        Proposal::EndRound if news::tournament::round(room).is_some_and(|(round, last)| round == last as usize) => {
            "End the last round? It counts as it stands, and the table is then final.".to_owned()
        }
        Proposal::EndRound => "End the round? It counts as it stands.".to_owned(),
        Proposal::NewGame(preset) => {
            let board = preset.map(|it| format!("{} ", news::preset(it))).unwrap_or_default();
            let next = match &room.table {
                Some(table) if table.finished => format!("a new {board}tournament"),
                Some(_) => format!("the next {board}round"),
                None => format!("a new {board}game"),
            };
            format!("Start {next}? {}", cost_of_restarting(state)?)
        }
        Proposal::Quit => format!(
            "Quit? {}",
            match cost_of_quitting(state) {
                Some(cost) => cost,
                None if seated.has_company() => "You give up your seat in this room.",
                None if is_playing && seated.built_in.is_none() && seated.is_daily() =>
                    "You can come back to the board, but its clock keeps running.",
                None if is_playing && seated.built_in.is_none() =>
                    "The game isn't over, and you give up your seat.",
                None => return None,
            }
        ),
    })
}

/// What a new game would do to this one, or to other people.
fn cost_of_restarting(state: &RoomState) -> Option<&'static str> {
    let room = state.room();
    Some(match (state.shown().game.status == Status::Playing, state.seated.has_company()) {
        _ if room.table.as_ref().is_some_and(|it| it.finished) => {
            "That replaces the final table. Its link is printed when you quit."
        }
        _ if is_match_under_way(state) && room.is_watching() => {
            "That ends this match for everyone."
        }
        _ if is_match_under_way(state) => {
            "That ends this match, and you forfeit if you are behind."
        }
        (true, true) => "That ends this game for everyone.",
        (true, false) => "That ends this game.",
        (false, true) => "It starts for everyone in the room.",
        (false, false) => return None,
    })
}

/// What quitting now would do to a match or to other people. Even Ctrl-C asks about that.
pub fn cost_of_quitting(state: &RoomState) -> Option<&'static str> {
    let (seated, room) = (&state.seated, state.room());
    if seated.built_in.is_some() {
        return seated
            .has_company()
            .then_some("The room runs on this computer, so it closes for everyone.");
    }
    let would_forfeit =
        is_match_under_way(state) && room.is_entered() && !room.game.status.is_over();
    would_forfeit.then_some("You forfeit this match.")
}

fn is_match_under_way(state: &RoomState) -> bool {
    matches!(state.phase(), Some(Phase::Countdown | Phase::Running))
}
