//! Nodes, links and the database fail while a crowd plays. `COSWEEP_FAULTS=200` makes the mix long, and
//! `COSWEEP_SEED` picks another.

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::checker::Crowd;
use super::harness::{BEYOND_LEASE, Cluster, Node, free_address};
use super::player::TRACK;
use crate::common::postgres::{Postgres, postgres_program, shared_folder, sql};
use crate::common::{
    Client, Running, assert_refused, eventually, folder, project_file, recording_path,
};

const MOMENT: Duration = Duration::from_millis(300);

fn playing() -> (Cluster, Crowd) {
    let cluster = Cluster::start(3);
    let crowd = Crowd::gather(&cluster);
    (cluster, crowd)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_rooms_of_a_killed_node_go_on_elsewhere() {
    let (mut cluster, crowd) = playing();
    cluster.nodes[0].kill();
    crowd.check(&cluster.nodes[1]);
    let others = |name| cluster.nodes[1..].iter().map(|node| node.metric(name)).sum::<f64>();
    assert_eq!(others("takeovers_total"), 3.0);
    eventually(|| others("owned_rooms") == 9.0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_clients_of_a_killed_relay_resume_and_their_rooms_stay_put() {
    let (mut cluster, crowd) = playing();
    let mut relay = Node::new(&cluster.postgres.address, None);
    let entrances =
        std::mem::replace(&mut *cluster.entrances.lock().unwrap(), vec![relay.address.clone()]);
    // The players who are forwarded already now come back through the new node.
    eventually(|| {
        cluster.nodes.iter().for_each(|node| node.peer_link.cut());
        sleep(3 * MOMENT);
        relay.metric("forwarded_connections") > 0.0
    });
    *cluster.entrances.lock().unwrap() = entrances;
    relay.kill();
    crowd.check(&cluster.nodes[0]);
    assert!(cluster.nodes.iter_mut().all(|node| node.metric("takeovers_total") == 0.0));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_frozen_owner_that_wakes_confirms_none_of_the_moves_in_its_buffers() {
    let (cluster, crowd) = playing();
    let mut host = cluster.nodes[0].host(&["*..", "..*"]);
    let frozen = cluster.owner_of(host.room());
    let other = &cluster.nodes[(frozen + 1) % 3];
    host = cluster.nodes[frozen].resume(&host.joined);
    let mut latecomer = cluster.nodes[frozen].connect();
    let mut guest = other.join(&host);
    host.next_of("member");

    cluster.nodes[frozen].process.signal("STOP");
    host.send("mark", json!({"row": 1, "col": 1, "mark": "flag"}));
    host.send("ping", json!({}));
    latecomer.send("resume", json!({"room": host.room(), "token": host.joined["token"]}));
    drop(latecomer);
    assert_eq!(guest.close_code(), 1011);
    let mut resumed = other.resume(&host.joined);
    assert_eq!(resumed.flag(2, 3)["seq"], 1);
    crowd.wait_until_all_play();

    cluster.nodes[frozen].process.signal("CONT");
    assert_eq!(host.try_receive(), Err(1011));
    cluster.wait_until_whole();
    crowd.check(&cluster.nodes[frozen]);
    assert_eq!(resumed.ask("ping", json!({}))["type"], "ok");
    assert_eq!(cluster.nodes[frozen].resume(&guest.joined).grid, ["###", "##F"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_duellist_loses_no_time_to_a_takeover_or_to_an_outage_of_the_database() {
    let mut cluster = Cluster::start(2);
    let mut host = cluster.nodes[0].create(json!({"mode": "duel", "board": {"layout": [TRACK]}}));
    let _guest = cluster.nodes[1].join(&host);
    host.ask("begin", json!({}));
    host.standings("running");
    let started = Instant::now();
    cluster.nodes[0].kill();
    sleep(BEYOND_LEASE);
    cluster.restart_database(BEYOND_LEASE);
    eventually(|| cluster.nodes[1].is_healthy());
    let standings = &cluster.nodes[1].resume(&host.joined).joined["standings"];
    let counted = Duration::from_millis(30_000 - standings["ms_left"].as_u64().unwrap());
    assert_eq!(standings["turn"], 1);
    assert!(counted + 2 * BEYOND_LEASE - 3 * MOMENT < started.elapsed(), "{standings}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn members_who_return_through_every_node_at_once_meet_in_one_room() {
    let mut cluster = Cluster::start(3);
    let host = cluster.nodes[0].host(&["*.*.*.*.*"]);
    let seats: Vec<_> = (0..9).map(|_| cluster.nodes[0].join(&host).joined).collect();
    for round in 0..6 {
        let owner = cluster.owner_of(host.room());
        cluster.nodes[owner].stop();
        cluster.nodes[owner].start();
        let mut members: Vec<Client> =
            (0..9).map(|index| cluster.nodes[index % 3].connect()).collect();
        for (member, seat) in members.iter_mut().zip(&seats) {
            member.send("resume", json!({"room": seat["room"], "token": seat["token"]}));
        }
        members.iter_mut().for_each(|member| assert_eq!(member.answer(1)["type"], "joined"));
        members[round].flag(1, round as i64 + 1);
        members.iter_mut().for_each(|member| member.catch_up(round as u64 + 1));
        // Each of the six on the wrong nodes takes one hop, and no more.
        eventually(|| {
            cluster.nodes.iter().map(|it| it.metric("forwarded_connections")).sum::<f64>() == 6.0
        });
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_that_is_sent_to_itself_refuses_rather_than_loop() {
    let cluster = Cluster::start(2);
    let host = cluster.nodes[0].host(&["*."]);
    cluster.nodes[0].peer_link.redirect(&cluster.nodes[1].peer_link.address);
    let answer = cluster.nodes[1].connect().ask("join", json!({"room": host.room(), "name": "a"}));
    assert_refused(&answer, "overloaded");
    assert_eq!(cluster.nodes[1].metric("forwarded_connections"), 0.0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_client_that_is_forwarded_to_the_wrong_node_is_handed_back_and_not_sent_on() {
    let mut cluster = Cluster::start(3);
    let host = cluster.nodes[0].host(&["*."]);
    cluster.nodes[0].stop();
    cluster.nodes[0].start();
    let [first, wrong, right] = &cluster.nodes[..] else { unreachable!() };
    let give_to = |node: &Node| {
        let id = format!("SELECT id FROM nodes WHERE address = '{}'", node.peer_link.address);
        sql(&cluster.postgres.url(), &format!("UPDATE rooms SET node = ({id})"));
    };
    give_to(wrong);
    wrong.peer_link.stall();
    let mut guest = first.connect();
    guest.send("join", json!({"room": host.room(), "name": "a"}));
    sleep(MOMENT);
    give_to(right);
    wrong.peer_link.delay(Duration::ZERO);

    assert_eq!(guest.answer(1)["type"], "joined");
    eventually(|| first.metric("forwarded_connections") == 1.0);
    assert_eq!(wrong.metric("forwarded_connections"), 0.0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_lock_on_the_archive_holds_up_only_the_moves_that_end_games() {
    let cluster = Cluster::start(1);
    let node = &cluster.nodes[0];
    let (mut winner, mut other) = (node.host(&["*."]), node.host(&["*.."]));
    let mut psql = Running::start(postgres_program("psql").arg(cluster.postgres.url()));
    psql.type_in("BEGIN; LOCK games IN SHARE MODE;\n");
    psql.stdout.line_with("LOCK");
    assert_refused(&winner.reveal(1, 2), "overloaded");
    assert_eq!(other.flag(1, 1)["type"], "diff");

    psql.finish();
    assert_eq!(winner.reveal(1, 2)["status"], "won");
    assert_eq!((node.store.count("games"), node.metric("lost_leases_total")), (1, 0.0));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_relayed_player_plays_on_while_the_owner_can_open_no_connection() {
    let cluster = Cluster::start(2);
    let host = cluster.nodes[0].host(&["*.."]);
    let mut guest = cluster.nodes[1].join(&host);
    sleep(3 * MOMENT);
    cluster.nodes[0].peer_link.redirect("127.0.0.1:0");
    sleep(BEYOND_LEASE);
    assert_eq!(guest.flag(1, 1)["type"], "diff");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_whose_reply_is_lost_is_confirmed_once_on_the_same_connection() {
    let cluster = Cluster::start(1);
    let node = &cluster.nodes[0];
    let mut host = node.host(&["*."]);
    let games = || sql(&cluster.postgres.url(), "SELECT count(*) FROM games");
    // The trigger holds the transaction at its very end until `releases` has a row, so that it is the
    // reply to COMMIT that is lost.
    sql(
        &cluster.postgres.url(),
        "CREATE TABLE releases ();
         CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             WHILE NOT EXISTS (SELECT FROM releases) LOOP PERFORM pg_sleep(0.05); END LOOP;
             RETURN NULL;
         END $$;
         CREATE CONSTRAINT TRIGGER linger AFTER INSERT ON games INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION linger()",
    );
    let win = host.send("reveal", json!({"row": 1, "col": 2}));
    let sleepers = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    eventually(|| sql(&cluster.postgres.url(), sleepers) == "1");
    node.database_link.lose_answers();
    sql(&cluster.postgres.url(), "INSERT INTO releases DEFAULT VALUES");
    eventually(|| games() == "1");
    node.database_link.cut();

    let diff = host.answer(win);
    assert_eq!((&diff["status"], &diff["seq"], &*games()), (&json!("won"), &json!(1), "1"));
    assert_eq!(node.json(&recording_path(&diff))["layout"], json!(["*."]));
    assert_eq!(node.metric("lost_leases_total"), 0.0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_that_is_cut_off_from_the_database_says_so_and_gives_way() {
    let (cluster, crowd) = playing();
    let cut_off = &cluster.nodes[0];
    let mut scratch = cut_off.create(json!({"board": {"preset": "expert"}, "scratch": true}));
    cut_off.database_link.stall();
    eventually(|| cut_off.metric("lost_leases_total") == 1.0);
    assert!(!cut_off.is_healthy());
    let create = json!({"name": "a", "board": {"preset": "expert"}});
    assert_refused(&cut_off.connect().ask("create", create), "overloaded");
    crowd.wait_until_all_play();
    assert_eq!(scratch.flag(1, 1)["type"], "diff");

    cut_off.database_link.delay(Duration::ZERO);
    cluster.wait_until_whole();
    crowd.check(cut_off);
    cluster.nodes[1].watch(&scratch);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_that_its_peers_cannot_reach_keeps_its_rooms_for_those_who_can() {
    let (mut cluster, crowd) = playing();
    cluster.nodes[0].peer_link.stall();
    cluster.nodes[1].log_line_with("can't reach a node");
    eventually(|| cluster.nodes[1].metric("unreachable_nodes") == 1.0);
    // No new room is sent its way, although it has the fewest.
    (0..10).for_each(|_| _ = cluster.nodes[1].host(&["*."]));
    cluster.entrances.lock().unwrap().truncate(1);
    crowd.wait_until_all_play();
    assert_eq!(cluster.nodes[0].metric("owned_rooms"), 3.0);

    cluster.nodes[0].peer_link.delay(Duration::ZERO);
    cluster.nodes[1].log_line_with("can reach a node again");
    crowd.check(&cluster.nodes[1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn nothing_is_confirmed_while_the_database_is_down_and_nothing_is_lost() {
    let (mut cluster, crowd) = playing();
    cluster.restart_database(Duration::ZERO);
    crowd.wait_until_all_play();

    let mut host = cluster.nodes[0].host(&["*.."]);
    cluster.postgres.crash();
    host.send("reveal", json!({"row": 1, "col": 2}));
    assert_eq!(host.try_receive(), Err(1011));
    assert!(
        cluster.nodes.iter().all(|node| node.get("/healthz").ends_with("storage is failing\n"))
    );
    cluster.restart_database(Duration::ZERO);
    cluster.wait_until_whole();
    crowd.check(&cluster.nodes[0]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn promoting_a_synchronous_standby_loses_nothing() {
    let (mut cluster, crowd) = playing();
    let standby = cluster.postgres.start_standby();
    crowd.wait_until_all_play();
    cluster.fail_over(standby);
    cluster.wait_until_whole();
    crowd.check(&cluster.nodes[0]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_node_whose_date_is_an_hour_wrong_takes_no_lease_and_misdates_no_game() {
    let mut cluster = Cluster::with_clocks(&[Some("+1h"), Some("-1h"), None]);
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let logged_hour: u64 = cluster.nodes[0].log_line_with("ready")[11..13].parse().unwrap();
    assert!([now() - 60, now()].iter().any(|time| (time / 3600 + 1) % 24 == logged_hour));
    let (started, crowd) = (now(), Crowd::gather(&cluster));
    sleep(BEYOND_LEASE);
    assert!(cluster.nodes.iter().all(|node| node.metric("lost_leases_total") == 0.0));
    cluster.nodes[1].kill();
    crowd.check(&cluster.nodes[0]);
    let misdated = format!(
        "SELECT count(*) FROM games WHERE finished NOT BETWEEN {} AND {}",
        started - 1,
        now()
    );
    assert_eq!(sql(&cluster.postgres.url(), &misdated), "0");
}

#[test]
#[ignore = "needs PostgreSQL and HAProxy"]
fn a_rolling_restart_a_reload_a_crash_and_a_freeze_behind_the_documented_balancer() {
    let mut cluster = Cluster::start(3);
    let entrance = free_address();
    let mut config = std::fs::read_to_string(project_file("docs/hosting/haproxy.cfg")).unwrap();
    config = config.replace("127.0.0.1:8080", &entrance);
    for (number, node) in (7001..).zip(&cluster.nodes) {
        config = config.replace(&format!("127.0.0.1:{number}"), &node.address);
    }
    let files = folder(&[("haproxy.cfg", &config)]);
    let mut haproxy = Command::new("/usr/sbin/haproxy");
    let mut first_haproxy = Running::start(haproxy.arg("-f").arg(files.path().join("haproxy.cfg")));
    *cluster.entrances.lock().unwrap() = vec![entrance];

    let crowd = Crowd::gather(&cluster);
    for index in 0..3 {
        cluster.nodes[index].stop();
        cluster.nodes[index].start();
        cluster.wait_until_whole();
        crowd.wait_until_all_play();
    }
    assert!(cluster.nodes.iter().all(|node| node.metric("takeovers_total") == 0.0));
    crowd.report_longest_wait();

    // A reload must move the players who are connected, or nothing would notice the freeze for them.
    let _second_haproxy = Running::start(haproxy.arg("-sf").arg(first_haproxy.id().to_string()));
    assert_eq!(first_haproxy.wait().status, 0);
    crowd.wait_until_all_play();
    crowd.report_longest_wait();

    cluster.nodes[1].kill();
    crowd.wait_until_all_play();
    crowd.report_longest_wait();
    cluster.nodes[1].start();
    cluster.wait_until_whole();

    cluster.nodes[0].process.signal("STOP");
    crowd.check(&cluster.nodes[1]);
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn a_cluster_runs_through_pgbouncer_in_transaction_mode() {
    let (postgres, address, files) = (Postgres::start(), free_address(), shared_folder());
    let port = |address: &str| address.rsplit(':').next().unwrap().to_owned();
    let config = format!(
        "[databases]\npostgres = host=127.0.0.1 port={} user=cosweep\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
         listen_port = {}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\n\
         default_pool_size = 4\nserver_round_robin = 1\n",
        port(&postgres.address),
        port(&address),
    );
    std::fs::write(files.path().join("pgbouncer.ini"), config).unwrap();
    let mut pgbouncer =
        Running::start(postgres_program("pgbouncer").arg(files.path().join("pgbouncer.ini")));
    pgbouncer.stderr.line_with("process up");

    let mut cluster = Cluster::of((0..3).map(|_| Node::new(&address, None)).collect(), postgres);
    let crowd = Crowd::gather(&cluster);
    cluster.nodes[0].kill();
    crowd.wait_until_all_play();
    cluster.nodes[1].stop();
    crowd.check(&cluster.nodes[2]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_seeded_mix_of_faults_loses_nothing() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (faults, seed) = (setting("COSWEEP_FAULTS", 11), setting("COSWEEP_SEED", 1));
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut cluster = Cluster::with_clocks(&[None, None, Some("+1h")]);
    let crowd = Crowd::gather(&cluster);
    for _ in 0..faults {
        let time = if rng.random_ratio(1, 3) {
            BEYOND_LEASE
        } else {
            rng.random_range(MOMENT..10 * MOMENT)
        };
        let (index, kind) = (rng.random_range(0..3), rng.random_range(0..11));
        let node = &mut cluster.nodes[index];
        match kind {
            0 | 1 => {
                if kind == 0 {
                    node.kill();
                } else {
                    node.stop();
                }
                sleep(time / 4);
                node.start();
            }
            2 => {
                node.process.signal("STOP");
                sleep(time);
                node.process.signal("CONT");
            }
            3..=6 => {
                let link = if kind < 5 { &node.database_link } else { &node.peer_link };
                if kind % 2 == 0 {
                    link.stall();
                } else {
                    link.delay(time / 30);
                }
                sleep(time);
                link.delay(Duration::ZERO);
            }
            7 | 8 => {
                let link = if kind == 7 { &node.database_link } else { &node.peer_link };
                link.lose_answers();
                sleep(time / 4);
                link.cut();
            }
            9 => cluster.restart_database(time),
            _ => {
                let standby = cluster.postgres.start_standby();
                cluster.fail_over(standby);
            }
        }
        // A third of the faults come while the cluster is still recovering from the last.
        if rng.random_ratio(2, 3) {
            crowd.wait_until_all_play();
        }
    }
    cluster.wait_until_whole();
    crowd.check(&cluster.nodes[0]);
}
