//! `replay --expect`, and folders of cases.

use crate::common::{cosweep, fixture, folder, run};

const INPUT: &str = "2\n1 2\n*..\n...\n\n2 3\n*..\n...\n";
const ANSWER: &str = "#1#\n###\n\n#10\n#10\n";

fn judge(input: &str, answer: &str, size: &str) -> (i32, String) {
    let files = folder(&[("t.in", input), ("t.ans", answer)]);
    let mut replay = cosweep(&["replay", "t.in", "--expect", "t.ans", "--size", size]);
    let judged = run(replay.current_dir(&files), "");
    assert_eq!(judged.stdout, "");
    (judged.status, judged.stderr)
}

#[test]
fn line_ends_do_not_count() {
    for answer in [ANSWER, ANSWER.trim_end(), &format!("\u{feff}{}", ANSWER.replace('\n', "\r\n"))]
    {
        assert_eq!(judge(INPUT, answer, "2x3"), (0, "t.in: accepted, 2 cases\n".into()));
    }
}

#[test]
fn other_white_space_is_a_presentation_error() {
    for (answer, slip) in [
        ("#1#\n### \n\n#10\n#10\n", "line 2 of t.ans has extra white space"),
        ("#1#\n###\n#10\n#10\n", "line 3 of t.ans should follow an empty line"),
        ("#1#\n###\n\n\n#10\n#10\n", "line 4 of t.ans is an extra empty line"),
        ("#1#\n###\n\n#10\n#10\n\n", "line 6 of t.ans is an empty line after the last case"),
        ("#1#####10#10", "line 1 of t.ans isn't one whole row"),
    ] {
        assert_eq!(judge(INPUT, answer, "2x3"), (1, format!("t.in: presentation error: {slip}\n")));
    }
}

#[test]
fn a_wrong_answer_shows_the_first_differing_case_side_by_side() {
    let report = "\
t.in: wrong answer in case 2, first at row 2, column 2
     expected   replayed
  1  #10        #10
  2  #20        #10  <
";
    assert_eq!(judge(INPUT, "#1# \n###\n\n#10\n#20\n", "2x3"), (1, report.into()));
}

#[test]
fn an_answer_of_another_length_is_wrong() {
    for (answer, how) in [
        ("#1#\n###\n", "in case 2: t.ans ends before it"),
        ("#1#\n\n#10\n#10\n", "in case 1, first at row 2, column 1"),
        (&format!("{ANSWER}\n###\n###\n"), "in case 3: t.ans goes on after case 2"),
    ] {
        let (status, report) = judge(INPUT, answer, "2x3");
        assert!(
            status == 1 && report.starts_with(&format!("t.in: wrong answer {how}")),
            "{report}"
        );
    }
}

#[test]
fn the_closed_lone_zero_is_named_only_if_it_is_the_only_difference() {
    let faulty = fixture("edges.ans").replace("#103#", "#1#3#");
    let (status, report) = judge(&fixture("edges.in"), &faulty, "16x30");
    assert!(
        status == 1 && report.contains("C++ solution") && report.contains("1 of 2 cases"),
        "{report}"
    );
    for also_wrong in [faulty.replace("#212#", "#222#"), faulty.replace("011\n", "012\n")] {
        let (status, report) = judge(&fixture("edges.in"), &also_wrong, "16x30");
        assert!(status == 1 && report.contains("in case 1") && !report.contains("C++"), "{report}");
    }
}

#[test]
fn a_folder_is_judged_file_by_file() {
    let files = folder(&[
        ("1.in", INPUT),
        ("1.ans", ANSWER),
        ("2.in", INPUT),
        ("2.out", ANSWER),
        ("._1.in", ""),
    ]);
    let replay = |args: &[&str]| {
        run(cosweep(&["replay", "--size", "2x3"]).args(args).current_dir(&files), "")
    };
    for args in [&["."][..], &["--expect", "."], &["1.in", "2.in", "--expect", "."]] {
        let judged = replay(args);
        assert!(
            judged.status == 0 && judged.stderr.ends_with("2 of 2 files accepted\n"),
            "{judged:?}"
        );
    }

    std::fs::write(files.path().join("1.ans"), "").unwrap();
    assert_eq!(replay(&["."]).status, 1);

    std::fs::write(files.path().join("0.in"), "1\n").unwrap();
    std::fs::write(files.path().join("10.in"), INPUT).unwrap();
    let judged = replay(&["."]);
    let lines: Vec<&str> = judged.stderr.lines().collect();
    let gists =
        ["0.in, line 1, case 1", "1.in: wrong", "2.in: accepted", "10.in has no .ans", "1 of 4"];
    assert_eq!((judged.status, lines.len()), (2, gists.len()), "{judged:?}");
    assert!(lines.iter().zip(gists).all(|(line, gist)| line.contains(gist)), "{judged:?}");
}
