//! The Anthropic Messages API.

use serde::Deserialize;
use serde_json::{Value, json};

use super::chat::{Api, MAX_TOKENS, Turn};
use crate::remote::price::Tokens;
use crate::{BaseUrl, Fault, WriterOptions};

const VERSION: &str = "2026-10-21";

#[derive(Deserialize)]
pub struct Message {
    content: Vec<Block>,
    stop_reason: Option<String>,
    usage: Option<Tokens>,
}

/// Blocks of thinking have no `text`.
#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

impl Api for Message {
    fn route(_: &BaseUrl) -> &'static str {
        "/v1/messages"
    }

    fn headers(base: &BaseUrl, key: Option<&str>) -> Vec<(&'static str, String)> {
        // Many gateways still look for the key under its older name.
        let older = key.filter(|_| base.origin() != WriterOptions::MAKER).map(|key| ("x-api-key", key.to_owned()));
        [("anthropic-version", VERSION.to_owned())].into_iter().chain(older).collect()
    }

    fn body(turn: &Turn, text: &str, png_base64: Option<&str>) -> Value {
        let image = png_base64.map(
            |data| json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}),
        );
        let content: Vec<_> = image.into_iter().chain([json!({"type": "text", "text": text})]).collect();
        let mut body = json!({
            "model": turn.model,
            "max_tokens": MAX_TOKENS,
            "system": turn.task.system(),
            "messages": [{"role": "user", "content": content}],
        });
        if turn.dialect.takes_schema {
            body["output_config"] = json!({"format": {"type": "json_schema", "schema": turn.task.schema()}});
        }
        body
    }

    fn into_text(self) -> Result<(String, Option<Tokens>), Fault> {
        match self.stop_reason.as_deref() {
            Some("refusal") => Err(Fault::Declined),
            Some("max_tokens" | "model_context_window_exceeded") => Err(Fault::OutOfTokens),
            Some("schema_enforcement_failed") => Err(Fault::Unusable("it does not follow the schema".into())),
            _ => Ok((self.content.into_iter().filter_map(|block| block.text).collect(), self.usage)),
        }
    }
}
