//! Parsing in a child process.

use std::io::Write;

use parking_lot::Mutex;
use tabane_documents::{Limits, Reader};
use tabane_testkit::files::{lines, pdf, pdf_of, stream};

use crate::reader;

async fn refusal(reader: &Reader, bytes: impl Into<bytes::Bytes>) -> String {
    reader.passages(bytes.into(), |_, _| {}).await.unwrap_err().key().to_owned()
}

#[tokio::test]
async fn a_thousand_pages_in_25_megabytes_are_read_with_progress() {
    let page = |number| stream("", lines(700, &format!("Berth {number} is free.")).as_bytes());
    let padded = |number| [page(number), vec![b' '; 26_300]].concat();
    let file = pdf_of((1..=1_000).map(padded).collect(), "");
    assert!(file.len() > 25 << 20);

    let seen = Mutex::new(Vec::new());
    let progress = |done, total| seen.lock().push((done, total));
    let passages = reader().passages(file.into(), progress).await.unwrap();

    assert_eq!(passages.len(), 1_000);
    assert_eq!((passages[999].page, &*passages[999].text), (Some(1_000), "Berth 1000 is free."));
    assert_eq!(*seen.lock(), (1..=1_000).map(|done| (done, 1_000)).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_refusal_keeps_its_cause_across_processes() {
    let damaged = ["\u{feff}港の地図\n港の地図".as_bytes(), b"\xe3"].concat();
    let cause = reader().passages(damaged.into(), |_, _| {}).await.unwrap_err();
    assert_eq!(cause, tabane_domain::phrase!("text-damaged"));
    assert_eq!(refusal(&reader(), "").await, "document-empty");
}

#[tokio::test]
async fn a_file_that_inflates_costs_only_the_child() {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(lines(700, "ab").repeat(400_000).as_bytes()).unwrap();
    let bomb = pdf_of(vec![stream("/Filter /FlateDecode", &packer.finish().unwrap())], "");
    let reader = reader().with_limits(Limits { memory_bytes: 100 << 20, ..Limits::default() });

    assert_eq!(refusal(&reader, bomb).await, "document-inflates");
    let next = reader.passages(pdf(&[lines(700, "Still here.")]).into(), |_, _| {}).await;
    assert_eq!(next.unwrap()[0].text, "Still here.");
}

#[tokio::test]
async fn a_missing_program_is_our_fault_and_not_the_files() {
    assert_eq!(refusal(&Reader::new("no-such-program".into()), "text").await, "fault");
}

/// Shell scripts stand in for a parser that misbehaves.
#[cfg(unix)]
#[tokio::test]
async fn a_parser_that_hangs_crashes_or_snoops_harms_nothing() {
    use std::os::unix::fs::PermissionsExt;
    use std::time::Duration;

    let folder = tempfile::tempdir().unwrap();
    let running = |name: &str, script: &str| {
        // Written by another process, since a file that one of ours holds open cannot be run.
        let path = folder.path().join(name);
        let mut writer = std::process::Command::new("sh");
        writer.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" >"$0""#]).arg(&path).arg(script);
        assert!(writer.status().unwrap().success());
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o700)).unwrap();
        Reader::new(path)
    };
    let large = vec![b'a'; 1 << 20];
    let brief = Limits { time: Duration::from_millis(200), ..Limits::default() };
    let hanging = running("hangs", "exec /bin/sleep 600").with_limits(brief);
    assert_eq!(refusal(&hanging, large.clone()).await, "document-too-slow");
    assert_eq!(refusal(&running("crashes", "kill -KILL $$"), large).await, "document-damaged");

    assert_eq!(refusal(&running("snoops", r#"export >"$0.seen""#), "a").await, "document-damaged");
    let seen = std::fs::read_to_string(folder.path().join("snoops.seen")).unwrap();
    assert!(std::env::var("HOME").is_ok() && !seen.contains("HOME"), "{seen}");
}
