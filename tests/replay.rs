//! Judge input in, the judge's exact output out.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::{Relay, Running, Server, cosweep, fixture, folder, run, utf16};

#[test]
fn the_sample_and_the_edge_cases_come_out_exactly() {
    let server = Server::start();
    for options in [&[][..], &["--server", &server.address]] {
        for name in ["sample", "edges"] {
            let replayed = run(cosweep(&["replay"]).args(options), fixture(&format!("{name}.in")));
            assert_eq!(replayed.stdout, fixture(&format!("{name}.ans")));
            assert_eq!((replayed.status, &*replayed.stderr), (0, ""));
        }
    }
}

#[test]
fn several_files_make_one_answer() {
    let files = folder(&[("a", &fixture("sample.in")), ("none", "0\n")]);
    let mut replay = cosweep(&["replay", "a", "none", "-"]);
    let replayed = run(replay.current_dir(&files), fixture("edges.in"));
    assert_eq!(replayed.stdout, format!("{}\n{}", fixture("sample.ans"), fixture("edges.ans")));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_answer() {
    let clean = fixture("sample.in");
    let spaced = |gap: &str| clean.replace('.', &format!("{gap}.")).replace(' ', gap);
    for (form, bytes) in [
        ("CRLF", clean.replace('\n', "\r\n").into_bytes()),
        ("CR", clean.replace('\n', "\r").into_bytes()),
        ("UTF-8 BOM", format!("\u{feff}{clean}").into_bytes()),
        ("UTF-16LE", utf16(&clean.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16BE", utf16(&clean, u16::to_be_bytes)),
        ("padded lines", clean.replace('\n', " \t\u{3000}\n\u{a0} ").into_bytes()),
        ("spaced cells", spaced("\t\u{2003}\u{85}\u{2028}\u{b}").into_bytes()),
        ("no empty lines", clean.replace("\n\n", "\n").into_bytes()),
        ("many empty lines", format!("\n{}", clean.replace('\n', "\n\n \n")).into_bytes()),
        ("no last newline", clean.trim_end().into()),
    ] {
        let replayed = run(&mut cosweep(&["replay"]), bytes);
        assert_eq!((replayed.status, replayed.stdout), (0, fixture("sample.ans")), "{form}");
    }
}

/// The problem's own method: a depth-first search.
fn search(mines: &[Vec<bool>], shown: &mut [Vec<u8>], row: usize, col: usize) {
    let near = |at: usize, length: usize| at.saturating_sub(1)..(at + 2).min(length);
    let block = || near(row, 16).flat_map(|row| near(col, 30).map(move |col| (row, col)));
    if shown[row][col] == b'#' {
        shown[row][col] = b'0' + block().filter(|&(row, col)| mines[row][col]).count() as u8;
        if shown[row][col] == b'0' {
            block().for_each(|(row, col)| search(mines, shown, row, col));
        }
    }
}

#[test]
fn many_random_cases_match_a_direct_solution() {
    let mut rng = ChaCha8Rng::seed_from_u64(11082);
    let (mut input, mut answers) = ("2500\n".to_owned(), Vec::new());
    for case in 0..2500 {
        let density = [0.0, 0.02, 0.1, 0.2, 0.2, 1.0][case % 6];
        let mut mines = vec![vec![false; 30]; 16];
        mines.iter_mut().flatten().for_each(|mine| *mine = rng.random_bool(density));
        let (row, col) = (rng.random_range(0..16), rng.random_range(0..30));
        mines[row][col] = false;
        input += &format!("{} {}\n", row + 1, col + 1);
        for row in &mines {
            input.extend(row.iter().map(|&mine| if mine { '*' } else { '.' }).chain(['\n']));
        }
        let mut shown = vec![vec![b'#'; 30]; 16];
        search(&mines, &mut shown, row, col);
        answers.push(String::from_utf8(shown.join(&b'\n')).unwrap() + "\n");
    }
    assert!(run(&mut cosweep(&["replay"]), input).stdout == answers.join("\n"));
}

#[test]
fn other_sizes_work_up_to_the_largest() {
    assert_eq!(run(&mut cosweep(&["replay", "--size", "1x1"]), "1\n1 1\n.\n").stdout, "0\n");
    let case = format!("1 1\n{}", format!("{}\n", ".".repeat(500)).repeat(500));
    let replayed =
        run(&mut cosweep(&["replay", "--size", "500x500"]), format!("6\n{}", case.repeat(6)));
    assert!(replayed.stdout == vec![format!("{}\n", "0".repeat(500)).repeat(500); 6].join("\n"));
}

#[test]
fn a_grid_comes_as_soon_as_its_case_has_and_only_from_the_server() {
    let server = Server::start();
    let relay = Relay::to(&server.address);
    let mut replay =
        Running::start(&mut cosweep(&["replay", "--size", "1x3", "--server", &relay.address]));
    replay.type_in("2\n1 2\n*..\n");
    replay.stdout.line_with("#1#");
    relay.lose_answers();
    replay.type_in("1 3\n*..\n");
    relay.wait_for_a_loss();
    relay.cut();
    let replayed = replay.finish();
    assert_eq!((replayed.status, &*replayed.stdout), (3, "#1#\n"));
}
