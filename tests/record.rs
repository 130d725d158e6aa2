//! A player's progress from the command line: the record on this machine, repeated boards, the daily
//! board and identities.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::common::{Running, Server, cosweep, folder, run};
use crate::solo::{at_home, last_grid};

/// The first reveal is safe, and so clears this board.
pub const ONE_CLICK: &[&str] = &["play", "--size", "1x2", "--mines", "1"];

fn answer(home: &TempDir, args: &[&str]) -> Value {
    let finished = run(at_home(home, args).arg("--json"), "");
    assert_eq!(finished.status, 0, "{finished:?}");
    serde_json::from_str(&finished.stdout).unwrap()
}

fn games_and_wins(home: &TempDir, options: &[&str]) -> [u64; 2] {
    let stats = answer(home, &[&["stats"], options].concat());
    ["games", "wins"].map(|figure| stats[figure].as_u64().unwrap())
}

/// The first word of `text` that contains `part`.
pub fn word_with<'a>(text: &'a str, part: &str) -> &'a str {
    text.split_whitespace().find(|word| word.contains(part)).unwrap_or_else(|| panic!("{text}"))
}

/// Plays a no-guess beginner board in plain mode, by what `analyze` finds.
struct Solver {
    game: Running,
    grid: String,
}

impl Solver {
    fn start(command: &mut Command) -> Self {
        let mut solver = Self { game: Running::start(command), grid: String::new() };
        solver.read_grid();
        solver
    }

    fn read_grid(&mut self) {
        let lines = std::iter::repeat_with(|| self.game.stdout.line_with(""));
        self.grid = lines.filter(|line| !line.is_empty()).take(9).collect::<Vec<_>>().join("\n");
    }

    fn send(&mut self, line: &str) {
        self.game.type_in(&format!("{line}\n"));
        self.read_grid();
    }

    /// Reveals the cell that the client names as the place to start.
    fn take_the_first_step(&mut self) {
        let advice = self.game.stderr.line_with("Start at");
        let numbers: Vec<_> =
            advice.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
        self.send(&format!("r {}", numbers.join(" ")));
    }

    fn clear(&mut self) {
        while self.grid.contains('#') {
            let analysis = run(&mut cosweep(&["analyze", "--mines", "10", "--json"]), &self.grid);
            let odds: Value = serde_json::from_str(&analysis.stdout).unwrap();
            for index in (0..81).filter(|index| odds["probabilities"][index / 9][index % 9] == 0.0)
            {
                if self.grid.contains('#') {
                    self.send(&format!("r {} {}", index / 9 + 1, index % 9 + 1));
                }
            }
        }
    }
}

#[test]
fn a_machine_without_games_has_empty_statistics() {
    let home = tempdir().unwrap();
    assert_eq!(games_and_wins(&home, &[]), [0, 0]);
    let text = run(&mut at_home(&home, &["stats"]), "");
    assert_eq!(
        (text.status, &*text.stdout),
        (0, "You have finished no game on this computer yet.\n")
    );
    let unknown = "00000000-0000-4000-8000-000000000001";
    let said = run(&mut at_home(&home, &["playback", unknown]), "").stderr;
    assert!(said.contains("this computer has no") && said.contains("--server"), "{said}");
}

#[test]
fn clients_that_play_at_once_keep_every_game_with_its_recording() {
    let home = tempdir().unwrap();
    let mut clients: Vec<_> =
        (0..6).map(|_| Running::start(&mut at_home(&home, ONE_CLICK))).collect();
    clients.iter_mut().for_each(|client| client.type_in(&"r 1 1\nn\n".repeat(5)));
    assert!(clients.into_iter().all(|client| client.finish().status == 0));
    assert_eq!(games_and_wins(&home, &[]), [30, 30]);

    let history = answer(&home, &["history", "--local"]);
    let game = history["entries"][29]["game"].as_str().unwrap();
    assert_eq!(answer(&home, &["playback", game])["layout"], json!([".*"]));
    let text = run(&mut at_home(&home, &["stats"]), "").stdout;
    assert!(text.contains("30 games, 30 won (100%). Streak: 30, at best 30."), "{text}");
}

#[test]
fn a_result_outlives_a_kill_and_counts_once_when_the_room_is_continued() {
    let home = tempdir().unwrap();
    let mut game = Running::start(&mut at_home(&home, ONE_CLICK));
    game.type_in("r 1 1\n");
    game.stdout.line_with("1F");
    drop(game);
    assert_eq!(games_and_wins(&home, &[]), [1, 1]);
    run(&mut at_home(&home, &["play", "--continue"]), "n\nr 1 1\n");
    assert_eq!(games_and_wins(&home, &[]), [2, 2]);
}

