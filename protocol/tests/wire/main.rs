//! Messages, addresses and views, without a server.

mod addresses;
mod requests;
mod views;

#[test]
fn the_checked_in_schema_is_current() {
    assert!(
        cosweep_protocol::schema() == include_str!("../../../docs/protocol.schema.json"),
        "run: cargo run -p cosweep-protocol --example schema > docs/protocol.schema.json"
    );
}
