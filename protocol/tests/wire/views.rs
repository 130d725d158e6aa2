use cosweep_protocol::{Event, PlayerId, Pos, RoomView, ViewError};

fn room() -> RoomView {
    let text = r#"{"type":"joined","room":"K7QF2M9X","you":1,"seq":4,"mode":"coop","lives":1,
        "token":"5f0c1d9e-7b1a-4c55-9d0e-0a1b2c3d4e5f","players":[{"player":1,"name":"a\u001b[2J"}],
        "game":{"number":1,"rows":2,"cols":3,"mines":1,"status":"ready","mines_left":0,
                "lives_left":1,"time_ms":0,"cells":[[2,3,"F"]],"weather":"fine"}}"#;
    let Some(Event::Joined(joined)) = Event::decode(text).unwrap() else { panic!() };
    RoomView::new(&joined).unwrap()
}

fn after_diff(seq: u64, cells: &str) -> Result<String, ViewError> {
    let text = format!(r#"{{"type":"diff","seq":{seq},"by":1,"at":[1,2],"cells":{cells}}}"#);
    let mut room = room();
    room.apply(&Event::decode(&text).unwrap().unwrap())?;
    Ok(room.game.board.to_string())
}

#[test]
fn a_diff_applies_only_in_its_turn() {
    assert_eq!(after_diff(5, r#"[[1,2,"11"]]"#).unwrap(), "#11\n##F\n");
    assert_eq!(after_diff(6, "[]"), Err(ViewError::Gap { last: 4, found: 6 }));
}

#[test]
fn nothing_but_cells_gets_onto_the_board() {
    for (row, col, text) in [(0, 1, "1"), (3, 1, "1"), (1, 3, "11"), (1, 1, r"\u001b")] {
        let refusal = ViewError::Run(Pos::new(row, col));
        assert_eq!(after_diff(5, &format!(r#"[[{row},{col},"{text}"]]"#)), Err(refusal));
    }
}

#[test]
fn an_escape_code_in_a_name_is_disarmed() {
    assert_eq!(room().name(PlayerId(1)), "a\u{fffd}[2J");
}

#[test]
fn an_unknown_type_is_skipped_but_a_broken_known_one_is_not() {
    assert_eq!(Event::decode(r#"{"type":"fireworks"}"#).unwrap(), None);
    assert!(Event::decode(r#"{"type":"diff"}"#).is_err());
}
