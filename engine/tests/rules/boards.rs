//! Settings that can't be played are refused with their cause.

use cosweep_engine::{Board, Lives, Size, Start};

#[test]
fn random_boards_out_of_range() {
    let refusal = |rows, cols, mines| {
        Board::random(Size::new(rows, cols), mines, Start::Safe).err().unwrap().to_string()
    };
    for (rows, cols) in [(0, 5), (5, 0), (1001, 5), (5, u32::MAX)] {
        assert_eq!(
            refusal(rows, cols, 1),
            "a board must have 1 to 1000 rows and 1 to 1000 columns"
        );
    }
    assert_eq!(refusal(3, 3, 0), "a 3x3 board must have 1 to 8 mines");
    assert_eq!(refusal(3, 3, 9), "a 3x3 board must have 1 to 8 mines");
    assert_eq!(refusal(1, 1, 1), "a board needs at least two cells: a mine and a safe one");
}

#[test]
fn malformed_layouts() {
    let refusal = |rows: &[&str]| Board::from_layout(rows).err().unwrap().to_string();
    for rows in [&[][..], &[""], &["."; 501], &[&".".repeat(501)]] {
        assert_eq!(refusal(rows), "a layout must have 1 to 500 rows and 1 to 500 columns");
    }
    assert_eq!(refusal(&["*..", ".."]), "row 2 of the layout has 2 cells, but the first has 3");
    assert_eq!(
        refusal(&["..", ".é"]),
        "the layout has 'é' at row 2, column 2; a cell is '*' or '.'"
    );
    assert_eq!(refusal(&["**"]), "a layout needs at least one safe cell");
}

#[test]
fn lives_go_from_1_to_999() {
    assert_eq!(
        [0, 1, 999, 1000].map(|count| Lives::new(count).is_ok()),
        [false, true, true, false]
    );
}
