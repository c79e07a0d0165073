//! Pictures, checked and cut down to size.
