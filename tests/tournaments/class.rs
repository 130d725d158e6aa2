//! A teacher and her scripted pupils in one room.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::{Client, Server, eventually};

pub struct Class {
    pub server: Server,
    pub teacher: Client,
    /// Those who are connected, by their numbers.
    pub pupils: BTreeMap<u64, Client>,
}

impl Class {
    /// `rules` are the fields of the teacher's `create`.
    pub fn gather(mut rules: Value, pupils: usize) -> Self {
        let server = Server::start();
        rules["watch"] = json!(true);
        let teacher = server.create(rules);
        let mut class = Self { server, teacher, pupils: BTreeMap::new() };
        for _ in 0..pupils {
            class.admit();
        }
        class
    }

    pub fn admit(&mut self) -> u64 {
        let pupil = self.server.join(&self.teacher);
        let number = pupil.joined["you"].as_u64().unwrap();
        self.pupils.insert(number, pupil);
        number
    }

    pub fn pupil(&mut self, number: u64) -> &mut Client {
        self.pupils.get_mut(&number).unwrap()
    }

    /// Starts round number `round`, and returns the table as it is then.
    pub fn start_round(&mut self, round: usize) -> Value {
        if round > 1 {
            assert_eq!(self.teacher.ask("restart", json!({}))["type"], "game");
        }
        assert_eq!(self.teacher.ask("begin", json!({}))["type"], "ok");
        self.teacher.standings("running");
        self.teacher.next_of("table")
    }

    /// Waits for the end of round number `round`, and returns the table at its link.
    pub fn finish_round(&mut self, round: usize) -> Value {
        let mut table = Value::Null;
        eventually(|| {
            // A client that doesn't read is dropped in the end.
            for member in self.pupils.values_mut().chain([&mut self.teacher]) {
                member.ask("ping", json!({}));
            }
            std::thread::sleep(std::time::Duration::from_millis(200));
            table = self.server.json(&self.link());
            table["played"][round - 1]["over"] == true
        });
        table
    }

    pub fn link(&self) -> String {
        format!("/v1/tournaments/{}", self.teacher.joined["table"]["tournament"].as_str().unwrap())
    }

    /// Kills the server without warning. Everyone but `never_returns` resumes on the next one.
    pub fn crash(mut self, never_returns: u64) -> Self {
        let server = self.server.crash();
        self.pupils.remove(&never_returns);
        let resume = |(number, old): (u64, Client)| (number, server.resume(&old.joined));
        let pupils = self.pupils.into_iter().map(resume).collect();
        Self { teacher: server.resume(&self.teacher.joined), pupils, server }
    }
}
