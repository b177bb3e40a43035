//! Which API a writer speaks, and with which models.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::BaseUrl;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum WriterApi {
    Anthropic,
    Openai,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WriterOptions {
    pub api: WriterApi,
    /// For field text and addresses.
    pub model: String,
    /// For stops.
    pub answer_model: String,
    /// Whether the answer model is shown the capture.
    pub vision: bool,
}

impl WriterOptions {
    pub const MAKER: &str = "https://api.anthropic.com";

    /// Away from Anthropic, one named model serves for both jobs.
    pub fn new(api: WriterApi, base: &BaseUrl, model: Option<String>, answer: Option<String>, vision: bool) -> Self {
        let named = model.clone().or(answer.clone()).filter(|_| base.origin() != Self::MAKER);
        let [small, large] = match api {
            WriterApi::Anthropic => ["claude-haiku-5-5", "claude-sonnet-5-6"],
            // Enough for a server with one model; any other says that it has no such model.
            WriterApi::Openai => ["default"; 2],
        };
        Self {
            api,
            model: model.or(named.clone()).unwrap_or(small.into()),
            answer_model: answer.or(named).unwrap_or(large.into()),
            vision,
        }
    }
}
