//! What the port serves over plain HTTP. `browser/` plays the page itself.

use crate::common::{Server, project_file};

#[test]
fn each_path_has_its_status() {
    let server = Server::start();
    for (path, status) in
        [("/healthz", 200), ("/v1/ws", 400), ("/nothing", 404), ("/page/..%2FCargo.toml", 404)]
    {
        let response = server.get(path);
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{response}");
    }
}

#[test]
fn the_page_is_at_the_root_and_at_every_invitation_under_a_strict_policy() {
    let server = Server::start();
    for (path, script) in [("/", "\"./page/main.js"), ("/r/K7QF2M9X", "\"../page/main.js")] {
        let response = server.get(path);
        assert!(
            response.contains("content-security-policy: default-src 'none'; script-src 'self';")
        );
        assert!(response.contains(script) && !response.contains("unsafe-"), "{response}");
    }
}

#[test]
fn every_file_of_the_page_is_in_the_binary() {
    let server = Server::start();
    let files =
        std::fs::read_dir(project_file("server/page")).unwrap().map(|file| file.unwrap().path());
    let served: Vec<_> = files
        .filter(|path| ["js", "css", "svg"].iter().any(|it| path.extension().unwrap() == *it))
        .collect();
    assert!(served.len() > 10);
    for path in served {
        let response = server.get(&format!("/page/{}", path.file_name().unwrap().display()));
        assert!(response.ends_with(&std::fs::read_to_string(&path).unwrap()), "{path:?}");
    }
}
