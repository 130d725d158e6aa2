//! The progress bar of a long command.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// It draws only on a terminal, and clears itself when dropped.
pub fn bar(label: String, total: u64, things: &str) -> ProgressBar {
    let template =
        format!("{{msg}} {{wide_bar}} {{human_pos}}/{{human_len}} {things}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(total)
        .with_style(style)
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}
