//! The store's contract, and what only a shared database can show. `tests/postgres/with` runs these.

use std::path::Path;

use futures::future::join_all;

use super::*;
use crate::store::contract::{self, append, new_folder, new_room};

/// Joins the cluster in a database that is named after `folder`, and makes it if need be.
fn open(folder: &Path) -> Store {
    let server =
        std::env::var("COSWEEP_TEST_POSTGRES").expect("run this under tests/postgres/with");
    let name = folder.file_name().unwrap().display().to_string();
    let create = format!("CREATE DATABASE \"{name}\"");
    // It fails if the database exists.
    _ = std::process::Command::new("psql")
        .args([&format!("{server}/postgres"), "-qc", &create])
        .output()
        .unwrap();
    let url = format!("{server}/{name}").parse().unwrap();
    super::open(&url, "unused".to_owned(), Metrics::new().into()).unwrap().unwrap().0
}

contract::database_tests!(
    #[ignore = "needs PostgreSQL"]
    open
);

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn of_several_nodes_that_claim_a_room_at_once_one_gets_it() {
    let folder = new_folder();
    let first = open(&folder).logs;
    let rooms = join_all((0..200).map(|_| new_room(&*first))).await;
    first.close().await.unwrap();

    let nodes = [(); 3].map(|()| open(&folder).logs);
    let claims =
        rooms.iter().map(|&(code, _)| join_all(nodes.iter().map(move |it| it.acquire(code))));
    for outcomes in join_all(claims.collect::<Vec<_>>()).await {
        let mut logs: Vec<_> =
            outcomes.into_iter().map(|it| it.map(|log| log.unwrap().bytes)).collect();
        logs.sort_by_key(Result::is_err);
        assert_eq!(logs, [Ok(b"a".to_vec()), Err(StoreError::Fenced), Err(StoreError::Fenced)]);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_code_that_another_node_has_taken_is_fenced_alone() {
    let folder = new_folder();
    let (one, other) = (open(&folder).logs, open(&folder).logs);
    let (taken, lease) = new_room(&*one).await;
    let (own, own_lease) = new_room(&*other).await;
    let batch = vec![append(taken, Lease::NEW_ROOM, "lost"), append(own, own_lease, "b")];
    assert_eq!(other.append(batch).await, [Err(StoreError::Fenced), Ok(())]);

    one.release(taken, lease, false);
    one.running_matches().await.unwrap();
    for (code, log) in [(taken, "a"), (own, "ab")] {
        assert_eq!(other.acquire(code).await.unwrap().unwrap().bytes, log.as_bytes());
    }
}
