//! Every setting, once: its key, its type, its default and its help.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use secrecy::SecretString;
use serde_json::{Map, Value as Json};
use tabane_discord::Shards;
use tabane_domain::{Cap, Layout, Locale, Phrase, Prices};
use tabane_engine::Policy;
use tabane_llm::Provider;
use url::Url;

use super::declare::{Declaration, Written, declare};
use super::values::{
    AllowList, Arguments, Count, DatabaseUrl, Dollars, LogFormat, LogLevel, Seconds, Setting,
    Token, Verbatim,
};

declare! {
    General {
        /// The bot's token, from the Bot page of Discord's Developer Portal.
        discord_token: Token,
        /// Holds the database and the saved settings. Unset: see [Folders](#folders).
        data_dir: PathBuf,
        /// `postgres://user:password@host/database`, or `sqlite:` and a path. Unset: `tabane.db` in
        /// the data directory.
        database_url: DatabaseUrl,
        /// The language of the terminal. Unset: the system's. In Discord, each user's own is used.
        language: Locale,
        /// The most to spend in a month, over all servers and DMs: `20` (US dollars) or
        /// `5m tokens`. No command can raise it. Unset: $20.
        monthly_budget: Cap,
        /// The most that one person can spend in a day. Unset: a twentieth of the monthly budget.
        person_daily_budget: Cap,
        /// The servers in which the bot answers.
        allowed_servers: AllowList = "all",
        /// The people whose DMs the bot answers.
        allowed_dm_users: AllowList = "all",
        /// The prompt's layout in servers that have not chosen one with `/config prompt-layout`.
        /// Unset: `classic`.
        layout: Layout,
        /// The name of a `[models.NAME]` table, whose model answers when another one fails.
        fallback: String,
        /// A cheaper model for taking notes: the name of a `[models.NAME]` table, or else a model of
        /// the default model's provider. Unset: the model that replies, but never the starter model.
        notes_model: Verbatim,
        /// How many model calls run at once, over all servers.
        concurrent_calls: Count<1, 10_000> = Policy::default().concurrent_calls,
        /// The most Discord messages that one reply takes. A longer one is cut off, and can be continued.
        max_reply_messages: Count<1, 100> = Policy::default().max_reply_messages,
        /// A model for search by meaning, such as `openai:text-embedding-3-small` or
        /// `paraphrase-multilingual-MiniLM-L12-v2`, which runs locally. Unset: full-text search alone.
        embedding_model: Verbatim,
        /// The embedding server's address. Unset: that of its provider.
        embedding_url: String,
        /// Its key. Unset: the chat model's, if both are at the same server.
        embedding_api_key: SecretString,
        /// Its price, in US dollars per million tokens. Unset: the built-in one, else a cautious one.
        embedding_price: Dollars,
        /// Who searches the web: `brave`, `tavily` or `searxng`. Unset: `searxng` if there is a URL,
        /// else no search. See [Services](services.md).
        search_provider: String,
        /// Its address. Unset: the provider's usual one.
        search_url: String,
        /// Its key.
        search_api_key: SecretString,
        /// Its price, in US dollars a search. Unset: the built-in one.
        search_price: Dollars,
        /// How long a search may take. Unset: 20.
        search_timeout_seconds: Seconds,
        /// Who draws pictures: `openai`, `gemini`, `openrouter`, `automatic1111` or
        /// `openai-compatible`. Unset: `openai-compatible` if there is a URL, else no pictures.
        image_provider: String,
        /// Its address. Unset: the provider's usual one.
        image_url: String,
        /// Its key. Unset: the chat model's, if both are at the same server.
        image_api_key: SecretString,
        /// Its model. Unset: the one that [Services](services.md#pictures) names.
        image_model: Verbatim,
        /// Its price, in US dollars a picture. Unset: a cautious one.
        image_price: Dollars,
        /// How long a picture may take. Unset: 180.
        image_timeout_seconds: Seconds,
        /// Who hears voice messages: `local`, `openai`, `openrouter`, `whisper.cpp` or
        /// `openai-compatible`. Unset: `openai-compatible` if there is a URL, else `local` if there
        /// is a model. See [Voice](voice.md).
        transcription_provider: String,
        /// Its address. Unset: the provider's usual one.
        transcription_url: String,
        /// Its key. Unset: the chat model's, if both are at the same server.
        transcription_api_key: SecretString,
        /// Its model. For `local`, a Whisper model on Hugging Face, such as `openai/whisper-base`,
        /// or its folder.
        transcription_model: Verbatim,
        /// Its price, in US dollars a minute. Unset: a cautious one.
        transcription_price: Dollars,
        /// How long a recording may take. Unset: 120, or 900 for `local`.
        transcription_timeout_seconds: Seconds,
        /// Who speaks voice messages: `piper`, `voicevox`, `openrouter` or `openai-compatible`.
        /// Unset: `openai-compatible` if there is a URL, else nobody.
        speech_provider: String,
        /// Its address. Unset: the provider's usual one.
        speech_url: String,
        /// Its key. Unset: the chat model's, if both are at the same server.
        speech_api_key: SecretString,
        /// Its model, where it takes one.
        speech_model: Verbatim,
        /// The voice of personas that have none of their own. Unset: the service's first, or
        /// `alloy`.
        speech_voice: String,
        /// Its price, in US dollars for 1,000 characters. Unset: a cautious one.
        speech_price: Dollars,
        /// How long speaking may take. Unset: 60.
        speech_timeout_seconds: Seconds,
        /// Holds downloaded models. Unset: see [Folders](#folders).
        model_cache: PathBuf,
        /// Private hosts, addresses or ranges that `fetch_url` may read, such as
        /// `wiki.lan, 192.168.1.0/24`. Anyone who talks to the bot can then have them read out.
        fetch_allowed: Vec<String>,
        /// Whether only servers and DMs that have given [a key of their own](own-key.md) get replies.
        require_own_key: bool = false,
        /// The secret with which those keys are sealed: 32 random characters or more. Unset: the file
        /// `secret` in the data directory.
        secret: SecretString,
        /// An address that replaces every provider's for those keys, for a proxy or a test.
        own_key_url: Url,
        /// How many days a server's data is kept after the bot is removed from it.
        keep_removed_days: Count<0, 3_650> = Policy::default().keep_removed_days,
        /// The shards that this process runs, such as `0-3/8`. Unset: all, of as many as Discord
        /// recommends.
        shards: Shards,
        /// An origin that replaces Discord's, for a proxy or a test. The gateway's address then comes
        /// from it, and files hosted there are trusted as Discord's.
        discord_api: Url,
        /// Where the playground listens. A port alone means this machine only; port 0 takes a free one.
        web_address: SocketAddr = "127.0.0.1:7447",
        /// Whether plain `tabane`, on a desktop, serves the page and opens it. [Set-up in the
        /// browser](setup.md) saves `true`. Unset: only while nothing is set up.
        open_page: bool,
        /// Where `tabane run` serves `/health` and `/metrics`, with no password. Unset: nowhere.
        metrics_address: SocketAddr,
        /// How much is logged. Unset: `info`, but `error` in the terminal chat.
        log_level: LogLevel,
        /// `json` writes one object a line.
        log_format: LogFormat = "text",
    }
}

