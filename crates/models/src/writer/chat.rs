//! A writer over either chat API, which learns what its server does not take.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clicker_screen::{Flag, State, Usage};
use clicker_vision::guard::{MASK, Screened, Screener};
use image::RgbImage;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::prompt::{self, Task, Text};
use super::{Handoff, Verdict, Writer, WriterApi, WriterOptions, anthropic, openai};
use crate::remote::price::{self, Tokens};
use crate::remote::{Http, Protocol, rules_only};
use crate::{BaseUrl, Cancel, Endpoint, Error, Fault, RemoteError, Result};

/// Answers are short. The rest is room for a model that thinks first.
pub const MAX_TOKENS: u32 = 4096;

/// A chat API, named by the type of its reply.
pub trait Api: DeserializeOwned {
    fn route(base: &BaseUrl) -> &'static str;
    fn headers(_base: &BaseUrl, _key: Option<&str>) -> Vec<(&'static str, String)> {
        Vec::new()
    }
    fn body(turn: &Turn, text: &str, png_base64: Option<&str>) -> Value;
    fn into_text(self) -> Result<(String, Option<Tokens>), Fault>;
}

pub struct Turn<'a> {
    pub base: &'a BaseUrl,
    pub model: &'a str,
    pub task: &'a Task,
    pub dialect: Dialect,
}

/// The optional parts of a request that a model's server is thought to take.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub takes_schema: bool,
    pub takes_images: bool,
    /// Local servers know only this name for the limit, and OpenAI's newer models only the other.
    pub takes_max_tokens: bool,
}

impl Dialect {
    const FULL: Self = Self { takes_schema: true, takes_images: true, takes_max_tokens: true };

    /// What to try after a refusal. Each step gives up one part, so there are three at most.
    fn after(self, fault: &Fault, sent_image: bool) -> Option<Self> {
        let Fault::Status { status: status @ (400 | 404 | 415 | 422 | 500 | 501), detail, .. } = fault else {
            return None;
        };
        let names = |words: &[&str]| words.iter().any(|word| detail.to_lowercase().contains(word));
        if sent_image && names(&["image", "vision", "multimodal", "multi-modal"]) {
            Some(Self { takes_images: false, ..self })
        } else if self.takes_max_tokens && names(&["max_completion_tokens"]) {
            Some(Self { takes_max_tokens: false, ..self })
        } else if self.takes_schema && (matches!(status, 400 | 422) || names(&["schema", "response_format"])) {
            Some(Self { takes_schema: false, ..self })
        } else {
            None
        }
    }
}

pub struct ChatWriter {
    http: Http,
    options: WriterOptions,
    /// By model, as last seen to work.
    dialects: Mutex<HashMap<String, Dialect>>,
}

impl ChatWriter {
    pub fn new(endpoint: Endpoint, options: WriterOptions, cancel: Cancel) -> Self {
        Self { http: Http::new("writer", endpoint, cancel), options, dialects: Mutex::default() }
    }

    /// Asks each model one made-up question, to show that the address, key and models work.
    pub fn check(&self) -> Result<()> {
        let message = rules_only(&prompt::situation(&State { goal: "type hello".into(), ..Default::default() }))?;
        let mut models = vec![&self.options.model, &self.options.answer_model];
        models.dedup();
        models.into_iter().try_for_each(|model| self.ask::<Text>(model, &prompt::FIELD_TEXT, &message, None).map(drop))
    }

    fn text(&self, task: &Task, state: &State, screener: &Screener) -> Result<(Option<String>, Usage)> {
        let message = screener.text(&prompt::situation(state))?;
        let (Text { text }, usage) = self.ask(&self.options.model, task, &message, None)?;
        Ok((text, usage))
    }

    fn ask<T: DeserializeOwned>(
        &self,
        model: &str,
        task: &Task,
        message: &Screened<Value>,
        image: Option<&Screened<RgbImage>>,
    ) -> Result<(T, Usage)> {
        let mut dialect = self.dialects().get(model).copied().unwrap_or(Dialect::FULL);
        loop {
            let turn = Turn { base: &self.http.endpoint.base, model, task, dialect };
            let image = image.filter(|_| dialect.takes_images);
            let result = match self.options.api {
                WriterApi::Anthropic => {
                    self.http.ask(&Call::<anthropic::Message, T>(turn, PhantomData), message, image)
                }
                WriterApi::Openai => self.http.ask(&Call::<openai::Completion, T>(turn, PhantomData), message, image),
            };
            if let Err(Error::Remote(RemoteError { fault, .. })) = &result
                && let Some(plainer) = dialect.after(fault, image.is_some())
            {
                dialect = plainer;
                continue;
            }
            return result.inspect(|_| _ = self.dialects().insert(model.into(), dialect));
        }
    }

    fn dialects(&self) -> MutexGuard<'_, HashMap<String, Dialect>> {
        self.dialects.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Writer for ChatWriter {
    fn field_text(&self, state: &State, screener: &Screener) -> Result<(Option<String>, Usage)> {
        let (text, usage) = self.text(&prompt::FIELD_TEXT, state, screener)?;
        let multiline = state.focused_field().is_some_and(|field| field.is(Flag::Multiline));
        Ok((plain(text, multiline).filter(|text| !text.contains(MASK)), usage))
    }

    fn url(&self, state: &State, screener: &Screener) -> Result<(Option<String>, Usage)> {
        let (text, usage) = self.text(&prompt::URL, state, screener)?;
        Ok((plain(text, false), usage))
    }

    fn review(&self, stop: &Handoff, screener: &Screener) -> Result<(Verdict, Usage)> {
        let message = screener.text(&prompt::stop(stop))?;
        let image = match self.options.vision.then(|| screener.image()).transpose() {
            // With no consent to weaker screening the pixels stay here, and the text goes alone.
            Err(clicker_vision::Error::WeakOcr(_)) => None,
            image => image?,
        };
        let (said, usage) =
            self.ask::<Verdict>(&self.options.answer_model, &prompt::REVIEW, &message, image.as_ref())?;
        let verdict = Verdict {
            achieved: said.achieved,
            answer: plain(said.answer, true),
            focus: plain(said.focus, false).filter(|_| stop.may_focus && !said.achieved),
            question: plain(said.question, false).filter(|_| stop.may_ask && !said.achieved),
        };
        Ok((verdict, usage))
    }
}

/// Typed, a line break would submit a form and a tab would leave the field. Printed, an escape would work the terminal.
fn plain(text: Option<String>, multiline: bool) -> Option<String> {
    let text = text?.replace("\r\n", "\n").replace(|c: char| c.is_control() && !(multiline && c == '\n'), " ");
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// One turn over the API `A`, expecting a `T`.
struct Call<'a, A, T>(Turn<'a>, PhantomData<(A, T)>);

impl<A: Api, T: DeserializeOwned> Protocol for Call<'_, A, T> {
    type Content = Value;
    type Reply = A;
    type Answer = (T, Usage);

    fn route(&self) -> &'static str {
        A::route(self.0.base)
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        A::headers(self.0.base, key)
    }

    fn body(&self, message: &Value, png_base64: Option<&str>) -> Value {
        A::body(&self.0, &message.to_string(), png_base64)
    }

    fn answer(&self, _: &Value, reply: A) -> Result<(T, Usage), Fault> {
        let (text, tokens) = reply.into_text()?;
        Ok((prompt::read(&text)?, price::usage(tokens, self.0.base, self.0.model)))
    }
}
