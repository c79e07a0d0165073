//! Embeddings at one byte a dimension, and how near they are.

/// A vector's direction. A byte is 128 plus a component, so none is zero and SQL can join them.
pub fn quantize(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().map(|it| it.abs()).fold(f32::MIN_POSITIVE, f32::max);
    vector.iter().map(|it| ((it / largest * 127.0).round() as i16 + 128) as u8).collect()
}

/// From -1 to 1, and 0 if either has no direction.
pub fn cosine(a: &[u8], b: &[u8]) -> f32 {
    let (mut product, mut a_squared, mut b_squared) = (0_i32, 0_i32, 0_i32);
    for (&a, &b) in a.iter().zip(b).take(MAX_DIMENSIONS) {
        let (a, b) = (i32::from(a) - 128, i32::from(b) - 128);
        product += a * b;
        a_squared += a * a;
        b_squared += b * b;
    }
    product as f32 / (a_squared as f32 * b_squared as f32).sqrt().max(1.0)
}

/// The longest vector: the most that pgvector takes.
pub const MAX_DIMENSIONS: usize = 16_000;

/// Rescales the nearest texts' cosines to lie between 0 and 1, since each model has a range of
/// its own.
pub(crate) fn closeness<T>(mut nearest: Vec<(T, f32)>) -> Vec<(T, f32)> {
    let best = nearest.iter().map(|it| it.1).fold(f32::MIN, f32::max);
    let least = nearest.iter().map(|it| it.1).fold(f32::MAX, f32::min);
    nearest.iter_mut().for_each(|it| it.1 = (it.1 - least) / (best - least).max(f32::EPSILON));
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantized_vectors_keep_their_angle() {
        let (a, b) = (quantize(&[0.6, 0.8, 0.0]), quantize(&[0.0, -1.0, 0.0]));
        assert!((cosine(&a, &b) + 0.8).abs() < 0.01);
        assert!((cosine(&a, &a) - 1.0).abs() < 0.001);
        assert_eq!(cosine(&a, &quantize(&[0.0, f32::NAN, 0.0])), 0.0);
        assert!(!b.contains(&0));
    }
}
