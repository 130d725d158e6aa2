//! `table`: a tournament's table, as text, CSV or JSON.

use std::io::{self, Write};

use cosweep_protocol::Event;
use cosweep_protocol::tournament::Table;

use crate::archive::Archive;
use crate::args::TableArgs;
use crate::failure::Failure;
use crate::link::{Kind, Reference};
use crate::news::table;

pub async fn run(args: &TableArgs) -> Result<(), Failure> {
    let reference = Reference::parse(&args.table, &[Kind::Table], args.server.clone())?;
    let archive = Archive::open(reference.server)?;
    let table = archive.table(reference.id).await?;
    let text = match table {
        _ if args.csv => table.to_csv(),
        _ if args.json => Event::Table(table).encode() + "\n",
        _ => with_races(&table, &archive).join("\n") + "\n",
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn with_races(table: &Table, archive: &Archive) -> Vec<String> {
    let mut lines = table::text(table, None);
    for (number, round) in (1..).zip(&table.played) {
        let race = round.race.map(|race| archive.reference(Kind::Race, race));
        lines.extend(race.map(|race| format!("Round {number}: {race}")));
    }
    lines
}
