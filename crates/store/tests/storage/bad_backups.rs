//! Files that must not be restored, and must change nothing in the attempt.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use tabane_store::Store;
use tabane_store::backup::ExistingData;
use tabane_testkit::database::{Database, unpack};

use crate::{refusal, sample};

const HEADER: &str = r#"{"tabane_backup":1,"schema":1,"made_at":"2026-01-02T03:04:05Z"}"#;
const MEMORIES: &str = r#"{"table":"memories","columns":[{"name":"id","type":"integer"},{"name":"server_id","type":"integer"},{"name":"text","type":"text"}]}"#;

/// These lines, and the checksum that they should have.
fn sealed(lines: &[&str]) -> String {
    let digest = Sha256::digest(lines.concat());
    let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}\n{{\"sha256\":\"{digest}\"}}\n", lines.join("\n"))
}

/// A database with one memory in it.
struct Target {
    database: Database,
    store: Store,
}

impl Target {
    async fn new() -> Self {
        let database = Database::fresh().await;
        let store = database.open().await;
        sample::add_server(&store).await.unwrap();
        sample::remember(&store, "precious").await.unwrap();
        Self { database, store }
    }

    /// Its own backup, packed and unpacked.
    async fn backup(&self) -> (Vec<u8>, String) {
        let file = self.database.path("own.gz");
        self.store.backup(&file).await.unwrap();
        (std::fs::read(&file).unwrap(), unpack(&file))
    }

    async fn refusal_of(&self, content: impl AsRef<[u8]>) -> String {
        let file = self.database.path("given");
        std::fs::write(&file, content).unwrap();
        let key = refusal(self.store.restore(&file, ExistingData::Overwrite).await);
        assert_eq!(sample::memories(&self.store).await, ["precious"]);
        key
    }
}

#[tokio::test]
async fn a_file_cut_short_anywhere_is_refused() {
    let target = Target::new().await;
    let (packed, text) = target.backup().await;
    let mut random = fastrand::Rng::with_seed(1);
    for whole in [&packed, text.trim_end().as_bytes()] {
        let cuts = (0..20).map(|_| random.usize(20..whole.len()));
        for cut in cuts.chain([whole.len() - 1, whole.len() - 8]) {
            assert_eq!(target.refusal_of(&whole[..cut]).await, "backup-truncated", "{cut}");
        }
    }
}

#[tokio::test]
async fn one_flipped_bit_is_noticed() {
    let target = Target::new().await;
    let (packed, text) = target.backup().await;
    let mut random = fastrand::Rng::with_seed(2);
    for whole in [packed, text.clone().into_bytes()] {
        for _ in 0..30 {
            let mut damaged = whole.clone();
            // Spares gzip's unchecked first bytes, and the padding before its last eight.
            damaged[random.usize(10..whole.len() - 9)] ^= 1 << random.u8(..8);
            assert!(target.refusal_of(damaged).await.starts_with("backup-"));
        }
    }
    assert_eq!(target.refusal_of(text.replace("precious", "specious")).await, "backup-damaged");
    assert_eq!(target.refusal_of(text.repeat(2)).await, "backup-damaged");
}

#[tokio::test]
async fn other_files_and_newer_backups_are_named_as_such() {
    let target = Target::new().await;
    for content in ["", "SQLite format 3\0", "{\"name\":\"Hina\"}\n", &"[".repeat(100_000)] {
        assert_eq!(target.refusal_of(content).await, "backup-not-one");
    }
    for newer in [HEADER.replace("\"schema\":1", "\"schema\":999"), "{\"tabane_backup\":2}".into()]
    {
        assert_eq!(target.refusal_of(sealed(&[&newer])).await, "backup-newer");
    }
    let restore = async |name| {
        refusal(target.store.restore(&target.database.path(name), ExistingData::Overwrite).await)
    };
    assert_eq!(restore("absent").await, "backup-unreadable");
    assert_eq!(restore("").await, "backup-not-one");
}

#[tokio::test]
async fn a_right_checksum_does_not_excuse_wrong_contents() {
    let target = Target::new().await;
    let renamed = |name, to| MEMORIES.replace(name, to);
    let deep = "[".repeat(100_000);
    let cases: [&[&str]; 10] = [
        &[&renamed("memories", "memories; DROP TABLE servers")],
        &[&renamed("memories", "migrations")],
        &[&renamed("server_id", "id")],
        &[&renamed("\"type\":\"text\"", "\"type\":\"bytes\"")],
        &[MEMORIES, MEMORIES],
        &[r#"[1,5,"before any table"]"#],
        &[MEMORIES, r#"[1,5]"#],
        &[MEMORIES, r#"[1,5,"long",4]"#],
        &[MEMORIES, r#"["1",5,"mistyped"]"#],
        &[MEMORIES, &deep],
    ];
    for lines in cases {
        let file = sealed(&[&[HEADER], lines].concat());
        assert_eq!(target.refusal_of(file).await, "backup-damaged", "{}", lines[0]);
    }
}

#[tokio::test]
async fn a_row_that_only_the_database_refuses_takes_back_those_before_it() {
    let target = Target::new().await;
    let rows: Vec<String> = (1..200).map(|id| format!("[{id},5,\"fine\"]")).collect();
    for last in [r#"[1,5,"the same id again"]"#, "[200,5,null]"] {
        let rows = rows.iter().map(String::as_str);
        let lines: Vec<&str> = [HEADER, MEMORIES].into_iter().chain(rows).chain([last]).collect();
        assert_eq!(target.refusal_of(sealed(&lines)).await, "backup-damaged");
    }
}

#[tokio::test]
async fn a_file_that_inflates_without_end_is_refused() {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    write!(gzip, "{HEADER}\n{MEMORIES}\n[1,5,\"").unwrap();
    let mut pack_mebibyte = || {
        gzip.write_all(&vec![b'a'; 1 << 20]).and_then(|()| gzip.flush()).unwrap();
        std::mem::take(gzip.get_mut())
    };
    // The second only refers back to earlier letters, so it can be repeated as it is.
    let four_gibibytes = [pack_mebibyte(), pack_mebibyte().repeat(4_095)].concat();
    assert_eq!(Target::new().await.refusal_of(four_gibibytes).await, "backup-inflates");
}

/// Not a bad file: it pins the format, so that every later version restores today's backups.
#[tokio::test]
async fn a_backup_with_fewer_tables_and_columns_restores() {
    let Target { database, store } = Target::new().await;
    std::fs::write(database.path("old"), sealed(&[HEADER, MEMORIES, r#"[7,5,"o\u0000ld"]"#]))
        .unwrap();
    store.restore(&database.path("old"), ExistingData::Overwrite).await.unwrap();
    let found = "SELECT SUM(1) FROM memories WHERE id = 7 AND about_id IS NULL AND text LIKE 'o%'";
    assert_eq!(database.number(found).await, 1);
    assert_eq!(store.servers().await.unwrap(), []);
}
