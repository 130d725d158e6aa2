//! The examples in `docs/protocol.md` are one conversation, which a real server must hold.

use std::collections::{BTreeSet, HashMap};
use std::fs::read_to_string;

use serde_json::{Value, json};

use crate::common::{Server, assert_contains, project_file};

/// Fields that differ from run to run. Later requests use the real room, tokens and recording.
const VARYING: &[&str] = &[
    "room",
    "token",
    "match",
    "tournament",
    "time_ms",
    "projected_ms",
    "recording",
    "bbbv_per_s",
    "ms_left",
    "day",
    "daily",
];

struct Example {
    speaker: String,
    is_request: bool,
    message: Value,
    /// It has a `…` in place of some fields.
    is_partial: bool,
}

/// Each is `NAME> request` or `NAME< event`, continued on indented lines, in a `wire` block.
fn examples(manual: &str) -> Vec<Example> {
    let blocks = manual.split("```wire\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let joined = blocks.collect::<String>().replace("\n ", " ");
    let example = |line: &str| {
        let (head, message) = line.split_once(' ').unwrap();
        let speaker = head.trim_end_matches(['<', '>']).to_owned();
        Example {
            speaker,
            is_request: head.ends_with('>'),
            message: serde_json::from_str(&message.replace(",…", "")).unwrap(),
            is_partial: message.contains('…'),
        }
    };
    joined.lines().map(example).collect()
}

fn manual_and_schema() -> (String, Value) {
    let read = |path| read_to_string(project_file(path)).unwrap();
    (read("docs/protocol.md"), serde_json::from_str(&read("docs/protocol.schema.json")).unwrap())
}

/// Copies the varying fields from `actual` to `expected`, and notes what stood for what.
fn align(expected: &mut Value, actual: &Value, stand_ins: &mut HashMap<String, String>) {
    for (index, item) in expected.as_array_mut().into_iter().flatten().enumerate() {
        align(item, &actual[index], stand_ins);
    }
    for (key, value) in expected.as_object_mut().into_iter().flatten() {
        // An error has a `code` too, which doesn't vary.
        let is_identity_code = key == "code" && actual["type"] == "identity_code";
        if (VARYING.contains(&&**key) || is_identity_code) && !actual[key].is_null() {
            stand_ins
                .extend(value.is_string().then(|| (value.to_string(), actual[key].to_string())));
            *value = actual[key].clone();
        }
        align(value, &actual[key], stand_ins);
    }
}

fn validator(schema: &Value, definition: &str) -> jsonschema::Validator {
    let part = json!({"$defs": schema["$defs"], "$ref": format!("#/$defs/{definition}")});
    jsonschema::validator_for(&part).unwrap()
}

#[test]
fn a_server_says_what_the_examples_and_the_schema_say() {
    let (server, mut clients, mut stand_ins) = (Server::start(), HashMap::new(), HashMap::new());
    let (manual, schema) = manual_and_schema();
    let [requests, events] = ["Request", "Event"].map(|definition| validator(&schema, definition));
    for Example { speaker, is_request, mut message, is_partial } in examples(&manual) {
        let client = clients.entry(speaker).or_insert_with(|| server.connect());
        if is_request {
            requests.validate(&message).unwrap();
            let real = |text: String, (fake, real): (&String, &String)| text.replace(fake, real);
            client.send_text(&stand_ins.iter().fold(message.to_string(), real));
        } else {
            let actual = client.receive();
            align(&mut message, &actual, &mut stand_ins);
            events.validate(&actual).unwrap();
            if is_partial {
                assert_contains(&actual, &message);
            } else {
                assert_eq!(actual, message);
            }
        }
    }
    assert!(clients.len() > 1);
}

#[test]
fn the_examples_show_every_type() {
    let (manual, schema) = manual_and_schema();
    for (definition, is_request) in [("Request", true), ("Event", false)] {
        let mut shown = BTreeSet::new();
        for example in examples(&manual).iter().filter(|example| example.is_request == is_request) {
            shown.insert(example.message["type"].to_string());
        }
        let variants = schema["$defs"][definition]["oneOf"].as_array().unwrap();
        let all = variants.iter().map(|variant| variant["properties"]["type"]["const"].to_string());
        assert_eq!(shown, all.collect());
        assert!(
            !validator(&schema, definition)
                .is_valid(&json!({"type": if is_request { "reveal" } else { "diff" }}))
        );
    }
}

#[test]
fn the_manual_lists_every_error_code() {
    let (manual, schema) = manual_and_schema();
    let codes = schema["$defs"]["ErrorCode"]["oneOf"].as_array().unwrap();
    assert!(!codes.is_empty());
    for code in codes.iter().map(|code| code["const"].as_str().unwrap()) {
        assert!(manual.contains(&format!("| `{code}` |")), "{code}");
    }
}