declare! {
    /// The default model, or a `[models.NAME]` table.
    #[derive(Default)]
    ModelSettings {
        /// `openrouter`, `openai` (Chat Completions), `openai-responses`, `anthropic`, `gemini`,
        /// `deepseek`, `ollama`, `lmstudio`, `llamacpp`, `vllm`, `openai-compatible` or `starter`.
        /// Unset: `openai` if there is a URL, else the starter model.
        provider: &'static Provider,
        /// The provider's name for the model. For the starter model, another size of SmolLM2.
        model: Verbatim,
        /// The address of the model's API; `url` in `tabane.toml`. Unset: the provider's usual one.
        url: String,
        /// The provider's key.
        api_key: SecretString,
        /// Headers to send with every request, such as `{ anthropic-workspace-id = "wrkspc_…" }`.
        headers: BTreeMap<String, SecretString>,
        /// The context size. Unset: what the provider or the built-in table says, else 16,384.
        context_tokens: Count<256, 100_000_000>,
        /// The part of the context that is kept for the reply, reasoning included.
        reply_tokens: Count<16, 100_000_000>,
        /// Whether the model sees pictures. Unset: what the provider or the table says, else `false`.
        vision: bool,
        /// Whether the model can use tools. Unset: what the provider says, else `true`.
        tools: bool,
        /// US dollars per million tokens: `{ input = 0.5, output = 2 }`, and optionally `cache_read`
        /// and `cache_write`.
        prices: Prices,
        /// How long the model may be silent before its first word.
        timeout_seconds: Seconds,
        /// How long it may be silent after that.
        stall_seconds: Seconds,
        /// Fields to add to every request, such as `{ top_p = 0.9 }`.
        extra: Map<String, Json>,
        /// Fields to leave out of every request, for a server that refuses them.
        omit: Vec<String>,
    }
}

declare! {
    /// An `[mcp.NAME]` table.
    McpSettings {
        /// The program to start, for a server that speaks over standard input and output.
        command: Verbatim,
        /// Its arguments.
        args: Arguments,
        /// Variables for it.
        env: BTreeMap<String, SecretString>,
        /// The address of a server that speaks streamable HTTP.
        url: Url,
        /// Headers to send to it.
        headers: BTreeMap<String, SecretString>,
        /// The tools to offer, by the server's names for them. Unset: all.
        tools: Vec<String>,
        /// How long one call of a tool may take. Unset: 30.
        timeout_seconds: Count<1, 600>,
    }
}
