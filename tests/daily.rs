//! The daily boards.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::challenges::{cells, clear};
use crate::common::{Client, Server, assert_contains, assert_refused, eventually, run};

const ADA: &str = "00000000-0000-4000-8000-00000000000a";
const BOB: &str = "00000000-0000-4000-8000-00000000000b";

/// Waits for the next day if this one would end during the test.
pub fn avoid_midnight() {
    const DAY: u64 = 24 * 60 * 60;
    let seconds_left = DAY - UNIX_EPOCH.elapsed().unwrap().as_secs() % DAY;
    if seconds_left < 120 {
        std::thread::sleep(Duration::from_secs(seconds_left + 1));
    }
}

/// `server`, once the day has time left for a test.
pub fn with_time_left(server: Server) -> Server {
    avoid_midnight();
    server
}

fn request(identity: &str) -> Value {
    json!({"name": "ada", "preset": "intermediate", "identity": identity})
}

pub fn enter(server: &Server, identity: &str) -> Client {
    server.connect().enter("daily", request(identity))
}

pub fn top(server: &Server, identity: &str) -> Value {
    server.other_node().connect().ask("daily_top", request(identity))
}

/// Today's mines, which no client can get.
pub fn layout(server: &Server) -> Value {
    let board = server.store.sql("SELECT board FROM daily_boards ORDER BY day DESC LIMIT 1");
    serde_json::from_str::<Value>(&board).unwrap()["layout"].take()
}

fn reveal_first(player: &mut Client) -> Value {
    let [row, col] = [0, 1].map(|index| player.joined["game"]["first"][index].as_i64().unwrap());
    player.reveal(row, col)
}

fn lose(server: &Server, player: &mut Client) -> Value {
    reveal_first(player);
    let (row, col) = cells(&layout(server), '*').next().unwrap();
    player.reveal(row, col)
}

/// Makes every daily board and attempt a day older.
fn pass_a_day(server: &Server) {
    eventually(|| server.store.count("daily_attempts WHERE tally = 0") == 0);
    for table in ["daily_boards", "daily_attempts", "daily_counts"] {
        // In one step, two rows would have the same key for a moment.
        server.store.sql(&format!("UPDATE {table} SET day = -day"));
        server.store.sql(&format!("UPDATE {table} SET day = -day - 1"));
    }
}

#[test]
fn everyone_gets_the_same_board_and_one_attempt_at_it_through_a_kill() {
    let server = with_time_left(Server::with(&["--public-url", "https://mines.example"]));
    let mut ada = enter(&server, ADA);
    assert_eq!(top(&server, ADA).get("own"), None);
    reveal_first(&mut ada);
    assert_eq!(top(&server, ADA)["own"], json!({"status": "playing"}));

    let server = server.crash();
    let mut back = enter(server.other_node(), ADA);
    assert_eq!(
        (back.room(), &back.joined["you"], &back.grid),
        (ada.room(), &ada.joined["you"], &ada.grid)
    );
    let won = clear(&mut back, &layout(&server));
    let mut bob = enter(server.other_node(), BOB);
    lose(&server, &mut bob);

    let server = server.crash();
    let leader = json!({"place": 1, "name": "ada", "time_ms": won["time_ms"], "yours": true});
    let own = json!({"status": "won", "place": 1, "game": won["recording"]});
    let for_ada = top(&server, ADA);
    assert_contains(&for_ada, &json!({"players": 2, "streak": 1, "own": own, "entries": [leader]}));
    assert_eq!(for_ada["day"], ada.joined["game"]["daily"]);
    let share = for_ada["own"]["share"].as_str().unwrap();
    assert!(
        share.contains("place 1 of 2") && share.ends_with("https://mines.example/daily"),
        "{share}"
    );
    assert_contains(
        &top(&server, BOB),
        &json!({"streak": 0, "own": {"status": "lost", "place": null}}),
    );
    let placing =
        server.connect().ask("placing", json!({"identity": ADA, "game": won["recording"]}));
    assert_contains(&placing, &json!({"personal_best": true, "rank": 1}));
    for identity in [ADA, BOB] {
        assert_refused(&server.connect().ask("daily", request(identity)), "not_allowed");
    }
}

#[test]
fn two_servers_have_different_boards_on_one_day() {
    let [one, other] = [(); 2].map(|()| {
        let server = Server::start();
        enter(&server, ADA);
        layout(&server)
    });
    assert_ne!(one, other);
}

#[test]
fn requests_at_once_share_one_board_and_each_identity_one_room() {
    let server = with_time_left(Server::start());
    let nodes = [&server, server.other_node()].repeat(3);
    let connect = |node: &&Server| [ADA, BOB].map(|identity| (identity, node.connect()));
    let mut clients: Vec<_> = nodes.iter().flat_map(connect).collect();
    for (identity, client) in &mut clients {
        client.send("daily", request(identity));
    }
    // A connection whose seat a later one has taken may be closed before it hears of the seat.
    let rooms = clients.iter_mut().filter_map(|(identity, client)| {
        let joined = client.try_receive().ok()?;
        Some((*identity, joined["room"].as_str().unwrap().to_owned()))
    });
    assert_eq!(rooms.collect::<std::collections::HashSet<_>>().len(), 2);
    assert_eq!(server.store.count("daily_boards"), 1);
}

