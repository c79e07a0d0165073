//! A request with files. twilight's own form cannot give a file its type, which a voice message needs.

use serde_json::Value;
use tabane_net::Form;

/// A file's name, media type and content.
pub type FilePart<'a> = (&'a str, &'a str, &'a [u8]);

/// The content type and the body.
pub fn encode<'a>(json: &Value, files: impl Iterator<Item = FilePart<'a>>) -> (String, Vec<u8>) {
    let add = |form: Form, (number, (name, kind, content))| {
        form.file(&format!("files[{number}]"), name, kind, content)
    };
    files.enumerate().fold(Form::default().json("payload_json", &json.to_string()), add).finish()
}
