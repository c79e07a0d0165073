//! Drawing pictures, on OpenAI and its like, Gemini, OpenRouter or AUTOMATIC1111.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use serde_json::{Value, json};
use tabane_domain::{Money, Picture, named_enum, phrase};
use tabane_net::Form;

use super::{Served, Service, ServiceError, ServiceProvider, ServiceResult, Tariff};
use crate::ModelError;
use crate::dialect::{base64, data_url, gemini_route};

const COMPATIBLE: &str = ServiceProvider::COMPATIBLE.name;
const GEMINI: &str = "gemini";
const OPENROUTER: &str = ServiceProvider::OPENROUTER.name;
const AUTOMATIC1111: &str = "automatic1111";

const OPENAI_ROUTES: &[&str] = &["/images/generations", "/images/edits", "/images"];

pub(super) const PROVIDERS: &[ServiceProvider] = &[
    ServiceProvider {
        routes: OPENAI_ROUTES,
        default_model: Some("gpt-image-2.6-flare"),
        ..ServiceProvider::OPENAI
    },
    ServiceProvider {
        name: GEMINI,
        brand: "Google Gemini",
        aliases: &["google"],
        default_url: Some("https://generativelanguage.googleapis.com/v1beta"),
        base_path: "/v1beta",
        key_url: Some("https://aistudio.google.com/apikey"),
        key_header: Some("x-goog-api-key"),
        default_model: Some("gemini-3.1-flash-image"),
        ..ServiceProvider::PLAIN
    },
    ServiceProvider {
        routes: &["/images"],
        default_model: Some("google/gemini-3.1-flash-image"),
        ..ServiceProvider::OPENROUTER
    },
    ServiceProvider {
        name: AUTOMATIC1111,
        brand: "AUTOMATIC1111",
        aliases: &["a1111", "sdwebui", "stable-diffusion-webui"],
        default_url: Some("http://localhost:7860"),
        routes: &["/sdapi/v1/txt2img", "/sdapi/v1/img2img", "/sdapi/v1"],
        is_local: true,
        ..ServiceProvider::PLAIN
    },
    ServiceProvider { routes: OPENAI_ROUTES, ..ServiceProvider::COMPATIBLE },
];

/// Gemini's filters that a request must ask for.
const HARMS: [&str; 4] = ["SEXUALLY_EXPLICIT", "HATE_SPEECH", "HARASSMENT", "DANGEROUS_CONTENT"];
/// No filter, only a nudge.
const NEGATIVE_PROMPT: &str = "nsfw, nude, gore";

named_enum! {
    #[derive(Default)]
    Shape { #[default] Square = "square", Portrait = "portrait", Landscape = "landscape" }
}

impl Shape {
    fn pick<T>(self, [square, portrait, landscape]: [T; 3]) -> T {
        match self {
            Self::Square => square,
            Self::Portrait => portrait,
            Self::Landscape => landscape,
        }
    }

    fn ratio(self) -> &'static str {
        self.pick(["1:1", "2:3", "3:2"])
    }
}

pub struct Painter(pub(super) Service);

pub struct Drawing {
    pub prompt: String,
    pub shape: Shape,
    /// Pictures to start from, the most important first.
    pub references: Vec<Picture>,
    /// The service's moderation is on, where it has any.
    pub is_safe: bool,
}

impl Drawing {
    pub const MAX_PROMPT_CHARS: usize = 4_000;
    /// A reference's longest side, in pixels.
    pub const REFERENCE_SIDE: u32 = 1024;
}

impl Painter {
    pub fn tariff(&self) -> &Tariff {
        &self.0.tariff
    }

    /// Only a server of one's own is asked to draw, and that a speck.
    pub(super) async fn check(&self) -> Result<(), ServiceError> {
        let answer = match self.0.provider.name {
            AUTOMATIC1111 => {
                let speck = json!({"prompt": "a dot", "width": 64, "height": 64, "steps": 1});
                self.webui("txt2img", speck).await?
            }
            OPENROUTER => self.0.get("key").await?,
            _ => self.0.get("models").await?,
        };
        self.0.json(&answer).map(drop)
    }

    /// The bytes are the service's, and not yet known to be a picture.
    pub async fn draw(&self, drawing: &Drawing) -> ServiceResult<Bytes> {
        let answer = self.0.json(&match self.0.provider.name {
            GEMINI => self.gemini(drawing).await?,
            OPENROUTER => self.openrouter(drawing).await?,
            AUTOMATIC1111 => self.automatic1111(drawing).await?,
            _ => self.openai(drawing).await?,
        })?;
        let first = &answer["data"][0];
        let encoded = match self.0.provider.name {
            GEMINI => Some(gemini_picture(&answer)?),
            AUTOMATIC1111 => answer["images"][0].as_str(),
            // A link is not followed, since nobody has configured its host.
            _ => first["b64_json"].as_str().or(first["url"].as_str()),
        };
        // Some servers write a data URL.
        let encoded = encoded.and_then(|it| it.rsplit(',').next());
        let bytes = encoded.and_then(|it| BASE64_STANDARD.decode(it.trim()).ok());
        let cost = answer["usage"]["cost"].as_f64().filter(|cost| (0.0..=1e3).contains(cost));
        Ok(Served {
            value: bytes.ok_or_else(|| self.0.nonsense())?.into(),
            cost: cost.map(Money::from_dollars),
        })
    }

