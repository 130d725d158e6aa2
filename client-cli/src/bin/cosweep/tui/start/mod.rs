//! The start screen, and the lists that it leads to.

mod daily;
mod form;
mod games;
mod lobby;
mod settings;
mod statistics;

use crate::archive::Archive;
use crate::config::Config;
use crate::entrance::{Entrance, NewRoom};
use crate::failure::Failure;
use crate::link::{ArchiveLink, Kind, Link};
use crate::news;
use crate::seated::Seated;
use crate::tui::playback::{self, Subject};
use crate::tui::table;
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
    let archive = || Archive::open(settings.chosen_server()?);
    let preset = settings.game.board.value();
    let entrance = match picked {
        Row::Continue => Some(Entrance::Continue),
        Row::Daily => daily::run(terminal, &archive()?, preset).await?,
        Row::Join => follow_link(terminal, form, config).await?,
        Row::Lobby => lobby::run(terminal, settings.server()?, settings.game.mode.value()).await?,
        Row::Leaderboards => {
            games::run(terminal, &archive()?, Listing::leaderboard(preset)).await?
        }
        Row::History => games::run(terminal, &archive()?, Listing::History).await?,
        Row::Statistics => statistics::run(terminal, &archive()?).await?,
        _ => Some(settings.new_room()?.into()),
    };
    let Some(entrance) = entrance else { return Ok(None) };
    let entering = Seated::enter(entrance, Some(settings.name.text()), config);
    terminal.unless_cancelled(entering).await.transpose()
}

/// Opens what the link in the form leads to.
async fn follow_link(
    terminal: &mut Terminal,
    form: &Form<'_>,
    config: &Config,
) -> Result<Option<Entrance>, Failure> {
    match form.link()? {
        Link::Room(link) => {
            let server = link.server.clone().map_or_else(|| form.settings.server(), Ok)?;
            Ok(Some(Entrance::Join { room: link.on(Some(&server), config), watch: false }))
        }
        Link::Archive(ArchiveLink { server, kind, id }) => {
            let archive = Archive::Server(server);
            match kind {
                Kind::Challenge => Ok(Some(NewRoom::for_challenge(archive.server(), id).into())),
                Kind::Recording => playback::open(terminal, &archive, Subject::Game(id)).await,
                Kind::Race => playback::open(terminal, &archive, Subject::Race(id)).await,
                Kind::Table => table::run(terminal, &archive, id).await,
            }
        }
        Link::Daily(server) => {
            daily::run(terminal, &Archive::Server(server), form.settings.game.board.value()).await
        }
        Link::Statistics(server) => statistics::run(terminal, &Archive::Server(server)).await,
    }
}
