//! Any text is a request that reads back as itself, or gets a short refusal.

#![no_main]

use cosweep_protocol::request::{Create, Restart};
use cosweep_protocol::{Command, Mode, Request};

libfuzzer_sys::fuzz_target!(|text: &str| match Request::decode(text) {
    Ok(request) => {
        assert_eq!(Request::decode(&request.encode()).as_ref(), Ok(&request));
        if let Command::Create(Create { board, .. })
        | Command::Restart(Restart { board: Some(board), .. }) = request.command
        {
            assert!(board.to_board(Mode::Coop).is_err() || (1..=1_000_000).contains(&board.area()));
        }
    }
    Err(refused) => assert!((1..=300).contains(&refused.refusal.message.len())),
});