#[test]
fn a_room_that_has_gone_is_replaced_only_if_it_had_no_reveal() {
    let server = with_time_left(Server::with(&["--limit", "expiry_seconds=1"]));
    let unused = enter(&server, ADA).room().to_owned();
    let used = {
        let mut bob = enter(&server, BOB);
        reveal_first(&mut bob);
        bob.room().to_owned()
    };
    for room in [&unused, &used] {
        // Asking for a room keeps it for another second.
        eventually(|| {
            std::thread::sleep(Duration::from_secs(4));
            server.connect().ask("join", json!({"room": room, "name": "cy"}))["code"]
                == "no_such_room"
        });
    }
    assert_ne!(enter(&server, ADA).room(), unused);
    assert_refused(&server.connect().ask("daily", request(BOB)), "not_allowed");
}

#[test]
fn the_mines_stay_hidden_until_the_day_ends() {
    let server = with_time_left(Server::start());
    let mut ada = enter(&server, ADA);
    let game = lose(&server, &mut ada)["result"]["recording"].take();
    assert!(!ada.grid.concat().contains('*'));
    let routes = || {
        [
            server.json(&format!("/v1/recordings/{}", game.as_str().unwrap())),
            server.connect().ask("recording", json!({"game": game})),
            server.connect().ask("create", json!({"name": "bob", "board": {"challenge": game}})),
        ]
    };
    routes().iter().for_each(|answer| assert_refused(answer, "not_allowed"));

    let today = ada.joined["game"]["daily"].as_str().unwrap();
    server
        .store
        .sql(&format!("UPDATE games SET summary = replace(summary, '{today}', '2020-02-29')"));
    let [over_http, over_socket, challenge] = routes();
    assert_eq!([&over_http["layout"], &over_socket["layout"]], [&layout(&server); 2]);
    assert_eq!(challenge["type"], "joined");
}

#[test]
fn a_streak_lasts_until_a_loss_or_a_day_without_an_attempt() {
    let server = with_time_left(Server::start());
    let streaks =
        |identity| ["streak", "best_streak"].map(|field| top(&server, identity)[field].take());
    for days in 1..=2 {
        for identity in [ADA, BOB] {
            clear(&mut enter(&server, identity), &layout(&server));
        }
        assert_eq!(streaks(ADA), [days, days]);
        pass_a_day(&server);
        assert_eq!(streaks(ADA), [days, days]);
    }
    lose(&server, &mut enter(&server, BOB));
    assert_eq!(streaks(BOB), [0, 2]);
    pass_a_day(&server);
    assert_eq!(streaks(ADA), [0, 2]);
}

#[test]
fn places_are_exact_among_many_results_and_follow_a_removal() {
    let server = with_time_left(Server::with(&["--no-limits"]));
    let identities: Vec<_> =
        (10..70).map(|number| format!("00000000-0000-4000-8000-0000000000{number}")).collect();
    enter(&server, ADA);
    let mines = layout(&server);
    // Moves that are sent together share their commits.
    for identity in &identities {
        let mut player = enter(&server, identity);
        reveal_first(&mut player);
        cells(&mines, '.')
            .for_each(|(row, col)| _ = player.send("reveal", json!({"row": row, "col": col})));
        while player.receive().get("result").is_none() {}
    }
    // Times that tie, and that lie on both sides of round numbers.
    let time =
        "(1 + time_ms % 3) * 65536 + length(replace(room, 'A', '')) * 128 - 769 + opened_ms % 3";
    eventually(|| server.store.count("daily_attempts WHERE tally = 0") == 0);
    server.store.sql("DELETE FROM daily_counts");
    let change = format!("tally = 0, time_ms = {time}, ranked_ms = {time}");
    server.store.sql(&format!("UPDATE daily_attempts SET {change} WHERE game IS NOT NULL"));

    let check = |ranked: usize| {
        let page = |page| {
            server.json(&format!("/v1/daily?preset=intermediate&page={page}"))["entries"].take()
        };
        let entries = [1, 2].map(|number| page(number).as_array().unwrap().clone()).concat();
        let place = |time: &Value| {
            1 + entries.iter().filter(|it| it["time_ms"].as_u64() < time.as_u64()).count()
        };
        let answers: Vec<_> = identities.iter().map(|identity| top(&server, identity)).collect();
        let owns: Vec<_> =
            answers.iter().map(|it| &it["own"]).filter(|it| it.get("place").is_some()).collect();
        assert_eq!((entries.len(), owns.len()), (ranked, ranked));
        assert!(answers.iter().all(|answer| answer["players"] == identities.len()));
        assert!(entries.iter().chain(owns).all(|it| it["place"] == place(&it["time_ms"])));
        entries[0]["game"].as_str().unwrap().to_owned()
    };
    check(60);
    eventually(|| server.store.count("daily_attempts WHERE tally = 0") == 0);
    let leader = check(60);
    assert_eq!(run(&mut server.store.command(&["--remove-game", &leader]), "").status, 0);
    assert_ne!(check(59), leader);
}

#[test]
fn a_day_must_be_a_date_that_has_come() {
    let server = Server::start();
    for day in ["yesterday", "2027-02-30", "9999-12-31", ""] {
        assert_refused(&server.json(&format!("/v1/daily?preset=expert&day={day}")), "bad_request");
    }
    let empty = json!({"day": "1969-07-20", "seconds_left": 0, "players": 0, "entries": []});
    assert_contains(&server.json("/v1/daily?preset=expert&day=1969-07-20"), &empty);
}
