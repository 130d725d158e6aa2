//! Databases of every version open whole. Those that can't be used are refused, and left as they are.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::{
    Server, assert_contains, assert_refused, binary, cosweep, data_folder, eventually, fixture,
    recording_path, run,
};

#[track_caller]
fn assert_refused_untouched(data: &Path, cause: &str) {
    let contents = || ["rooms.db", "rooms.db-wal"].map(|name| fs::read(data.join(name)).ok());
    let before = contents();
    let refused =
        run(binary("cosweep-server", &["--listen", "127.0.0.1:0", "--data"]).arg(data), "");
    assert!(
        refused.status == 2 && refused.stdout.is_empty() && refused.stderr.contains(cause),
        "{refused:?}"
    );
    assert!(contents() == before, "the database was changed");
}

fn copy_of_version(version: u32) -> tempfile::TempDir {
    data_folder(&format!("database-v{version}.db"))
}

fn sql(data: &Path, statement: &str) {
    rusqlite::Connection::open(data.join("rooms.db")).unwrap().execute_batch(statement).unwrap();
}

/// Each earlier version has a database, and beside it the last `joined` of a member of each of its rooms.
#[test]
fn a_database_of_each_earlier_version_opens_whole() {
    let fresh = Server::on_sqlite(&[]);
    let database = rusqlite::Connection::open(fresh.data().join("rooms.db")).unwrap();
    let newest: u32 = database.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap();
    assert!(newest > 2);
    for version in 1..newest {
        let server = Server::on(copy_of_version(version).into(), &[]);
        for line in fixture(&format!("database-v{version}.jsonl")).lines() {
            let then: Value = serde_json::from_str(line).unwrap();
            assert_contains(&server.resume(&then).joined, &then);
            if let Some(uuid) = then["game"]["result"]["recording"].as_str() {
                let recording = server.json(&format!("/v1/recordings/{uuid}"));
                assert_contains(&recording["result"], &then["game"]["result"]);
            }
        }
    }
}

#[test]
fn a_second_server_on_one_folder_is_refused() {
    let first = Server::on_sqlite(&[]);
    assert_refused_untouched(first.data(), "another server is using it");
    first.host(&["*."]);
}

#[test]
fn a_newer_or_foreign_database_is_refused() {
    for (statement, cause) in [
        ("PRAGMA user_version = 999", "from a newer Cosweep"),
        ("PRAGMA application_id = 0", "another program's"),
    ] {
        let data = copy_of_version(1);
        sql(data.path(), statement);
        assert_refused_untouched(data.path(), cause);
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_database_is_refused() {
    // Permissions wouldn't stop root. A later "write version" in its header makes it read-only for all.
    let mut server = Server::on_sqlite(&[]);
    server.process.signal("TERM");
    server.process.wait();
    let mut file = fs::read(server.data().join("rooms.db")).unwrap();
    file[18] = 3;
    fs::write(server.data().join("rooms.db"), file).unwrap();
    assert_refused_untouched(server.data(), "read-only");
}

#[test]
fn a_corrupt_database_is_refused() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |file| file.fill(b'x'),
        |file| file.truncate(file.len() / 2),
        |file| file[8192..12288].fill(0xff),
    ];
    for damage in damages {
        let data = copy_of_version(1);
        let mut file = fs::read(data.path().join("rooms.db")).unwrap();
        damage(&mut file);
        fs::write(data.path().join("rooms.db"), file).unwrap();
        assert_refused_untouched(data.path(), "corrupt");
    }
}

#[test]
fn so_is_one_with_a_damaged_journal_in_its_wal() {
    let server = Server::on_sqlite(&[]);
    server.host(&["*."]);
    sql(server.data(), "UPDATE journal SET crc = crc + 1");
    assert_refused_untouched(server.kill().folder(), "corrupt");
}

#[test]
fn a_damaged_room_is_an_error_and_never_an_empty_board() {
    let server = Server::on_sqlite(&[]);
    let seat = server.host(&["*."]).joined;
    let database = rusqlite::Connection::open(server.data().join("rooms.db")).unwrap();
    eventually(|| database.execute("UPDATE chunks SET crc = crc + 1", []).unwrap() > 0);
    drop(database);
    let mut server = server.crash();
    for _ in 0..2 {
        assert_refused(
            &server.connect().ask("resume", json!({"room": seat["room"], "token": seat["token"]})),
            "damaged",
        );
    }
    server.process.stderr.line_with("can't load a room");
    assert!(server.get("/healthz").contains("damaged"));
    server.host(&["*."]);
}

/// Plays a game to its end, and returns the path of its recording.
fn finish_a_game(server: &Server) -> String {
    recording_path(&server.host(&["*."]).reveal(1, 2))
}

#[test]
fn a_damaged_recording_is_reported_as_damage_and_the_others_are_served() {
    let mut server = Server::on_sqlite(&[]);
    let damaged = finish_a_game(&server);
    sql(server.data(), "UPDATE games SET crc = crc + 1");
    let whole = finish_a_game(&server);

    assert!(server.get("/healthz").ends_with("ok\n"));
    assert_refused(&server.json(&damaged), "damaged");
    assert!(server.get("/healthz").contains("damaged"));
    let game = damaged.rsplit('/').next().unwrap();
    assert!(server.process.stderr.line_with("can't read the archive").contains(game));
    let link = format!("http://{}/g/{game}", server.address);
    assert_eq!(run(&mut cosweep(&["playback", &link]), "").status, 3);
    assert_eq!(server.json(&whole)["layout"], json!(["*."]));
}

#[test]
fn a_damaged_page_of_the_archive_stops_no_game() {
    let server = Server::on_sqlite(&[]);
    let recording = finish_a_game(&server);
    let server = server.crash_and(|data| {
        let path = data.folder().join("rooms.db");
        let query =
            "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'games'";
        let (page, size): (u32, u32) = (rusqlite::Connection::open(&path).unwrap())
            .query_row(query, [], |row| row.try_into())
            .unwrap();
        let mut file = fs::read(&path).unwrap();
        file[((page - 1) * size) as usize..][..size as usize].fill(0xff);
        fs::write(path, file).unwrap();
    });

    assert_refused(&server.json(&recording), "damaged");
    let mut host = server.host(&["*."]);
    assert_eq!(host.reveal(1, 2)["status"], "won");
    assert!(server.get("/healthz").contains("damaged"));
    let database = rusqlite::Connection::open(server.data().join("rooms.db")).unwrap();
    let compacted = "SELECT count(*) FROM rooms WHERE code = ?";
    // Games keep running into the damage, with pauses in which the store has time to compact.
    eventually(|| {
        finish_a_game(&server);
        std::thread::sleep(std::time::Duration::from_secs(5));
        database.query_row(compacted, [host.room()], |row| row.get::<_, bool>(0)).unwrap()
    });
    drop(database);
    assert_eq!(server.crash().resume(&host.joined).joined["game"]["status"], "won");
}
