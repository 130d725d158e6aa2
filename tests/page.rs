//! What the port serves over plain HTTP. `browser/` plays the page itself.

use crate::common::Server;

#[test]
fn each_path_has_its_status() {
    let server = Server::start();
    for (path, status) in [
        ("/healthz", 200),
        ("/v1/ws", 400),
        ("/nothing", 404),
        ("/page/..%2FCargo.toml", 404),
        ("/v1/qr?link=http://example.org/r/K7QF2M9X", 200),
        ("/v1/qr?link=anything", 400),
    ] {
        let response = server.get(path);
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{response}");
    }
}

#[test]
fn the_page_is_at_the_root_and_at_every_link_under_a_strict_policy() {
    let server = Server::start();
    for (path, root) in [
        ("/", "./"),
        ("/daily", "./"),
        ("/stats", "./"),
        ("/r/K7QF2M9X", "../"),
        ("/g/1", "../"),
        ("/c/1", "../"),
        ("/m/1", "../"),
        ("/t/1", "../"),
    ] {
        let script = format!("\"{root}page/cosweep.js");
        let response = server.get(path);
        assert!(
            response.contains(
                "content-security-policy: default-src 'none'; script-src 'self' 'sha256-"
            )
        );
        assert!(response.contains(&script) && !response.contains("unsafe-"), "{response}");
    }
}
