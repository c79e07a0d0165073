//! A request with files. twilight's own form cannot give a file its type, which a voice message needs.

use serde_json::Value;

/// A file's name, media type and content.
pub type FilePart<'a> = (&'a str, &'a str, &'a [u8]);

/// The content type and the body.
pub fn encode<'a>(json: &Value, files: impl Iterator<Item = FilePart<'a>>) -> (String, Vec<u8>) {
    let boundary = format!("{:032x}", fastrand::u128(..));
    let mut body = Vec::new();
    let mut add = |disposition: String, kind: &str, content: &[u8]| {
        let head = format!(
            "--{boundary}\r\nContent-Disposition: form-data; {disposition}\r\nContent-Type: {kind}\r\n\r\n"
        );
        [head.as_bytes(), content, b"\r\n"].iter().for_each(|it| body.extend_from_slice(it));
    };
    add("name=\"payload_json\"".to_owned(), "application/json", json.to_string().as_bytes());
    for (number, (name, kind, content)) in files.enumerate() {
        let name = name.replace(|c: char| c.is_control() || matches!(c, '"' | '\\'), "_");
        add(format!("name=\"files[{number}]\"; filename=\"{name}\""), kind, content);
    }
    body.extend_from_slice(format!("--{boundary}--\r\n").as_bytes());
    (format!("multipart/form-data; boundary={boundary}"), body)
}
