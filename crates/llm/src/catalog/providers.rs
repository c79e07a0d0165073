//! The ways to connect a model, as data.

use tabane_domain::{Phrase, phrase, text};
use url::Url;

use crate::Dialect;

#[derive(Debug)]
pub struct Provider {
    /// The value of `provider` in the settings.
    pub name: &'static str,
    pub dialect: Dialect,
    /// `None`: the operator must give one, unless this is the starter model.
    pub default_url: Option<&'static str>,
    pub needs_key: bool,
    /// The page on which to make a key.
    pub key_url: Option<&'static str>,
    /// A cheap model with tools. `None`: it depends on what the server holds.
    pub suggested_model: Option<&'static str>,
    /// It runs on the operator's own machine: free, and slow to start.
    pub is_local: bool,
    pub(crate) server: Server,
    brand: &'static str,
    aliases: &'static [&'static str],
    /// A JSON object merged into every request, beneath the operator's `extra`.
    pub(crate) extra: &'static str,
}

/// Whose software answers. `Other` may turn out to be a known one when asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Server {
    OpenAi,
    Anthropic,
    Gemini,
    OpenRouter,
    DeepSeek,
    Ollama,
    LlamaCpp,
    LmStudio,
    Vllm,
    Other,
    Starter,
}

const COMPATIBLE: Provider = Provider {
    name: "openai-compatible",
    dialect: Dialect::Chat,
    default_url: None,
    needs_key: false,
    key_url: None,
    suggested_model: None,
    is_local: false,
    server: Server::Other,
    brand: "",
    aliases: &["compatible", "custom"],
    extra: "{}",
};
const HOSTED: Provider = Provider { needs_key: true, aliases: &[], ..COMPATIBLE };
const LOCAL: Provider = Provider { is_local: true, aliases: &[], ..COMPATIBLE };
const OPENAI: Provider = Provider {
    name: "openai",
    brand: "OpenAI (Chat Completions)",
    server: Server::OpenAi,
    default_url: Some("https://api.openai.com/v1"),
    key_url: Some("https://platform.openai.com/api-keys"),
    suggested_model: Some("gpt-6-luna"),
    aliases: &["chatgpt"],
    ..HOSTED
};

static PROVIDERS: [Provider; 12] = [
    Provider {
        name: "openrouter",
        brand: "OpenRouter",
        server: Server::OpenRouter,
        default_url: Some("https://openrouter.ai/api/v1"),
        key_url: Some("https://openrouter.ai/keys"),
        suggested_model: Some("deepseek/deepseek-v4-flash"),
        // Left alone, OpenRouter cuts the middle out of long prompts and picks hosts that keep
        // them.
        extra: r#"{"plugins": [{"id": "context-compression", "enabled": false}],
                   "provider": {"data_collection": "deny"}}"#,
        ..HOSTED
    },
    Provider {
        name: "openai-responses",
        brand: "OpenAI",
        dialect: Dialect::Responses,
        aliases: &["responses"],
        ..OPENAI
    },
    Provider {
        name: "anthropic",
        brand: "Anthropic (Claude)",
        dialect: Dialect::Anthropic,
        server: Server::Anthropic,
        default_url: Some("https://api.anthropic.com/v1"),
        key_url: Some("https://platform.claude.com/settings/keys"),
        suggested_model: Some("claude-haiku-5-5"),
        aliases: &["claude"],
        ..HOSTED
    },
    Provider {
        name: "gemini",
        brand: "Google Gemini",
        dialect: Dialect::Gemini,
        server: Server::Gemini,
        default_url: Some("https://generativelanguage.googleapis.com/v1beta"),
        key_url: Some("https://aistudio.google.com/apikey"),
        suggested_model: Some("gemini-3.5-flash-lite"),
        aliases: &["google"],
        ..HOSTED
    },
    Provider {
        name: "deepseek",
        brand: "DeepSeek",
        server: Server::DeepSeek,
        default_url: Some("https://api.deepseek.com"),
        key_url: Some("https://platform.deepseek.com/api_keys"),
        suggested_model: Some("deepseek-flash"),
        ..HOSTED
    },
    Provider {
        name: "ollama",
        brand: "Ollama",
        server: Server::Ollama,
        default_url: Some("http://localhost:11434/v1"),
        ..LOCAL
    },
    Provider {
        name: "lmstudio",
        brand: "LM Studio",
        server: Server::LmStudio,
        default_url: Some("http://localhost:1234/v1"),
        ..LOCAL
    },
    Provider {
        name: "llamacpp",
        brand: "llama.cpp",
        server: Server::LlamaCpp,
        default_url: Some("http://localhost:8080/v1"),
        aliases: &["llama-server"],
        ..LOCAL
    },
    Provider {
        name: "vllm",
        brand: "vLLM",
        server: Server::Vllm,
        default_url: Some("http://localhost:8000/v1"),
        ..LOCAL
    },
    OPENAI,
    COMPATIBLE,
    Provider { name: "starter", server: Server::Starter, ..LOCAL },
];

/// Every provider, in the order in which to offer them.
pub fn providers() -> &'static [Provider] {
    &PROVIDERS
}

impl Provider {
    /// Finds a provider by name as people type it: `LM Studio`, `llama.cpp`, `ＯｐｅｎＡＩ`.
    pub fn find(typed: &str) -> Result<&'static Self, Phrase> {
        let letters = |name: &str| text::fold(name).replace(|c: char| !c.is_alphanumeric(), "");
        let wanted = letters(typed);
        let is_wanted = |each: &&Self| {
            each.aliases.iter().chain([&each.name]).any(|name| letters(name) == wanted)
        };
        PROVIDERS.iter().find(is_wanted).ok_or_else(|| {
            let names = PROVIDERS.each_ref().map(|each| each.name);
            let name = text::excerpt(typed, 24);
            match text::nearest(typed, names) {
                Some(near) => phrase!("models-provider-misspelt", name = name, near = near),
                // The name is not quoted, since it may be a key in the wrong place.
                None => phrase!("models-provider-unknown", names = names.join(", ")),
            }
        })
    }

    pub fn label(&self) -> Phrase {
        match self.server {
            Server::Starter => phrase!("models-label-starter"),
            Server::Other => phrase!("models-label-compatible"),
            _ => phrase!("models-label", brand = self.brand),
        }
    }

    pub fn is_starter(&self) -> bool {
        self.server == Server::Starter
    }

    /// Whether `url` is on this hosted service's own host.
    pub(crate) fn is_home(&self, url: &Url) -> bool {
        let home = self.default_url.and_then(|home| Url::parse(home).ok());
        !self.is_local && home.is_some_and(|home| home.host() == url.host())
    }

    /// The preset that fits `url`: `openai` pointed at OpenRouter is OpenRouter.
    pub(crate) fn at(&'static self, url: &Url) -> &'static Self {
        let fits = |each: &&Self| each.dialect == self.dialect && each.is_home(url);
        PROVIDERS.iter().find(fits).unwrap_or(self)
    }

    /// Whose software answers at `url`. The makers' names stand for their APIs too, which anything
    /// may serve at another address.
    pub(crate) fn server_at(&self, url: &Url) -> Server {
        let is_maker = matches!(self.server, Server::OpenAi | Server::Anthropic | Server::Gemini);
        if is_maker && !self.is_home(url) { Server::Other } else { self.server }
    }
}