    async fn openai(&self, drawing: &Drawing) -> Result<Bytes, ServiceError> {
        let size = drawing.shape.pick(["1024x1024", "1024x1536", "1536x1024"]);
        let mut fields = vec![("prompt", drawing.prompt.as_str()), ("size", size)];
        fields.extend((!self.0.model.is_empty()).then_some(("model", self.0.model.as_str())));
        if self.0.provider.name == COMPATIBLE {
            fields.push(("response_format", "b64_json"));
        } else if drawing.references.is_empty() {
            // An edit has no such option, and is always moderated.
            fields.push(("moderation", if drawing.is_safe { "auto" } else { "low" }));
        }
        if drawing.references.is_empty() {
            return self.0.post_json("images/generations", &fields.into_iter().collect()).await;
        }
        let form = fields.iter().fold(Form::default(), |form, (name, it)| form.text(name, it));
        let name = if drawing.references.len() == 1 { "image" } else { "image[]" };
        let form =
            drawing.references.iter().fold(form, |form, Picture { media_type, bytes, .. }| {
                form.file(name, &media_type.replace('/', "."), media_type, bytes)
            });
        self.0.post_form("images/edits", form).await
    }

    async fn gemini(&self, drawing: &Drawing) -> Result<Bytes, ServiceError> {
        let inline =
            |it: &Picture| json!({"inlineData": {"mimeType": it.media_type, "data": base64(it)}});
        // It also chats, and would answer a bare description in words.
        let words = json!({"text": format!("Make this picture: {}", drawing.prompt)});
        let parts: Value = drawing.references.iter().map(inline).chain([words]).collect();
        let mut body = json!({
            "contents": [{"role": "user", "parts": parts}],
            "generationConfig": {
                "responseModalities": ["TEXT", "IMAGE"],
                "imageConfig": {"aspectRatio": drawing.shape.ratio()},
            },
        });
        if drawing.is_safe {
            let filter = |harm| json!({"category": format!("HARM_CATEGORY_{harm}"), "threshold": "BLOCK_MEDIUM_AND_ABOVE"});
            body["safetySettings"] = HARMS.into_iter().map(filter).collect();
        }
        self.0.post_json(&format!("{}:generateContent", gemini_route(&self.0.model)), &body).await
    }

    async fn openrouter(&self, drawing: &Drawing) -> Result<Bytes, ServiceError> {
        let (prompt, ratio) = (&drawing.prompt, drawing.shape.ratio());
        let mut body = json!({"model": self.0.model, "prompt": prompt, "aspect_ratio": ratio});
        if !drawing.references.is_empty() {
            let reference = |it: &Picture| {
                let url = data_url(it);
                json!({"type": "image_url", "image_url": {"url": url}})
            };
            body["input_references"] = drawing.references.iter().map(reference).collect();
        }
        self.0.post_json("images", &body).await
    }

    async fn automatic1111(&self, drawing: &Drawing) -> Result<Bytes, ServiceError> {
        // Between what the older and the newer models were trained on.
        let (width, height) = drawing.shape.pick([(768, 768), (640, 960), (960, 640)]);
        let mut body = json!({
            "prompt": drawing.prompt,
            "negative_prompt": if drawing.is_safe { NEGATIVE_PROMPT } else { "" },
            "width": width,
            "height": height,
            "steps": 25,
        });
        let Some(reference) = drawing.references.first() else {
            return self.webui("txt2img", body).await;
        };
        body["init_images"] = json!([base64(reference)]);
        // Crops the reference to the shape, rather than stretching it.
        body["resize_mode"] = 1.into();
        self.webui("img2img", body).await
    }

    async fn webui(&self, route: &str, mut body: Value) -> Result<Bytes, ServiceError> {
        if !self.0.model.is_empty() {
            body["override_settings"] = json!({"sd_model_checkpoint": self.0.model});
        }
        let answer = self.0.post_json(&format!("sdapi/v1/{route}"), &body).await;
        answer.map_err(|error| match error.cause.as_deref() {
            Some(ModelError::NotFound { .. }) => ServiceError::unbilled(phrase!("image-no-api")),
            _ => error,
        })
    }
}

/// The last picture: any before it are sketches made while it reasoned.
fn gemini_picture(answer: &Value) -> Result<&str, ServiceError> {
    let candidate = &answer["candidates"][0];
    let parts = candidate["content"]["parts"].as_array().into_iter().flatten();
    let mut finished = parts.filter(|part| part["thought"] != true);
    let reason = candidate["finishReason"].as_str().unwrap_or_default();
    let is_filtered = answer["promptFeedback"]["blockReason"].is_string()
        || ["SAFETY", "PROHIBITED", "RECITATION"].iter().any(|word| reason.contains(word));
    let picture = finished.by_ref().rev().find_map(|part| part["inlineData"]["data"].as_str());
    picture.ok_or_else(|| {
        ServiceError::billed(match is_filtered {
            true => phrase!("service-refusal", service = super::ServiceKind::Image.label()),
            false => phrase!("image-none"),
        })
    })
}
