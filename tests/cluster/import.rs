//! Moving a data folder into PostgreSQL.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::challenges::clear;
use crate::common::postgres::{new_database, postgres_program, sql};
use crate::common::{
    Finished, Running, Server, Store, assert_contains, data_folder, eventually, fixture, run,
};
use crate::{daily, identities, statistics};

fn import(folder: &Store, database: &Store) -> std::process::Command {
    database.command(&["--import", folder.folder().to_str().unwrap()])
}

/// Every history, leaderboard and player's statistics that the fixtures have, and the recordings in them.
fn results(server: &Server) -> Vec<Value> {
    let identities = ('a'..='f').map(|it| format!("00000000-0000-4000-8000-00000000000{it}"));
    let ask = |kind| {
        identities.clone().map(move |it| server.connect().ask(kind, json!({"identity": it})))
    };
    let mut pages: Vec<_> = ask("history").collect();
    for query in ["start=safe", "start=opening", "start=opening&team=true", "start=no_guess"] {
        pages.push(server.json(&format!("/v1/top?preset=beginner&{query}")));
    }
    let entries = pages.iter().flat_map(|page| page["entries"].as_array().unwrap());
    let path = |entry: &Value| format!("/v1/recordings/{}", entry["game"].as_str().unwrap());
    let recordings: Vec<_> = entries.map(|entry| server.json(&path(entry))).collect();
    [pages, recordings, ask("stats").collect()].concat()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn what_each_release_stored_arrives_whole() {
    let mut compared = 0;
    for name in ["database-v1", "database-v2", "matches-v2"] {
        let [folder, copy] = [(); 2].map(|()| Arc::new(data_folder(&format!("{name}.db"))));
        let database = Store::Database(new_database());
        assert_eq!(run(&mut import(&Store::Folder(folder), &database), "").status, 0);

        let (before, after) = (Server::on(copy, &[]), Server::node(database, &[]));
        assert_eq!(after.metric("rooms"), before.metric("rooms"));
        for line in fixture(&format!("{name}.jsonl")).lines() {
            let then: Value = serde_json::from_str(line).unwrap();
            let now = after.resume(&then).joined;
            for field in ["seq", "last_id", "chat"] {
                assert_contains(&now[field], &then[field]);
            }
            assert_eq!(now["game"]["cells"], then["game"]["cells"]);
        }
        assert_eq!(results(&after), results(&before));
        compared += results(&after).iter().filter(|it| it["type"] == "recording").count();
    }
    assert!(compared > 10);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn statistics_daily_boards_and_identity_codes_arrive_once() {
    const ADA: &str = "00000000-0000-4000-8000-00000000000a";
    let server = daily::with_time_left(Server::on_sqlite(&[]));
    clear(&mut daily::enter(&server, ADA), &daily::layout(&server));
    let figures = |server: &Server| {
        let mut top = daily::top(server, ADA);
        top["seconds_left"].take();
        [statistics::stats(server, ADA), top, daily::layout(server)]
    };
    let before = figures(&server);
    let code = identities::share(&server, ADA);
    let folder = server.kill();

    let database = Store::Database(new_database());
    let node = Server::node(database.clone(), &[]);
    for _ in 0..2 {
        assert_eq!(run(&mut import(&folder, &database), "").status, 0);
        assert_eq!(figures(&node), before);
    }
    assert_eq!(database.count("best_games"), 1);
    assert_eq!(identities::claim(&node, &code)["identity"], ADA);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_import_that_is_interrupted_leaves_nothing_and_can_be_run_again() {
    let server = Server::on_sqlite(&["--no-limits"]);
    let mut host = server.host(&["*.."]);
    // Its first 10,000 moves are in the archive, although the game isn't over.
    let marks = (0..10_500)
        .map(|nth| json!({"row": 1, "col": 1, "mark": if nth % 2 == 0 { "flag" } else { "none" }}));
    for some in marks.collect::<Vec<_>>().chunks(500) {
        let ids: Vec<_> = some.iter().map(|mark| host.send("mark", mark.clone())).collect();
        ids.into_iter().for_each(|id| _ = host.answer(id));
    }
    (0..250).for_each(|_| _ = server.host(&["*."]).reveal(1, 2));
    let url = new_database();
    let database = Store::Database(url.clone());
    let in_use = run(&mut import(&server.store, &database), "");
    assert!(in_use.status == 2 && in_use.stderr.contains("another server is using it"));
    let folder = server.kill();

    // It is killed at its last table, with all else copied.
    let node = Server::node(database.clone(), &[]);
    let mut psql = Running::start(postgres_program("psql").arg(&url));
    psql.type_in("BEGIN; LOCK move_parts;\n");
    psql.stdout.line_with("LOCK");
    let interrupted = Running::start(&mut import(&folder, &database));
    eventually(|| {
        sql(
            &url,
            "SELECT count(*) FROM pg_locks WHERE relation = 'move_parts'::regclass AND NOT granted",
        ) == "1"
    });
    drop((interrupted, psql));
    assert_eq!((database.count("rooms"), database.count("games")), (0, 0));

    let Finished { status, stdout, .. } = run(&mut import(&folder, &database), "");
    assert_eq!((status, &*stdout), (0, "Copied rooms: 251. Copied finished games: 250.\n"));
    let won = node.resume(&host.joined).reveal(1, 3);
    let again = run(&mut import(&folder, &database), "");
    assert!(again.status == 0 && again.stdout.contains("rooms: 251, games: 250"), "{again:?}");
    let recording = node.connect().ask("recording", json!({"game": won["result"]["recording"]}));
    assert_eq!(recording["moves"].as_array().unwrap().len(), 10_501);
    eventually(|| node.metric("rooms") == 251.0);
}