#[test]
fn a_local_win_is_ranked_and_says_so_on_standard_error() {
    let home = tempdir().unwrap();
    let mut solver = Solver::start(&mut at_home(&home, &["play", "--start", "no-guess"]));
    // Now and then a board is too easy to count.
    loop {
        solver.send("r 5 5");
        solver.clear();
        if solver.game.stderr.line_with("anked:").starts_with("Ranked") {
            break;
        }
        solver.send("n");
    }
    let finished = solver.game.finish();
    assert!(finished.stderr.contains("1st on the leaderboard."), "{}", finished.stderr);
    assert!(finished.stderr.contains("Personal best"), "{}", finished.stderr);
    assert!(finished.stdout.chars().all(|c| "#F012345678\n".contains(c)), "{}", finished.stdout);
    let top = answer(&home, &["top", "--local", "--start", "no-guess"]);
    assert_eq!(top["entries"][0]["players"][0]["name"], "tester");
}

#[test]
fn a_game_that_was_quit_and_continued_counts_as_paused() {
    let home = tempdir().unwrap();
    let mut first = Solver::start(&mut at_home(&home, &["play", "--start", "no-guess"]));
    first.send("r 5 5");
    // Now and then the first reveal clears the board.
    while !first.grid.contains('#') {
        first.send("n");
        first.send("r 5 5");
    }
    first.game.finish();
    let mut second = Solver::start(&mut at_home(&home, &["play", "--continue"]));
    second.clear();
    second.game.stderr.line_with("Not ranked: the game was paused.");
}

