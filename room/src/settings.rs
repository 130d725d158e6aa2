//! What a host can change at any time, unlike a match's setup.

use cosweep_protocol::Event;
use cosweep_protocol::event::Settings;
use cosweep_protocol::request::{ChangeSettings, Create};

use crate::modes;
use crate::outbox::Outbox;
use crate::setup::Setup;
use crate::stored::format::Record;

/// The settings of a new room.
pub(crate) fn first(create: &Create, setup: &Setup) -> Settings {
    let hints = create.hints.unwrap_or_else(|| usually_has_hints(setup));
    Settings { hints, public: create.public, wall: create.wall }
}

/// Hints that suit co-op would spoil a race, so a new kind of mode brings its own default.
pub(crate) fn follow_mode(settings: &mut Settings, old: &Setup, new: &Setup, out: &mut Outbox) {
    if usually_has_hints(old) != usually_has_hints(new) {
        let hints = Some(usually_has_hints(new));
        change(settings, ChangeSettings { hints, ..ChangeSettings::default() }, out);
    }
}

fn usually_has_hints(setup: &Setup) -> bool {
    !modes::profile(setup.mode).is_competitive && setup.daily().is_none()
}

pub(crate) fn change(settings: &mut Settings, change: ChangeSettings, out: &mut Outbox) {
    let hints = change.hints.unwrap_or(settings.hints);
    let public = change.public.unwrap_or(settings.public);
    let wall = change.wall.unwrap_or(settings.wall);
    if *settings != (Settings { hints, public, wall }) {
        *settings = Settings { hints, public, wall };
        out.broadcast(Event::Settings(*settings));
        out.record(|| Record::Settings { hints, public, wall });
        out.affects_lobby = true;
    }
}
