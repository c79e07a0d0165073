//! Character cards, lorebooks and exports from other programs.
