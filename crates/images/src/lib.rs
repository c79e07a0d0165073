//! Pictures, checked and cut down to size. Decoding blocks, and may wait for other pictures.

mod lanes;
pub mod png;

use std::io::Cursor;

use crate::png::{Chunk, SIGNATURE};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage, imageops,
};
use tabane_domain::limits::{IMAGE_BYTES, MIB};
use tabane_domain::{Phrase, Picture, phrase, refuse};

const AVATAR_SIDE: u32 = 512;
/// The largest picture that is decoded. A phone's camera at full size gives 50 megapixels.
const MEGAPIXELS: u64 = 64;
const DECODED_BYTES: u64 = 256 * MIB;
/// As in a JPEG. Decoders hold several rows at once, which must be small beside the whole.
const MAX_SIDE: u32 = 65_535;
const JPEG_QUALITY: u8 = 85;

/// A PNG that Discord takes as an avatar: upright, small, and with no metadata. Giving it its own
/// result changes nothing.
pub fn avatar(bytes: &[u8]) -> Result<Vec<u8>, Phrase> {
    let image = decode(bytes, AVATAR_SIDE)?;
    if is_clean_avatar(bytes) { Ok(bytes.to_vec()) } else { png(&image) }
}

/// A picture for a model to look at, with no side longer than `max_side`.
pub fn picture(bytes: &[u8], max_side: u32) -> Result<Picture, Phrase> {
    let image = flatten(&decode(bytes, max_side.max(1))?);
    let mut jpeg = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY);
    image.write_with_encoder(encoder).map_err(refusal)?;
    let (width, height) = image.dimensions();
    Ok(Picture { media_type: "image/jpeg", bytes: jpeg.into(), width, height })
}

/// The first frame, upright and within `max_side`.
fn decode(bytes: &[u8], max_side: u32) -> Result<DynamicImage, Phrase> {
    if bytes.len() as u64 > IMAGE_BYTES {
        refuse!("picture-too-heavy", megabytes = IMAGE_BYTES / MIB);
    }
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.ok_or(phrase!("picture-unknown"))?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(DECODED_BYTES);
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);

    let mut decoder = reader.into_decoder().map_err(refusal)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels > MEGAPIXELS * 1_000_000 || decoder.total_bytes() > DECODED_BYTES {
        return Err(too_large());
    }
    if pixels == 0 || (format == ImageFormat::Jpeg && is_cut_jpeg(bytes)) {
        refuse!("picture-damaged");
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let _place = lanes::enter(decoder.total_bytes());
    let mut image = DynamicImage::from_decoder(decoder).map_err(refusal)?;
    // Averaging whole pixels is quick but coarse, so it only does the first part of the way.
    let coarse_side = max_side.saturating_mul(2);
    if width.max(height) > coarse_side {
        image = thumbnail(&image, coarse_side);
    }
    if width.max(height) > max_side {
        image = image.resize(max_side, max_side, imageops::FilterType::CatmullRom);
    }
    image.apply_orientation(orientation);
    Ok(image)
}

/// The usual kinds of pixel are named, so that the loop over them is compiled with this crate, which
/// every build optimises.
fn thumbnail(image: &DynamicImage, longest_side: u32) -> DynamicImage {
    let longest = f64::from(image.width().max(image.height()));
    let [width, height] = [image.width(), image.height()]
        .map(|side| (f64::from(side) * f64::from(longest_side) / longest).round().max(1.0) as u32);
    match image {
        DynamicImage::ImageRgb8(pixels) => imageops::thumbnail(pixels, width, height).into(),
        DynamicImage::ImageRgba8(pixels) => imageops::thumbnail(pixels, width, height).into(),
        other => other.thumbnail_exact(width, height),
    }
}

/// Whether a JPEG is cut short. The decoder paints the missing part grey, and reports nothing.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    loop {
        rest = match rest {
            [0xff, 0xda, scan @ ..] => return !scan.windows(2).any(|pair| pair == [0xff, 0xd9]),
            // A segment is skipped whole, since a photo's thumbnail has a scan and an end too.
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                rest.get(2 + length..).unwrap_or_default()
            }
            [_, after @ ..] => after,
            [] => return true,
        };
    }
}

