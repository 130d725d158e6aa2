//! The files of a replay, and which answer each is held against.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::source::{Source, unreadable};

const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "out", "ANS", "OUT"];

/// Inputs whose output is one answer.
pub struct Job {
    pub inputs: Vec<Source>,
    pub answer: Answer,
}

pub enum Answer {
    Print,
    Expect(Source),
    /// The input is to be judged, but has no answer file.
    Missing,
}

/// Without a folder there is one job. With one, each input is a job, judged by its namesake.
pub fn plan(mut inputs: Vec<PathBuf>, expect: Option<PathBuf>) -> Result<Vec<Job>, Failure> {
    let answer_folder = expect.as_deref().filter(|path| path.is_dir());
    if inputs.is_empty() {
        inputs.push(answer_folder.unwrap_or(Path::new("-")).to_owned());
    }
    if answer_folder.is_none() && !inputs.iter().any(|path| path.is_dir()) {
        let answer = expect.map_or(Answer::Print, |path| Answer::Expect(Source(path)));
        return Ok(vec![Job { inputs: inputs.into_iter().map(Source).collect(), answer }]);
    }
    if expect.is_some() && answer_folder.is_none() {
        return Err(Failure::Input("with a folder of inputs, --expect takes a folder too".into()));
    }
    let mut jobs = Vec::new();
    for path in inputs {
        for input in if path.is_dir() { inputs_in(&path)? } else { vec![path] } {
            let name = input.file_name().unwrap_or_default();
            let namesake = answer_folder.map_or(input.clone(), |folder| folder.join(name));
            let mut candidates =
                ANSWER_EXTENSIONS.iter().map(|ending| namesake.with_extension(ending));
            let answer = candidates.find(|path| path.exists());
            let answer = answer.map_or(Answer::Missing, |path| Answer::Expect(Source(path)));
            jobs.push(Job { inputs: vec![Source(input)], answer });
        }
    }
    Ok(jobs)
}

fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut inputs = list().map_err(|error| unreadable(folder, &error))?;
    inputs.retain(|path| {
        // Archives made on macOS hold a `._name.in` of metadata beside each file.
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("in"))
    });
    if inputs.is_empty() {
        return Err(Failure::Input(format!("{} holds no .in file", folder.display())));
    }
    inputs.sort_by_cached_key(|path| numeric_order(path.file_stem().unwrap_or_default()));
    Ok(inputs)
}

/// Puts `test2` before `test10`.
fn numeric_order(stem: &OsStr) -> (String, usize, String) {
    let stem = stem.to_string_lossy();
    let prefix = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    (prefix.to_owned(), stem.len(), stem.into_owned())
}
