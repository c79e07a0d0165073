//! A card's avatar and expression images. Links are never followed.

use std::io::Cursor;
use std::sync::LazyLock;

use image::{ImageFormat, ImageReader, RgbImage};
use serde_json::Value;
use tabane_domain::limits::MIB;
use tabane_domain::{ImageId, Phrase, Sprite, limits, phrase, text};
use tabane_images::avatar;

use crate::charx::Archive;
use crate::json::{Loose, Object};
use crate::png::{Png, from_base64};
use crate::{Card, json, some_of};

/// Bounds on the work for one card's pictures together.
const MAX_UNPACKED_BYTES: u64 = 256 * MIB;
const MAX_PIXELS: u64 = 512_000_000;
const MAX_ATTEMPTS: usize = 2 * limits::SPRITES;

/// The picture of an exported card whose persona has no avatar.
pub(crate) static PLACEHOLDER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut bytes = Cursor::new(Vec::new());
    let plain = RgbImage::from_pixel(128, 192, [124, 110, 160].into());
    plain.write_to(&mut bytes, ImageFormat::Png).map(|()| bytes.into_inner()).unwrap_or_default()
});

/// The file around a card's JSON.
pub(crate) enum Container<'a> {
    None,
    Png(Png<'a>),
    Charx(Archive<'a>),
}

impl Container<'_> {
    /// Makes the file's own picture the avatar, unless an asset already is.
    pub(crate) fn add_own_picture(&self, card: &mut Card) {
        let picture: &[u8] = match self {
            Self::Png(png) => &png.picture,
            Self::Charx(archive) => archive.cover,
            Self::None => &[],
        };
        if card.persona.avatar.is_none() && !picture.is_empty() && picture != *PLACEHOLDER {
            match keep(picture, card) {
                Ok(id) => card.persona.avatar = Some(id),
                Err(cause) => card.remarks.push(phrase!("card-avatar-unreadable", cause = cause)),
            }
        }
    }

    fn load(&mut self, uri: &str) -> Result<Option<Vec<u8>>, Phrase> {
        match (uri.split_once(':'), self) {
            (Some(("data", rest)), _) => {
                Ok(rest.split_once(',').and_then(|(_, data)| from_base64(data.as_bytes())))
            }
            (Some(("embeded" | "embedded" | "__asset", path)), Self::Charx(zip)) => zip.asset(path),
            (Some(("embeded" | "embedded" | "__asset", path)), Self::Png(png)) => {
                png.asset(path.trim_start_matches('/'))
            }
            _ => Ok(None),
        }
    }
}

fn keep(picture: &[u8], card: &mut Card) -> Result<ImageId, Phrase> {
    let png = avatar(picture)?;
    let id = ImageId::of(&png);
    card.images.insert(id.clone(), png);
    Ok(id)
}

#[derive(Default)]
struct Work {
    attempts: usize,
    bytes: u64,
    pixels: u64,
}

impl Work {
    fn is_spent(&self) -> bool {
        self.attempts >= MAX_ATTEMPTS || self.bytes > MAX_UNPACKED_BYTES || self.pixels > MAX_PIXELS
    }

    fn charge(&mut self, picture: &[u8]) {
        let reader = ImageReader::new(Cursor::new(picture)).with_guessed_format().ok();
        let (width, height) = reader.and_then(|it| it.into_dimensions().ok()).unwrap_or_default();
        self.attempts += 1;
        self.bytes += picture.len() as u64;
        self.pixels = self.pixels.saturating_add(u64::from(width) * u64::from(height));
    }
}

/// Moves the avatar and the expressions from `data.assets` into `card`. What stays in the list can
/// be exported again without the file that it came in.
pub(crate) fn read(
    data: &mut Object,
    container: &mut Container,
    card: &mut Card,
) -> Result<(), Phrase> {
    let Some(Value::Array(assets)) = data.shift_remove("assets") else { return Ok(()) };
    let assets: Vec<&Object> = assets.iter().filter_map(Value::as_object).collect();
    let icons = || (0..assets.len()).filter(|&at| text::key(&assets[at].text("type")) == "icon");
    let main_icon = icons().find(|&at| assets[at].text("name") == "main").or(icons().next());
    let usages = json::ours(data).and_then(|ours| ours.object("sprite_usage"));
    let (mut linked, mut unused, mut unreadable, mut surplus) = (vec![], vec![], vec![], vec![]);
    let (mut work, mut kept) = (Work::default(), Vec::<Value>::new());

    for (index, asset) in assets.iter().enumerate() {
        let (uri, kind) = (asset.text("uri"), text::key(&asset.text("type")));
        let name =
            text::excerpt(&asset.some_text("name").unwrap_or(kind.clone()), limits::NAME_CHARS);
        let is_avatar = main_icon == Some(index);
        let is_link = uri.get(..4).is_some_and(|scheme| scheme.eq_ignore_ascii_case("http"));
        let sprites = &card.persona.sprites;
        let is_repeat = || sprites.iter().any(|sprite| text::key(&sprite.name) == text::key(&name));
        let left_out = if uri.starts_with("ccdefault:") {
            continue;
        } else if is_link {
            &mut linked
        } else if !is_avatar && !matches!(kind.as_str(), "emotion" | "expression") {
            &mut unused
        } else if !is_avatar && (work.is_spent() || sprites.len() == limits::SPRITES || is_repeat())
        {
            &mut surplus
        } else {
            let picture = container.load(&uri)?.unwrap_or_default();
            work.charge(&picture);
            match keep(&picture, card) {
                Ok(image) if is_avatar => card.persona.avatar = Some(image),
                Ok(image) => {
                    let usage = usages.and_then(|all| all.some_text(&name));
                    let usage = usage.map(|usage| text::shorten(&usage, limits::MEMORY_CHARS));
                    card.persona.sprites.push(Sprite { name, image, usage });
                }
                Err(_) => unreadable.push(name),
            }
            continue;
        };
        left_out.push(name);
        if is_link || uri.starts_with("data:") {
            kept.push((*asset).clone().into());
        }
    }
    for (names, remark) in [
        (linked, phrase!("card-assets-linked")),
        (unused, phrase!("card-assets-unused")),
        (unreadable, phrase!("card-assets-unreadable")),
        (surplus, phrase!("card-assets-surplus", limit = limits::SPRITES)),
    ] {
        if !names.is_empty() {
            card.remarks.push(remark.with("names", some_of(&names)));
        }
    }
    data.set("assets", kept);
    Ok(())
}
