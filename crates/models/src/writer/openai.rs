//! OpenAI-compatible chat completions: llama.cpp, Ollama, LM Studio, vLLM and most hosted gateways.

use serde::Deserialize;
use serde_json::{Value, json};

use super::chat::{Api, MAX_TOKENS, Turn};
use crate::remote::price::Tokens;
use crate::{BaseUrl, Fault};

#[derive(Deserialize)]
pub struct Completion {
    choices: Vec<Choice>,
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
}

impl Api for Completion {
    /// A base URL of this API brings its own version, which is not always `/v1`.
    fn route(base: &BaseUrl) -> &'static str {
        if base.is_root() { "/v1/chat/completions" } else { "/chat/completions" }
    }

    fn body(turn: &Turn, text: &str, png_base64: Option<&str>) -> Value {
        let content = match png_base64 {
            Some(data) => json!([
                {"type": "image_url", "image_url": {"url": format!("data:image/png;base64,{data}")}},
                {"type": "text", "text": text},
            ]),
            None => json!(text),
        };
        let limit = if turn.dialect.takes_max_tokens { "max_tokens" } else { "max_completion_tokens" };
        let mut body = json!({
            "model": turn.model,
            limit: MAX_TOKENS,
            "messages": [{"role": "system", "content": turn.task.system()}, {"role": "user", "content": content}],
        });
        if turn.dialect.takes_schema {
            let schema = json!({"name": turn.task.name, "strict": true, "schema": turn.task.schema()});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        body
    }

    fn into_text(self) -> Result<(String, Option<Tokens>), Fault> {
        let choice = self.choices.into_iter().next().ok_or_else(|| Fault::Unusable("it is empty".into()))?;
        match choice.finish_reason.as_deref() {
            Some("length") => Err(Fault::OutOfTokens),
            Some("content_filter") => Err(Fault::Declined),
            _ if choice.message.refusal.is_some_and(|refusal| !refusal.is_empty()) => Err(Fault::Declined),
            _ => Ok((choice.message.content.unwrap_or_default(), self.usage)),
        }
    }
}
