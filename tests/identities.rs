//! Codes that carry an identity to another device.

use serde_json::{Value, json};

use crate::common::{Client, Server, assert_refused};

const ADA: &str = "0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d";

pub fn share(server: &Server, identity: &str) -> String {
    let answer = server.connect().ask("share_identity", json!({"identity": identity}));
    assert_eq!(answer["seconds_left"], 300, "{answer}");
    answer["code"].as_str().unwrap().to_owned()
}

pub fn claim(server: &Server, code: &str) -> Value {
    server.other_node().connect().ask("claim_identity", json!({"code": code}))
}

#[test]
fn a_code_works_once_after_a_kill_however_it_is_typed() {
    let server = Server::start();
    let code = share(&server, ADA);
    let server = server.crash();
    assert_eq!(claim(&server, &code.to_lowercase().replace('-', " "))["identity"], ADA);
    assert_refused(&claim(&server, &code), "bad_token");
}

#[test]
fn only_one_of_several_claims_at_once_succeeds() {
    let server = Server::start();
    let code = share(&server, ADA);
    let mut clients: Vec<_> =
        [&server, server.other_node()].repeat(4).into_iter().map(Server::connect).collect();
    clients.iter_mut().for_each(|client| _ = client.send("claim_identity", json!({"code": code})));
    assert_eq!(
        clients.iter_mut().map(Client::receive).filter(|it| it["identity"] == ADA).count(),
        1
    );
}

#[test]
fn a_code_ends_after_five_minutes() {
    let server = Server::start();
    let code = share(&server, ADA);
    server.store.sql("UPDATE identity_codes SET expires = expires - 301");
    assert_refused(&claim(&server, &code), "bad_token");
}

#[test]
fn the_database_has_neither_the_code_nor_the_secret() {
    let server = Server::on_sqlite(&[]);
    let code = share(&server, ADA);
    let row = server.store.sql("SELECT hex(code_hash) || hex(masked_secret) FROM identity_codes");
    let code_in_hex: String =
        code.replace('-', "").bytes().map(|byte| format!("{byte:02X}")).collect();
    assert_eq!(row.len(), 2 * (32 + 16));
    assert!(!row.contains(&ADA.replace('-', "").to_uppercase()) && !row.contains(&code_in_hex));
}

#[test]
fn guessing_codes_and_making_them_are_limited() {
    let server = Server::with(&["--limit", "address_failure_rate=1"]);
    for (kind, limit) in
        [("claim_identity", "address_failure_rate"), ("share_identity", "address_code_rate")]
    {
        let mut client = server.connect();
        let ask = |_| client.ask(kind, json!({"code": "AAAA-AAAA-AAAA", "identity": ADA}));
        assert!((0..1000).map(ask).any(|answer| answer["limit"] == limit), "{kind}");
    }
}
