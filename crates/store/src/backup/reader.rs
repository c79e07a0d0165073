//! Reads a backup, trusting nothing in it.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tabane_domain::limits::MIB;
use tabane_domain::{Phrase, phrase, refuse};

use super::Contents;
use super::layout::{Column, Table};
use super::line::{FORMAT, Header, Marker, Row, SIGNATURE, checksum, parse_row};
use crate::db::migrate::VERSION;

/// The longest line of a backup: well above the largest picture in Base64, or the largest card.
const MAX_ROW_BYTES: u64 = 256 * MIB;
const MAX_MARKER_BYTES: u64 = 16 * 1024;
/// How many times its own size a file may unpack to, beyond one largest row. Real data shrinks to
/// about a tenth.
const MAX_INFLATION: u64 = 200;
const BATCH_ROWS: usize = 64;
const BATCH_BYTES: usize = 1 << 20;

/// Rows of one table, which has just the columns that the file gives for it.
pub(super) struct Batch {
    pub table: Table,
    pub rows: Vec<Row>,
}

pub(super) struct Reader {
    lines: Lines,
    /// The database's tables that the file has not come to yet.
    tables: Vec<Table>,
    current: Option<Table>,
    hasher: Sha256,
    contents: Contents,
    has_ended: bool,
}

pub(super) fn is_backup(path: &Path) -> bool {
    Lines::open(path).is_ok()
}

impl Reader {
    pub fn open(path: &Path, tables: Vec<Table>) -> Result<Self, Phrase> {
        let lines = Lines::open(path)?;
        // A newer header may have another shape, so its versions are read on their own.
        let header: Value = serde_json::from_slice(lines.text()).map_err(|_| lines.damaged())?;
        let is_past = |field: &str, ours: i64| header[field].as_i64().is_some_and(|it| it > ours);
        if is_past("tabane_backup", FORMAT) || is_past("schema", VERSION) {
            refuse!("backup-newer", file = &lines.file);
        }
        let Header { made_at, .. } = serde_json::from_value(header).map_err(|_| lines.damaged())?;
        let hasher = Sha256::new_with_prefix(lines.text());
        let contents = Contents { made_at, rows: HashMap::new() };
        Ok(Self { lines, tables, current: None, hasher, contents, has_ended: false })
    }

    /// Reads to the end, keeping nothing.
    pub fn check(mut self) -> Result<Contents, Phrase> {
        while self.next_batch()?.is_some() {}
        Ok(self.contents)
    }

    /// The next rows. `None` only after the checksum has been found right.
    pub fn next_batch(&mut self) -> Result<Option<Batch>, Phrase> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        let mut table = self.current.clone();
        while !self.has_ended && rows.len() < BATCH_ROWS && bytes < BATCH_BYTES {
            if !self.lines.advance(MAX_ROW_BYTES)? {
                return Err(self.lines.truncated());
            }
            let line = self.lines.text();
            if let (Some(table), Some(b'[')) = (&table, line.first()) {
                rows.push(parse_row(line, &table.columns).map_err(|_| self.lines.damaged())?);
                bytes += line.len();
                self.hasher.update(line);
                *self.contents.rows.entry(table.name).or_default() += 1;
                continue;
            }
            self.read_marker()?;
            if !rows.is_empty() {
                break;
            }
            table.clone_from(&self.current);
        }
        Ok(table.filter(|_| !rows.is_empty()).map(|table| Batch { table, rows }))
    }

    fn read_marker(&mut self) -> Result<(), Phrase> {
        let line = Some(self.lines.text()).filter(|line| line.len() as u64 <= MAX_MARKER_BYTES);
        match line.and_then(|line| serde_json::from_slice(line).ok()) {
            Some(Marker::Table { table, columns }) => {
                self.hasher.update(self.lines.text());
                let table = self.take_table(&table, columns);
                self.current = Some(table.ok_or_else(|| self.lines.damaged())?);
            }
            Some(Marker::End { sha256 }) if sha256 == checksum(&self.hasher) => {
                // gzip's own checksum comes after the last line.
                if self.lines.advance(MAX_MARKER_BYTES)? {
                    return Err(self.lines.damaged());
                }
                self.has_ended = true;
            }
            _ => return Err(self.lines.damaged()),
        }
        Ok(())
    }

    /// Names from the file reach SQL only if the database has the very same ones. An older file
    /// may lack columns, which then get their defaults.
    fn take_table(&mut self, name: &str, columns: Vec<Column>) -> Option<Table> {
        let table = self.tables.swap_remove(self.tables.iter().position(|it| it.name == name)?);
        let known = table.columns.iter().filter(|column| columns.contains(column)).count();
        (known > 0 && known == columns.len()).then_some(Table { columns, ..table })
    }
}

/// The file's lines, whether or not a browser has unpacked it on the way.
struct Lines {
    file: String,
    source: Box<dyn BufRead + Send>,
    line: Vec<u8>,
    bytes_left: u64,
}

impl Lines {
    /// Opens a backup, with its header as the current line.
    fn open(path: &Path) -> Result<Self, Phrase> {
        let file = path.display().to_string();
        let failed = |cause| unreadable(&file, &cause);
        // Only a regular file will do: a pipe would wait for a writer, and could not be read twice.
        let metadata = std::fs::metadata(path).map_err(failed)?;
        if !metadata.is_file() {
            refuse!("backup-not-one", file = file);
        }
        let mut raw = BufReader::new(File::open(path).map_err(failed)?);
        let source: Box<dyn BufRead + Send> = match raw.fill_buf().map_err(failed)? {
            [0x1f, 0x8b, ..] => Box::new(BufReader::with_capacity(1 << 16, GzDecoder::new(raw))),
            _ => Box::new(raw),
        };
        let bytes_left = metadata.len().saturating_mul(MAX_INFLATION).saturating_add(MAX_ROW_BYTES);
        let mut lines = Self { file, source, line: Vec::new(), bytes_left };
        lines.read(MAX_MARKER_BYTES)?;
        if !lines.text().starts_with(SIGNATURE) {
            refuse!("backup-not-one", file = lines.file);
        }
        Ok(lines)
    }

    /// Reads the next line. Gives whether there was one.
    fn advance(&mut self, max_bytes: u64) -> Result<bool, Phrase> {
        let limit = max_bytes.min(self.bytes_left);
        let read = self.read(limit)?;
        if read == limit {
            refuse!("backup-inflates", file = &self.file, megabytes = MAX_ROW_BYTES / MIB);
        }
        self.bytes_left -= read;
        Ok(read > 0)
    }

    fn read(&mut self, limit: u64) -> Result<u64, Phrase> {
        self.line.clear();
        match self.source.by_ref().take(limit).read_until(b'\n', &mut self.line) {
            Ok(read) => Ok(read as u64),
            Err(cause) => Err(match cause.kind() {
                ErrorKind::UnexpectedEof => self.truncated(),
                ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                    phrase!("backup-damaged", file = &self.file)
                }
                _ => unreadable(&self.file, &cause),
            }),
        }
    }

    fn text(&self) -> &[u8] {
        self.line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&self.line).trim_ascii()
    }

    /// The error for a line that makes no sense. One that lacks its end is where the file was cut.
    fn damaged(&self) -> Phrase {
        if self.line.ends_with(b"\n") {
            phrase!("backup-damaged", file = &self.file)
        } else {
            self.truncated()
        }
    }

    fn truncated(&self) -> Phrase {
        phrase!("backup-truncated", file = &self.file)
    }
}

fn unreadable(file: &str, cause: &io::Error) -> Phrase {
    phrase!("backup-unreadable", file = file, cause = cause.to_string())
}
