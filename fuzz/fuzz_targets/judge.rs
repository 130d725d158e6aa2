//! Any bytes are the announced number of playable cases, or a fault that names its line.

#![no_main]

use std::io::Cursor;

use cosweep::Lines;
use cosweep::judge::{Cases, Fault};
use cosweep_protocol::{Board, Size};

const SIZE: Size = Size::new(2, 3);

fn read_all(bytes: &[u8]) -> Result<(), Fault> {
    let (mut cases, mut count) =
        (Cases::new(Lines::decoding(Cursor::new(bytes.to_vec())), SIZE)?, 0);
    while let Some(case) = cases.read()? {
        let cells = case.layout.concat();
        assert!(Board::from_layout(&case.layout).is_ok() && cells.len() == SIZE.area());
        assert_eq!(cells.as_bytes()[SIZE.index(case.click)], b'.');
        count += 1;
    }
    assert_eq!(count, cases.announced());
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(fault) = read_all(bytes).map_err(|fault| fault.to_string()) {
        assert!(fault.starts_with("line ") && !fault.contains(char::is_control), "{fault}");
    }
});
