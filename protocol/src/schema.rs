//! The protocol as a JSON Schema.

use schemars::JsonSchema;

use crate::{Event, Request};

/// A message of the Cosweep protocol, in either direction.
#[derive(JsonSchema)]
#[schemars(untagged, title = "Cosweep protocol v1")]
#[expect(dead_code, reason = "only its schema is used")]
enum Message {
    Request(Request),
    Event(Event),
}

/// The text of `docs/protocol.schema.json`. Its `$defs` hold `Request` and `Event`.
pub fn schema() -> String {
    format!("{:#}\n", schemars::schema_for!(Message).as_value())
}
