use cosweep_protocol::{Command, ErrorCode, Pos, Request, RequestId};

#[test]
fn every_request_reads_back_as_it_was_written() {
    for text in [
        r#"{"type":"create","name":"a","board":{"preset":"expert","start":"safe"},"mode":"coop","lives":3,"scratch":true,"watch":true,"id":1}"#,
        r#"{"type":"join","room":"k7qf2m9x","name":"b","id":-9223372036854775808}"#,
        r#"{"type":"resume","room":"K7QF2M9X","token":"5f0c1d9e-7b1a-4c55-9d0e-0a1b2c3d4e5f"}"#,
        r#"{"type":"reveal","row":1,"col":2,"game":3,"id":18446744073709551615}"#,
        r#"{"type":"chord","row":1,"col":2}"#,
        r#"{"type":"mark","row":1,"col":2,"mark":"question"}"#,
        r#"{"type":"restart","board":{"layout":["*."]}}"#,
        r#"{"type":"begin"}"#,
        r#"{"type":"chat","text":"hi"}"#,
        r#"{"type":"cursor","row":1,"col":2}"#,
        r#"{"type":"rename","name":"c"}"#,
        r#"{"type":"remove","player":2}"#,
        r#"{"type":"lock","locked":true}"#,
        r#"{"type":"ping"}"#,
        r#"{"type":"leave","id":0}"#,
    ] {
        assert_eq!(Request::decode(text).unwrap().encode(), text);
    }
}

#[test]
fn key_order_escapes_and_unknown_fields_do_not_matter() {
    let text = r#" {"col":2.0,"extra":[{"type":"leave"}],"row":1,"id":null,"type":"rev\u0065al"}"#;
    assert_eq!(Request::decode(text).unwrap().encode(), r#"{"type":"reveal","row":1,"col":2}"#);
}

#[test]
fn a_number_out_of_range_stays_out_of_range() {
    let text = r#"{"type":"reveal","row":-4294967295,"col":100000000000000000000000001}"#;
    let command = Request::decode(text).unwrap().command;
    assert_eq!(Command::as_move(&command).unwrap().0, Pos::new(0, u32::MAX));
}

#[test]
fn a_malformed_request_keeps_its_id_and_is_told_the_cause() {
    use ErrorCode::{BadBoard, BadRequest, BadToken};
    for (fields, code, cause) in [
        (r#""row":1"#, BadRequest, "missing field `type`"),
        (r#""type":5"#, BadRequest, "type: invalid type"),
        (r#""type":"dance""#, BadRequest, r#"unknown type "dance""#),
        (r#""type":"reveal","row":1"#, BadRequest, "missing field `col`"),
        (r#""type":"reveal","row":1.5,"col":1"#, BadRequest, "row: invalid type"),
        (r#""type":"mark","row":1,"col":1,"mark":"x""#, BadRequest, "mark: unknown variant"),
        (r#""type":"restart","board":{"preset":"huge"}"#, BadBoard, "board.preset: unknown"),
        (r#""type":"resume","room":"x","token":"x""#, BadToken, "token: "),
    ] {
        let refused = Request::decode(&format!(r#"{{{fields},"id":7}}"#)).unwrap_err();
        assert_eq!(
            (refused.id, refused.refusal.code),
            (Some(RequestId::from(7_u64)), code),
            "{fields}"
        );
        assert!(refused.refusal.message.starts_with(cause), "{}", refused.refusal);
    }
}

#[test]
fn text_that_is_no_request_gets_a_short_refusal() {
    let deep = format!(r#"{{"type":"restart","board":{{"layout":{}"#, "[".repeat(100_000));
    let long = format!(r#"{{"type":"{}"}}"#, "é".repeat(100_000));
    for text in [
        "",
        "{",
        r#"["leave",1,2]"#,
        r#"{"type":"leave"} x"#,
        r#"{"type":"leave","id":"a"}"#,
        &deep,
        &long,
    ] {
        let refused = Request::decode(text).unwrap_err();
        assert_eq!((refused.id, refused.refusal.code), (None, ErrorCode::BadRequest));
        assert!((1..=300).contains(&refused.refusal.message.len()));
    }
}
