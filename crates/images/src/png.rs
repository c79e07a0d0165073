//! The framing of a PNG file.

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

pub struct Chunk<'a> {
    pub kind: &'a [u8],
    pub data: &'a [u8],
    checksum: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// The first chunk and what follows it. `None`: it is cut short.
    pub fn split(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (kind, rest) = rest.split_at_checked(4)?;
        let (data, rest) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        let (checksum, rest) = rest.split_at_checked(4)?;
        Some((Self { kind, data, checksum }, rest))
    }

    pub fn is_intact(&self) -> bool {
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(self.kind);
        checksum.update(self.data);
        checksum.finalize().to_be_bytes() == self.checksum
    }
}
