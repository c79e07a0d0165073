//! How many pictures are decoded at once, whoever asks. That bounds the memory that they take.
//!
//! Large pictures have a lane of their own, so that an emoji or an ordinary photo never waits
//! behind them.

use std::sync::{Condvar, Mutex, PoisonError};

use tabane_domain::limits::MIB;

/// The most decoded bytes of an ordinary picture. A photo of 12 megapixels has 35 MiB.
const ORDINARY_BYTES: u64 = 40 * MIB;

static ORDINARY: Lane = Lane::new(2);
static LARGE: Lane = Lane::new(1);

/// Blocks until there is room to decode a picture of this size.
pub(crate) fn enter(decoded_bytes: u64) -> LanePermit<'static> {
    if decoded_bytes <= ORDINARY_BYTES { ORDINARY.enter() } else { LARGE.enter() }
}

/// First come, first served, or a card with a hundred sprites would keep its place throughout.
struct Lane {
    width: u64,
    counts: Mutex<Counts>,
    freed: Condvar,
}

struct Counts {
    came: u64,
    left: u64,
}

pub(crate) struct LanePermit<'a>(&'a Lane);

impl Lane {
    const fn new(width: u64) -> Self {
        Self { width, counts: Mutex::new(Counts { came: 0, left: 0 }), freed: Condvar::new() }
    }

    fn enter(&self) -> LanePermit<'_> {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts.came += 1;
        let number = counts.came;
        drop(self.freed.wait_while(counts, |counts| number > counts.left + self.width));
        LanePermit(self)
    }
}

impl Drop for LanePermit<'_> {
    fn drop(&mut self) {
        self.0.counts.lock().unwrap_or_else(PoisonError::into_inner).left += 1;
        self.0.freed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use image::{ImageFormat, RgbaImage};

    use super::*;

    fn png(side: u32) -> Vec<u8> {
        let mut bytes = std::io::Cursor::new(Vec::new());
        RgbaImage::new(side, side).write_to(&mut bytes, ImageFormat::Png).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn large_pictures_wait_for_each_other_and_an_ordinary_one_passes_them() {
        // Only its header is whole, which is all that is read before the wait.
        let mut large = png(1);
        large[16..24].copy_from_slice(&[8_000_u32.to_be_bytes(); 2].concat());
        let checksum = crc32fast::hash(&large[12..29]);
        large[29..33].copy_from_slice(&checksum.to_be_bytes());

        let taken = LARGE.enter();
        thread::scope(|scope| {
            let waiting: Vec<_> = (0..8).map(|_| scope.spawn(|| crate::avatar(&large))).collect();
            let is_any_done = || waiting.iter().any(|it| it.is_finished());
            while LARGE.counts.lock().unwrap().came < 9 && !is_any_done() {
                thread::yield_now();
            }
            let (ordinary, was_any_done) = (crate::picture(&png(64), 32), is_any_done());
            drop(taken);
            assert!(ordinary.is_ok() && !was_any_done);
        });
    }
}
