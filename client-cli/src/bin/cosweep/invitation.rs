//! The command that brings a friend into the room, and where it works from.

use cosweep_protocol::{Invitation, Reach};

use crate::built_in::Audience;

/// Who the invitation is good for, as the start of a sentence.
pub fn audience(invitation: &Invitation) -> &'static str {
    match invitation.server.reach() {
        Reach::Machine => "On this machine only",
        Reach::Network => "Friends on this network",
        Reach::Internet => "Friends",
    }
}

pub fn command(invitation: &Invitation) -> String {
    // A shell would take the brackets of an IPv6 address for a pattern.
    let quote = if invitation.to_string().contains('[') { "\"" } else { "" };
    format!("cosweep join {quote}{invitation}{quote}")
}

/// What a host should know beyond the command. `built_in` is set if the server is in this process.
pub fn advice(invitation: &Invitation, built_in: Option<Audience>) -> Option<&'static str> {
    Some(match (invitation.server.reach(), built_in) {
        (Reach::Machine, Some(Audience::ThisMachine)) => {
            "To let other machines in, start with: cosweep play --host"
        }
        (Reach::Machine, Some(Audience::LocalNetwork)) => {
            "This machine is not connected to a network."
        }
        (Reach::Machine, None) => {
            "To let other machines in, start the server with --listen 0.0.0.0:PORT or --public-url."
        }
        (_, Some(_)) => "The room runs on this computer, and closes when you quit.",
        (_, None) => return None,
    })
}