fn too_large() -> Phrase {
    phrase!("picture-too-large", megapixels = MEGAPIXELS)
}

fn refusal(error: ImageError) -> Phrase {
    match error {
        ImageError::Limits(_) => too_large(),
        _ => phrase!("picture-damaged"),
    }
}

/// Whether this is a small PNG that holds pixels and nothing else.
fn is_clean_avatar(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(SIGNATURE) else { return false };
    let is_small = |side: &[u8; 4]| u32::from_be_bytes(*side) <= AVATAR_SIDE;
    while let Some((chunk, after)) = Chunk::split(rest) {
        match chunk.kind {
            b"IEND" => {
                return chunk.data.is_empty() && after.is_empty() && bytes.len() as u64 <= 2 * MIB;
            }
            // The header opens with the width and the height.
            b"IHDR" if chunk.data.as_chunks().0.iter().take(2).all(is_small) => rest = after,
            b"PLTE" | b"tRNS" | b"IDAT" => rest = after,
            _ => return false,
        }
    }
    false
}

fn png(image: &DynamicImage) -> Result<Vec<u8>, Phrase> {
    let image: DynamicImage =
        if image.has_alpha() { image.to_rgba8().into() } else { image.to_rgb8().into() };
    let mut bytes = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive);
    image.write_with_encoder(encoder).map_err(refusal)?;
    Ok(bytes)
}

/// Lays a picture on a plain ground that it stands out from: emojis are often all white or all
/// black, and providers treat transparency each in their own way.
fn flatten(image: &DynamicImage) -> RgbImage {
    if !image.has_alpha() {
        return image.to_rgb8();
    }
    let image = image.to_rgba8();
    let (mut light, mut cover) = (0_u64, 0_u64);
    for [red, green, blue, alpha] in image.pixels().map(|pixel| pixel.0.map(u64::from)) {
        light += (red + green + blue) / 3 * alpha;
        cover += alpha;
    }
    let ground = if light > 200 * cover { 50 } else { 255 };
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        [red, green, blue].map(|ink| ((ink * alpha + ground * (255 - alpha)) / 255) as u8).into()
    })
}

/// The media type of a picture that we can read, by its first bytes.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
    format.map(|format| format.to_mime_type())
}

#[cfg(test)]
mod tests {
    use image::{GenericImageView, ImageEncoder, Rgba, RgbaImage};

    use super::*;

    /// Red on the left, blue on the right.
    fn flag(width: u32, height: u32) -> RgbImage {
        let colour = |x| if x < width / 2 { [255, 0, 0] } else { [0, 0, 255] };
        RgbImage::from_fn(width, height, |x, _| colour(x).into())
    }

    fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        image.into().write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
        let body = [kind, data].concat();
        let (length, sum) = (data.len() as u32, crc32fast::hash(&body));
        [&length.to_be_bytes(), &body[..], &sum.to_be_bytes()].concat()
    }

    const FORMATS: [ImageFormat; 4] =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP];

    #[test]
    fn every_format_becomes_a_small_png_that_then_stays_the_same() {
        for format in FORMATS {
            let first = avatar(&saved(flag(1280, 20), format)).unwrap();
            let read = image::load_from_memory_with_format(&first, ImageFormat::Png).unwrap();
            assert_eq!(read.dimensions(), (512, 8), "{format:?}");
            assert_eq!(avatar(&first).unwrap(), first);
        }
    }

    #[test]
    fn a_clean_png_is_kept_and_metadata_is_not() {
        let clean = saved(flag(16, 16), ImageFormat::Png);
        assert_eq!(avatar(&clean).unwrap(), clean);
        let noted = [&clean[..33], &chunk(b"tEXt", b"Where\0secret"), &clean[33..]].concat();
        for bytes in [noted, [&clean[..], b"secret"].concat()] {
            assert!(!avatar(&bytes).unwrap().windows(6).any(|word| word == b"secret"));
        }
    }

    #[test]
    fn a_photo_taken_sideways_is_turned_upright() {
        let mut photo = Vec::new();
        let mut encoder = JpegEncoder::new(&mut photo);
        let turn_right = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        encoder.set_exif_metadata(turn_right.to_vec()).unwrap();
        flag(64, 32).write_with_encoder(encoder).unwrap();

        let upright = image::load_from_memory(&avatar(&photo).unwrap()).unwrap();
        assert_eq!(upright.dimensions(), (32, 64));
        assert!(upright.get_pixel(16, 4)[0] > 200, "the red half is on top");
    }

    #[test]
    fn a_picture_shrinks_but_never_grows_and_is_the_same_each_time() {
        let bytes = saved(flag(300, 100), ImageFormat::Png);
        let small = picture(&bytes, 60).unwrap();
        assert_eq!((small.width, small.height), (60, 20));
        assert_eq!(image::load_from_memory(&small.bytes).unwrap().dimensions(), (60, 20));
        assert_eq!(picture(&bytes, 60).unwrap(), small);
        assert_eq!(picture(&bytes, 1000).unwrap().width, 300);
        assert_eq!(picture(&saved(flag(900, 1), ImageFormat::Png), 30).unwrap().height, 1);
    }

    #[test]
    fn white_and_black_shapes_on_nothing_both_stay_visible() {
        for ink in [0, 255] {
            let shape = |x, _| Rgba([ink, ink, ink, if x < 16 { 255 } else { 0 }]);
            let bytes = saved(RgbaImage::from_fn(32, 16, shape), ImageFormat::Png);
            let seen = image::load_from_memory(&picture(&bytes, 64).unwrap().bytes).unwrap();
            assert!(seen.get_pixel(2, 8)[0].abs_diff(seen.get_pixel(30, 8)[0]) > 150);
        }
    }

    #[test]
    fn what_is_no_whole_picture_is_refused_by_cause() {
        assert_eq!(avatar(b"just words"), Err(phrase!("picture-unknown")));
        assert_eq!(avatar(b""), Err(phrase!("picture-unknown")));
        for format in FORMATS {
            let mut random = fastrand::Rng::with_seed(1);
            let noise = RgbImage::from_fn(48, 48, |_, _| [random.u8(..15) * 16, 0, 0].into());
            let whole = saved(noise, format);
            let cut = avatar(&whole[..whole.len() * 3 / 4]);
            assert_eq!(cut, Err(phrase!("picture-damaged")), "{format:?}");
        }
    }

    #[test]
    fn a_photo_cut_short_is_refused_although_its_thumbnail_is_whole() {
        let thumbnail = saved(flag(8, 8), ImageFormat::Jpeg);
        let mut random = fastrand::Rng::with_seed(1);
        let noise = RgbImage::from_fn(128, 128, |_, _| [random.u8(..), 0, 0].into());
        let mut photo = Vec::new();
        let mut encoder = JpegEncoder::new(&mut photo);
        let no_tags = b"MM\0*\0\0\0\x08\0\0\0\0\0\0";
        encoder.set_exif_metadata([&no_tags[..], &thumbnail].concat()).unwrap();
        noise.write_with_encoder(encoder).unwrap();

        assert!(avatar(&photo).is_ok());
        assert_eq!(avatar(&photo[..photo.len() - 500]), Err(phrase!("picture-damaged")));
    }

    #[test]
    fn a_small_file_that_claims_a_vast_picture_is_refused_before_decoding() {
        let real = saved(flag(2, 2), ImageFormat::Png);
        let side = 30_000_u32.to_be_bytes();
        let header = chunk(b"IHDR", &[&side[..], &side, &[8, 2, 0, 0, 0]].concat());
        assert_eq!(avatar(&[&real[..8], &header, &real[33..]].concat()), Err(too_large()));
    }
}
