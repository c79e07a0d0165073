//! A `multipart/form-data` body.

/// Fields' names and media types are ours. The rest may come from outside. Unlike reqwest's, the body
/// can be sent again.
pub struct Form {
    boundary: String,
    body: Vec<u8>,
}

impl Default for Form {
    fn default() -> Self {
        Self { boundary: format!("{:032x}", fastrand::u128(..)), body: Vec::new() }
    }
}

impl Form {
    pub fn text(self, name: &str, value: &str) -> Self {
        self.part(&format!("name=\"{name}\""), value.as_bytes())
    }

    pub fn json(self, name: &str, json: &str) -> Self {
        self.part(&format!("name=\"{name}\"\r\nContent-Type: application/json"), json.as_bytes())
    }

    pub fn file(self, name: &str, file_name: &str, media_type: &str, bytes: &[u8]) -> Self {
        let file_name = file_name.replace(|c: char| c.is_control() || matches!(c, '"' | '\\'), "_");
        let head =
            format!("name=\"{name}\"; filename=\"{file_name}\"\r\nContent-Type: {media_type}");
        self.part(&head, bytes)
    }

    fn part(mut self, head: &str, content: &[u8]) -> Self {
        let boundary = &self.boundary;
        let head = format!("--{boundary}\r\nContent-Disposition: form-data; {head}\r\n\r\n");
        for piece in [head.as_bytes(), content, b"\r\n"] {
            self.body.extend_from_slice(piece);
        }
        self
    }

    /// The content type, and the body.
    pub fn finish(self) -> (String, Vec<u8>) {
        let Self { boundary, mut body } = self;
        body.extend_from_slice(format!("--{boundary}--\r\n").as_bytes());
        (format!("multipart/form-data; boundary={boundary}"), body)
    }
}
