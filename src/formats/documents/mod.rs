//! Documents of any supported format, as passages of text.
