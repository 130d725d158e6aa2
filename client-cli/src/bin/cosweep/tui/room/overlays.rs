//! Input for what covers the board: a question, a page, the players, the host's form or the table.

use crossterm::event::KeyCode;

use super::next_game::NextGame;
use super::pages::Topic;
use super::players::Pick;
use super::question::{Change, Proposal};
use super::screen::{Flow, Focus, RoomScreen};
use crate::config::KeyAction;
use crate::news::tournament::is_round_running;
use crate::tui::terminal::{Input, copy};
use crate::tui::widgets::is_scrolling;

impl RoomScreen<'_> {
    /// Returns `None` if `input` has no function in the overlay.
    pub fn handle_in_overlay(&mut self, input: &Input, action: Option<KeyAction>) -> Option<Flow> {
        let code = input.code();
        let is_enter = code == Some(KeyCode::Enter);
        let moves_selection = is_enter || input.key().is_some_and(is_scrolling);
        let to_copy = self.text_to_copy().filter(|_| action == Some(KeyAction::CopyLink));
        match &mut self.focus {
            Focus::Question(question) if code != Some(KeyCode::Esc) => {
                let answer = question
                    .handle(input, self.state.seated.has_company())
                    .then(|| question.answer(&mut self.state))?;
                self.focus = Focus::Board;
                return Some(answer.map_or(Flow::Stay, |proposal| self.carry_out(proposal)));
            }
            _ if input.is_back() => self.focus = Focus::Board,
            _ if let Some(text) = to_copy => {
                self.state.notify(copy(&text));
            }
            Focus::Page(topic, _) if is_enter || topic.is_closed_by(action, &self.state.seated) => {
                self.focus = Focus::Board;
            }
            Focus::Page(_, page) => page.handle(input).then_some(())?,
            Focus::Players(players) => match players.handle(input, &self.state) {
                Some(Pick::Send(command)) => self.state.send(command),
                Some(Pick::Propose(proposal)) => return Some(self.propose(proposal)),
                Some(Pick::NextGame) if is_round_running(self.state.room()) => {
                    return Some(self.propose(Proposal::EndRound));
                }
                Some(Pick::NextGame) => {
                    self.focus = Focus::NextGame(NextGame::new(self.state.room()).into());
                }
                None => moves_selection.then_some(())?,
            },
            Focus::NextGame(form) => {
                if let Some(restart) = form.handle(input, self.config) {
                    let change = Change::of(&restart, self.state.room());
                    self.change = restart;
                    self.focus = Focus::Board;
                    return Some(self.propose(Proposal::ChangeGame(change)));
                }
            }
            Focus::Table(_) if action == Some(KeyAction::Table) => self.focus = Focus::Board,
            Focus::Table(view) => match view.handle(input, self.state.room().table.as_ref()?) {
                Some(subject) => return Some(Flow::PlayBack(subject)),
                None => (moves_selection || matches!(code, Some(KeyCode::Left | KeyCode::Right)))
                    .then_some(())?,
            },
            Focus::Board | Focus::Chat | Focus::Question(_) => return None,
        }
        Some(Flow::Stay)
    }

    /// The link or the command that the overlay shows.
    fn text_to_copy(&self) -> Option<String> {
        let seated = &self.state.seated;
        match self.focus {
            Focus::Page(Topic::Invitation, _) => Some(seated.invitation.to_string()),
            Focus::Page(Topic::Challenge, _) => Some(seated.challenge()?.text),
            Focus::Table(_) => seated.table_reference(),
            _ => None,
        }
    }
}
