//! Text files in the encodings that people really have.
