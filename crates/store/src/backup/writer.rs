//! Writes a backup beside its destination, and moves it there only once it reads back whole.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};
use tabane_domain::{Phrase, phrase, refuse};
use tempfile::NamedTempFile;

use super::Contents;
use super::layout::Table;
use super::line::{FORMAT, Header, Marker, checksum};
use super::reader::{Reader, is_backup};
use crate::db::migrate::VERSION;

/// A backup that is being written. Dropping it leaves the destination as it was.
pub(super) struct Writer {
    destination: PathBuf,
    /// The temporary file, readable by its owner alone from the start.
    gzip: GzEncoder<NamedTempFile>,
    hasher: Sha256,
}

impl Writer {
    pub fn create(path: &Path) -> Result<Self, Phrase> {
        let destination = match fs::metadata(path) {
            // Only a backup is replaced: a slip must not cost someone their settings, or the
            // database.
            Ok(found) if !found.is_file() || (found.len() > 0 && !is_backup(path)) => {
                refuse!("backup-in-the-way", file = path.display().to_string())
            }
            Ok(_) if path.is_symlink() => fs::canonicalize(path),
            _ => std::path::absolute(path),
        };
        let destination = destination.map_err(|cause| unwritable(path, &cause))?;
        let mut builder = tempfile::Builder::new();
        let file = builder.prefix(".tabane-backup-").tempfile_in(folder_of(&destination));
        // Only the error's kind is given, since its own text would name the temporary file.
        let file = file.map_err(|cause| unwritable(path, &cause.kind().into()))?;
        let gzip = GzEncoder::new(file, Compression::new(3));
        let mut writer = Self { destination, gzip, hasher: Sha256::new() };
        let made_at = Timestamp::now();
        writer.write(&[Header { tabane_backup: FORMAT, schema: VERSION, made_at }])?;
        Ok(writer)
    }

    pub fn write(&mut self, lines: &[impl Serialize]) -> Result<(), Phrase> {
        let mut text = Vec::new();
        let written = lines.iter().try_for_each(|line| {
            let start = text.len();
            serde_json::to_writer(&mut text, line)?;
            self.hasher.update(&text[start..]);
            text.write_all(b"\n")
        });
        let written = written.and_then(|()| self.gzip.write_all(&text));
        written.map_err(|cause| unwritable(&self.destination, &cause.kind().into()))
    }

    pub fn finish(mut self, tables: Vec<Table>) -> Result<Contents, Phrase> {
        self.write(&[Marker::End { sha256: checksum(&self.hasher) }])?;
        let failed = |cause: io::Error| unwritable(&self.destination, &cause.kind().into());
        let file = self.gzip.finish().map_err(failed)?;
        file.as_file().sync_all().map_err(failed)?;
        let contents = Reader::open(file.path(), tables)?.check()?;
        file.persist(&self.destination).map_err(|refusal| failed(refusal.error))?;
        // Syncing the folder, where one can be opened at all, makes the new name survive a power
        // cut.
        let _ = File::open(folder_of(&self.destination)).and_then(|folder| folder.sync_all());
        Ok(contents)
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn unwritable(file: &Path, cause: &io::Error) -> Phrase {
    phrase!("backup-unwritable", file = file.display().to_string(), cause = cause.to_string())
}
