//! Bad judge input is never misread: status 2, with the file, the line and the case.

use crate::common::{cosweep, folder, run};

fn fault(input: &str, size: &str) -> String {
    let files = folder(&[("bad.in", input)]);
    let replayed = run(cosweep(&["replay", "bad.in", "--size", size]).current_dir(&files), "");
    assert_eq!(replayed.status, 2, "{replayed:?}");
    replayed.stderr.strip_prefix("cosweep: bad.in, ").unwrap().trim_end().to_owned()
}

#[test]
fn each_fault_of_a_case_is_placed_and_named() {
    for (second_case, expected) in [
        ("1 2\n*..\n..\n", "line 8, case 2: row 2 has 2 cells, not 3"),
        ("1 2\n*...\n...\n", "line 7, case 2: row 1 has 4 cells, not 3"),
        ("1 2\n*..\n", "line 7, case 2: a row is missing: the board has 1 rows, not 2"),
        ("1 2\n*..\n\n1 2\n", "line 9, case 2: a row is missing"),
        ("1 2\n*..\n...\n...\n", "line 9, case 2: the board goes on after 2 rows"),
        ("1 2\n*..\n. x.\n", "line 8, case 2: stray character 'x' at row 2, column 2"),
        ("1 2\n*..\n1..\n", "line 8, case 2: stray character '1' at row 2, column 1"),
        ("1 2\n*.\u{1b}\n...\n", r"line 7, case 2: stray character '\u{1b}'"),
        ("1 1\n*..\n...\n", "line 6, case 2: the click at row 1, column 1 is on a mine"),
        ("3 1\n*..\n...\n", "line 6, case 2: the click at row 3, column 1 is off the 2x3 board"),
        ("1 -2\n*..\n...\n", "line 6, case 2: the click at row 1, column -2 is off"),
        ("1\n*..\n...\n", "line 7, case 2: expected the click's column, found \"*..\""),
        ("1 2 3\n*..\n...\n", "line 6, case 2: expected the board's first row, found \"3\""),
        ("", "line 5, case 2: the case count is 2, but the input ends here"),
        ("1 2\n*..\n...\n1 2\n", "line 9, case 3: the case count is 2, but the input goes on"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let input = format!("2\n1 2\n*..\n...\n\n{second_case}").replace('\n', line_end);
            let fault = fault(&input, "2x3");
            assert!(fault.starts_with(expected), "{fault}");
        }
    }
}

#[test]
fn so_is_each_fault_of_a_whole_file() {
    for (input, size, expected) in [
        ("", "1x3", "line 1: the input ends before the number of cases"),
        ("two\n", "1x3", "line 1: expected the number of cases, found \"two\""),
        ("1 2\n*..\n", "1x3", "the input starts with the number of cases, then a click"),
        (
            "1\n1 2\n*..\n",
            "16x30",
            "line 3, case 1: row 1 has 3 cells, not 30; --size sets another size",
        ),
        (
            "1\n1 2\n",
            "501x3",
            "line 2, case 1: a 501x3 board is too large to send; the most is 500x500",
        ),
        (
            &format!("1\n1 2\n{}", ".".repeat(2 << 20)),
            "1x3",
            "line 3, case 1: the line is longer than 1 MiB",
        ),
    ] {
        let fault = fault(input, size);
        assert!(fault.ends_with(expected), "{fault}");
    }
}

#[test]
fn the_cases_before_a_fault_are_printed() {
    let replayed = run(&mut cosweep(&["replay", "--size", "1x3"]), "2\n1 2\n*..\n1 1\n*..\n");
    assert_eq!((replayed.status, &*replayed.stdout), (2, "#1#\n"));
    assert!(replayed.stderr.starts_with("cosweep: standard input, line 4, case 2: "));
}
