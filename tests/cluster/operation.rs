//! Starting nodes: the schema, TLS, and the password.

use std::thread;

use crate::common::postgres::{Postgres, new_database, sql, url_at};
use crate::common::{Finished, Relay, Server, Store, binary, eventually, folder, run};

/// Starts a node that must refuse to, and returns what it said.
fn refusal(url: &str) -> String {
    let mut node = binary("cosweep-server", &["--listen", "127.0.0.1:0", "--log-level", "debug"]);
    let Finished { status, stdout, stderr } = run(node.args(["--database", url]), "");
    assert_eq!((status, &*stdout), (2, ""), "{stderr}");
    stderr
}

#[test]
#[ignore = "needs PostgreSQL"]
fn nodes_that_start_at_once_make_one_schema_and_find_each_other() {
    let store = Store::Database(new_database());
    let nodes = thread::scope(|scope| {
        [(); 6]
            .map(|()| scope.spawn(|| Server::node(store.clone(), &[])))
            .map(|it| it.join().unwrap())
    });
    let host = nodes[0].host(&["*."]);
    for node in &nodes {
        node.join(&host);
        eventually(|| node.metric("nodes") == 6.0);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_that_is_newer_foreign_or_set_up_otherwise_is_refused_untouched() {
    let newer = new_database();
    drop(Server::node(Store::Database(newer.clone()), &[]));
    sql(&newer, "UPDATE cosweep_cluster SET version = version + 1");
    assert!(refusal(&newer).contains("from a newer Cosweep"));
    assert_eq!(sql(&newer, "SELECT count(*) FROM nodes"), "1");

    let foreign = new_database();
    sql(&foreign, "CREATE TABLE games (title text)");
    assert!(refusal(&foreign).contains("a database of its own"));
    assert_eq!(sql(&foreign, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "1");

    let name = foreign.rsplit('/').next().unwrap();
    sql(&foreign, &format!("CREATE DATABASE {name}_latin ENCODING LATIN1 TEMPLATE template0"));
    assert!(refusal(&format!("{foreign}_latin")).contains("LATIN1"));
    sql(
        &foreign,
        &format!("ALTER DATABASE {name} SET default_transaction_isolation = serializable"),
    );
    assert!(refusal(&foreign).contains("read committed"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_finds_the_primary_behind_a_silent_host_and_a_standby_and_follows_a_promotion() {
    let primary = Postgres::start();
    let (standby, silent) = (primary.start_standby(), Relay::to(&primary.address));
    silent.stall();
    let hosts = format!("{},{},{}", silent.address, standby.address, primary.address);
    let node = Server::node(Store::Database(url_at(&hosts)), &[]);
    let mut host = node.host(&["*.."]);
    host.flag(1, 1);

    primary.crash();
    standby.promote();
    let resume = serde_json::json!({"room": host.room(), "token": host.joined["token"]});
    eventually(|| node.connect().ask("resume", resume.clone())["seq"] == 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_running_node_leaves_an_emptied_database_alone_and_joins_the_next_cluster_in_it() {
    let url = new_database();
    let mut old = Server::node(Store::Database(url.clone()), &[]);
    sql(&url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    old.process.stderr.line_with("tables are gone");

    let new = Server::node(Store::Database(url), &[]);
    old.process.stderr.line_with("joined the cluster again");
    old.join(&new.host(&["*."]));
}

#[test]
fn an_option_for_clusters_is_refused_without_a_database() {
    let data = folder(&[]);
    let path = data.path().to_str().unwrap();
    for option in
        [["--import", path], ["--peer-listen", "127.0.0.1:0"], ["--peer-address", "localhost:1"]]
    {
        for storage in [&[][..], &["--memory"], &["--data", path]] {
            let mut command = binary("cosweep-server", &["--listen", "127.0.0.1:0"]);
            assert_eq!(run(command.args(option).args(storage), "").status, 2);
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn tls_checks_what_sslmode_says_and_the_password_is_never_shown() {
    let [own, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["localhost".into()]).unwrap());
    let roots = folder(&[
        ("own.pem", &own.cert.pem()),
        ("other.pem", &other.cert.pem()),
        ("empty.pem", ""),
    ]);
    let mut postgres = Postgres::start();
    sql(&postgres.url(), "CREATE USER ada PASSWORD 's3cret'");
    sql(&postgres.url(), "CREATE DATABASE games OWNER ada");
    postgres.crash();
    postgres.add_to("server.crt", &own.cert.pem());
    postgres.add_to("server.key", &own.signing_key.serialize_pem());
    postgres.add_to("postgresql.conf", "ssl = on");
    std::fs::write(postgres.data().join("pg_hba.conf"), "hostssl all all all scram-sha-256\n")
        .unwrap();
    postgres.start_again();

    let port = postgres.address.rsplit(':').next().unwrap();
    let url = |host: &str, mode: &str, root: &str| {
        let file = roots.path().join(root);
        let root = if root.is_empty() {
            String::new()
        } else {
            format!("&sslrootcert={}", file.display())
        };
        format!("postgres://ada:s3cret@{host}:{port}/games?sslmode={mode}{root}")
    };
    let mut output = String::new();
    for good in [
        url("127.0.0.1", "prefer", ""),
        url("127.0.0.1", "require", ""),
        url("127.0.0.1", "verify-ca", "own.pem"),
        url("localhost", "verify-full", "own.pem"),
    ] {
        let mut node = Server::node(Store::Database(good), &["--log-level", "debug"]);
        assert_eq!(node.host(&["*."]).reveal(1, 2)["status"], "won");
        node.process.signal("TERM");
        let Finished { stdout, stderr, .. } = node.process.wait();
        output += &(stdout + &stderr);
    }
    for (bad, cause) in [
        (url("127.0.0.1", "disable", ""), "no encryption"),
        (url("127.0.0.1", "verify-full", "own.pem"), "not valid for name"),
        (url("localhost", "verify-full", ""), "certificate"),
        (url("localhost", "require", "other.pem"), "certificate"),
        (url("localhost", "verify-full", "empty.pem"), "holds no certificate"),
        (
            url("localhost", "require", "").replace("s3cret", "s3cret2"),
            "password authentication failed",
        ),
    ] {
        let said = refusal(&bad);
        assert!(said.contains(cause), "{said}");
        output += &said;
    }
    assert!(!output.contains("s3cret"), "{output}");
}

#[test]
fn a_mistaken_command_shows_no_password() {
    let url = "postgres://ada:s3cret@127.0.0.1:0/games";
    for options in [&["--data", url][..], &["--database", url], &["--help"], &[url], &["--memory"]]
    {
        let mut command = binary("cosweep-server", &["--listen", "127.0.0.1:0"]);
        if matches!(options, ["--help" | "--memory"]) {
            command.env("COSWEEP_DATABASE", url);
        }
        let Finished { stdout, stderr, .. } = run(command.args(options), "");
        let output = stdout + &stderr;
        assert!(!output.is_empty() && !output.contains("s3cret"), "{output}");
    }
}
