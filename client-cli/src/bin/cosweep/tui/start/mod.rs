//! The start screen, and the lists that it leads to.

mod form;
mod games;
mod lobby;
mod settings;

use crate::config::Config;
use crate::failure::Failure;
use crate::link::LinkError;
use crate::news;
use crate::seated::{Entrance, Seated};
use crate::tui::playback;
use crate::tui::terminal::Terminal;
use crate::tui::widgets::is_editing;
use form::{Form, Row};
use games::Listing;

/// Returns a seat, or `None` if the user quits.
pub async fn run(terminal: &mut Terminal, config: &Config) -> Result<Option<Seated>, Failure> {
    let mut form = Form::new(config);
    loop {
        terminal.draw(|frame, theme| form.draw(frame, theme))?;
        let Some(input) = terminal.input(is_editing).await.filter(|it| !form.is_quit(it)) else {
            return Ok(None);
        };
        let Some(picked) = form.handle(&input) else { continue };
        form.message = Some("Connecting… Esc cancels.".to_owned());
        terminal.draw(|frame, theme| form.draw(frame, theme))?;
        form.message = match open(terminal, &form, picked, config).await {
            Ok(Some(seated)) => return Ok(Some(seated)),
            Ok(None) => None,
            Err(failure) => Some(news::sentence(&failure)),
        };
    }
}

/// Goes where the `picked` row leads. Returns `None` if the user comes back without a seat.
async fn open(
    terminal: &mut Terminal,
    form: &Form<'_>,
    picked: Row,
    config: &Config,
) -> Result<Option<Seated>, Failure> {
    let settings = &form.settings;
    let entrance = match picked {
        Row::Continue => Some(Entrance::Continue),
        Row::Join => match form.link() {
            Err(LinkError::Recording(link)) => {
                playback::run_link(terminal, &link).await.map(|()| None)?
            }
            link => {
                let link = link?;
                let server = link.server.clone().map_or_else(|| settings.server(), Ok)?;
                Some(Entrance::Join { room: link.on(Some(&server), config), watch: false })
            }
        },
        Row::Lobby => lobby::run(terminal, settings.server()?, settings.mode.value()).await?,
        Row::Leaderboards | Row::History => {
            let listing = match picked {
                Row::History => Listing::History,
                _ => Listing::leaderboard(settings.board.value()),
            };
            games::run(terminal, settings.server()?, listing).await.map(|()| None)?
        }
        _ => Some(settings.new_game()?),
    };
    let Some(entrance) = entrance else { return Ok(None) };
    let entering = Seated::enter(entrance, Some(settings.name.text()), config);
    terminal.unless_cancelled(entering).await.transpose()
}
