//! The record on this machine: the games that were finished on its built-in servers.

use std::io;
use std::path::PathBuf;

use uuid::Uuid;

use crate::identity;

/// A folder that any number of built-in servers use at once.
pub struct Record {
    pub folder: PathBuf,
    /// The secret that this user's games in the record belong to.
    pub identity: Uuid,
}

impl Record {
    /// Creates the record if there is none.
    pub fn open() -> io::Result<Self> {
        let folder = folder()?;
        cosweep_server::create_private_folder(&folder)?;
        Ok(Self { identity: identity::read_or_create(&folder.join("identity"))?, folder })
    }

    pub fn exists() -> bool {
        folder().is_ok_and(|folder| folder.exists())
    }
}

fn folder() -> io::Result<PathBuf> {
    Ok(cosweep_server::default_data_folder()?.join("record"))
}