/// Makes a solo save that has a finished game in its own store, as release 0.1.0 left them.
fn add_old_save(home: &TempDir) {
    let server = Server::on_sqlite(&[]);
    let mut host = server.host(&["*."]);
    host.reveal(1, 2);
    let save = home.path().join("cosweep/solo/old");
    fs::create_dir_all(&save).unwrap();
    let store = server.kill();
    for file in fs::read_dir(store.folder()).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), save.join(file.file_name())).unwrap();
    }
    let seat = json!({"room": host.room(), "token": host.joined["token"]});
    let note = json!({"seat": seat, "audience": "this_machine", "port": 0});
    fs::write(save.join("seat.json"), note.to_string()).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn the_results_in_an_old_save_count_and_the_save_can_still_be_continued() {
    let home = tempdir().unwrap();
    add_old_save(&home);
    assert_eq!(games_and_wins(&home, &[]), [1, 1]);
    assert_eq!(run(&mut at_home(&home, &["play", "--continue"]), "").stdout, "F1\n");
    assert_eq!(games_and_wins(&home, &[]), [1, 1]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_oldest_save_gives_its_results_to_the_record_before_it_is_deleted() {
    let home = tempdir().unwrap();
    add_old_save(&home);
    let saves = home.path().join("cosweep/solo");
    let note = fs::File::options().write(true).open(saves.join("old/seat.json")).unwrap();
    note.set_modified(std::time::UNIX_EPOCH).unwrap();
    for number in 0..199 {
        fs::create_dir(saves.join(number.to_string())).unwrap();
        fs::write(saves.join(format!("{number}/seat.json")), "").unwrap();
    }
    run(&mut at_home(&home, &["play"]), "");
    assert!(!saves.join("old").exists());
    assert_eq!(games_and_wins(&home, &[]), [1, 1]);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_folder_to_write_to_the_game_is_played_and_the_player_is_told() {
    // A file in the place of a folder stops even a user whom permissions don't.
    for blocked in ["cosweep", "cosweep/record"] {
        let home = folder(&[(blocked, "")]);
        let finished = run(&mut at_home(&home, ONE_CLICK), "r 1 1\n");
        assert_eq!((finished.status, last_grid(&finished.stdout)), (0, "1F\n"));
        assert!(finished.stderr.contains("game won't be"), "{}", finished.stderr);
        assert!(!finished.stderr.contains("cosweep playback"), "{}", finished.stderr);
    }
}

#[test]
fn a_seed_plays_the_first_board_that_generate_writes() {
    for board in [&[][..], &["--preset", "beginner", "--start", "no-guess"]] {
        let case =
            run(cosweep(&["generate", "--count", "2", "--seed", "7"]).args(board), "").stdout;
        let is_row = |line: &&str| line.contains(['.', '*']);
        let rows = case.lines().skip_while(|it| !is_row(it)).take_while(is_row);
        let cells = (1..)
            .zip(rows)
            .flat_map(|(row, text)| (1..).zip(text.chars()).map(move |it| (row, it)));
        let script: String = cells
            .filter(|it| it.1.1 == '.')
            .map(|(row, (col, _))| format!("r {row} {col}\n"))
            .collect();
        let played = run(cosweep(&["play", "--seed", "7"]).args(board), script).stderr;
        assert!(
            played.contains("Game won") && played.contains("the board was a repeat"),
            "{played}"
        );
    }
}

#[test]
fn a_retry_has_the_same_mines_and_a_time_to_beat() {
    let home = tempdir().unwrap();
    let crowded = ["play", "--size", "9x9", "--mines", "80"];
    let finished = run(&mut at_home(&home, &crowded), "r 3 4\nretry\nr 3 5\nr 3 4\n");
    let grids: Vec<_> = finished.stdout.split("\n\n").map(str::trim_end).collect();
    assert!(grids[3] == grids[2] && grids[4] == grids[1], "{finished:?}");
    assert!(finished.stderr.contains("start at the marked cell"), "{}", finished.stderr);
    assert!(finished.stderr.contains("The time to beat is"), "{}", finished.stderr);
}

#[test]
fn a_challenge_goes_by_link_from_a_server_and_by_file_from_this_machine() {
    let (server, home) = (Server::start(), tempdir().unwrap());
    let play = |options: &[&str]| {
        let mut command = at_home(
            &home,
            &["play", "--size", "9x9", "--mines", "80", "--lives", "3", "--name", "ada"],
        );
        run(command.args(options), "r 3 4\nchallenge\n").stderr
    };
    let on_server = play(&["--server", &server.address]);
    let local = play(&[]);
    assert!(!local.contains("/c/") && local.contains("no lasting link"), "{local}");
    let game = &local.split("cosweep playback ").nth(1).unwrap()[..36];
    let file = home.path().join("game.json");
    fs::write(&file, answer(&home, &["playback", game]).to_string()).unwrap();

    for mut friend in [
        cosweep(&["join", word_with(&on_server, "/c/")]),
        cosweep(&["play", "--challenge", file.to_str().unwrap()]),
        at_home(&home, &["play", "--challenge", game]),
    ] {
        let said = run(&mut friend, "r 3 4\n").stderr;
        for text in
            ["s, by ada.", "Lives: 3.", "Start at row 3, column 4", "Game won", "Not ranked"]
        {
            assert!(said.contains(text), "{said}");
        }
    }
}

#[test]
fn a_daily_attempt_is_found_again_and_then_shows_its_result() {
    crate::daily::avoid_midnight();
    let server = Server::start();
    for place in [&[][..], &["--server", &server.address]] {
        let home = tempdir().unwrap();
        let daily = [&["daily"], place].concat();
        // Looking at the board without a reveal uses nothing up.
        assert_eq!(run(&mut at_home(&home, &daily), "").status, 0);
        let mut first = Solver::start(&mut at_home(&home, &daily));
        first.take_the_first_step();
        assert_eq!(first.game.finish().status, 0);
        run(&mut at_home(&home, &["play", "--size", "20x20", "--mines", "200"]), "r 9 9\n");

        let mut second = Solver::start(&mut at_home(&home, &daily));
        assert_eq!(second.grid, first.grid);
        second.clear();
        let said = second.game.finish().stderr;
        let top = answer(&home, &daily);
        let share = top["own"]["share"].as_str().unwrap();
        assert!(said.contains(share) && said.contains("1st on the day's leaderboard"), "{said}");
        let shown = run(&mut at_home(&home, &daily), "").stdout;
        assert!(shown.starts_with(share) && shown.contains("Your streak is 1 day"), "{shown}");
        assert!(shown.contains("you tester#"), "{shown}");
        let source = if place.is_empty() { &["--local"] } else { place };
        let history = run(at_home(&home, &["history"]).args(source), "").stdout;
        assert!(history.contains("daily 9x9/10"), "{history}");
        assert!(history.contains("counts for the day's leaderboard"), "{history}");
    }
}

#[test]
fn an_identity_moves_with_a_code_and_the_earlier_ones_can_be_had_back() {
    let server = Server::with(&["--no-limits"]);
    let on_server = ["--server", &server.address];
    let homes = [1, 2, 3].map(|games| {
        let home = tempdir().unwrap();
        run(at_home(&home, ONE_CLICK).args(on_server), "r 1 1\nn\n".repeat(games));
        home
    });
    let identity =
        |home, args: &[&str]| run(at_home(home, &["identity"]).args(args).args(on_server), "");
    let games = || games_and_wins(&homes[0], &on_server)[0];
    for (other, expected) in [(&homes[1], 2), (&homes[2], 3)] {
        let code = identity(other, &[]).stdout;
        let groups: Vec<_> = code.trim().split([' ', '-']).collect();
        let said = identity(&homes[0], &groups).stderr;
        assert!(said.contains(&format!("Its record has {expected} games.")), "{said}");
        assert_eq!(identity(&homes[0], &[code.trim()]).status, 2, "a code works once");
        assert_eq!(games(), expected);
    }
    for expected in [2, 1, 3] {
        identity(&homes[0], &["--back"]);
        assert_eq!(games(), expected);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_result_reaches_the_record_once_that_can_be_opened_again() {
    let home = folder(&[("cosweep/record", "")]);
    run(&mut at_home(&home, ONE_CLICK), "r 1 1\n");
    assert_eq!(run(&mut at_home(&home, &["play", "--continue"]), "").status, 2);
    fs::remove_file(home.path().join("cosweep/record")).unwrap();
    assert_eq!(games_and_wins(&home, &[]), [1, 1]);
    assert_eq!(fs::read_dir(home.path().join("cosweep/solo")).unwrap().count(), 0);
}

#[test]
fn a_race_that_only_bots_still_play_is_recorded_after_a_quit_or_a_kill() {
    // A bot needs minutes for a board of this size.
    let layout = format!("..*{}\n", ".".repeat(97)) + &format!("{}\n", ".".repeat(100)).repeat(2);
    let layout = layout + &format!("{}\n{}\n", "*....".repeat(20), ".".repeat(100)).repeat(10);
    for is_killed in [false, true] {
        let home = folder(&[("board.txt", &layout)]);
        let mut command = at_home(&home, &["play", "--mode", "race", "--bot", "easy", "--layout"]);
        let mut game = Running::start(command.arg(home.path().join("board.txt")));
        game.type_in("begin\nr 1 3\n");
        game.stderr.line_with("out of the race");
        if is_killed {
            drop(game);
        } else {
            assert!(!game.finish().stderr.contains("The game is saved"));
        }
        assert_eq!(games_and_wins(&home, &[]), [1, 0]);
        assert_eq!(run(&mut at_home(&home, &["play", "--continue"]), "").status, 2);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_result_that_a_damaged_record_refuses_is_kept_for_a_sound_one() {
    let home = tempdir().unwrap();
    assert_eq!(games_and_wins(&home, &[]), [0, 0]);
    let path = home.path().join("cosweep/record/rooms.db");
    let sql = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size
        WHERE sqlite_schema.name = 'games'";
    let database = rusqlite::Connection::open(&path).unwrap();
    let start: u32 = database.query_row(sql, [], |row| row.get(0)).unwrap();
    drop(database);
    let sound = fs::read(&path).unwrap();
    let mut damaged = sound.clone();
    damaged[start as usize..][..100].fill(0xff);
    fs::write(&path, damaged).unwrap();

    let said = run(&mut at_home(&home, ONE_CLICK), "r 1 1\n").stderr;
    assert!(said.contains("Your record is damaged"), "{said}");
    fs::write(&path, sound).unwrap();
    assert_eq!(games_and_wins(&home, &[]), [1, 1]);
}

#[cfg(unix)]
#[test]
fn on_a_full_disk_the_game_is_played_in_memory() {
    let home = tempdir().unwrap();
    let play = at_home(&home, ONE_CLICK);
    // With this limit, files can be created but not written to.
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"]);
    limited.arg(play.get_program()).args(play.get_args());
    limited.envs(play.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let finished = run(&mut limited, "r 1 1\n");
    assert_eq!((finished.status, last_grid(&finished.stdout)), (0, "1F\n"), "{finished:?}");
    assert!(finished.stderr.contains("won't be saved or kept"), "{}", finished.stderr);
}

#[test]
fn a_recording_is_asked_for_again_when_the_server_is_busy() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let game = "00000000-0000-4000-8000-000000000001";
    let link = format!("http://{}/g/{game}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (code, message) in [("overloaded", "first answer"), ("no_such_game", "second answer")] {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            let body = json!({"type": "error", "code": code, "message": message});
            write!(stream, "HTTP/1.0 503 Refused\r\n\r\n{body}").unwrap();
        }
    });
    let said = run(&mut cosweep(&["playback", &link, "--json"]), "").stderr;
    assert!(said.contains("second answer"), "{said}");
}

#[test]
fn the_daily_leaderboard_takes_the_link_to_its_page_and_a_date_without_zeros() {
    let server = Server::start();
    let page = format!("{}/daily", server.address);
    let shown = run(&mut cosweep(&["daily", "--server", &page, "--day", "2026-1-8"]), "");
    assert!(
        shown.stdout.contains("2026-01-08") && shown.stdout.contains(&server.address),
        "{shown:?}"
    );
}
