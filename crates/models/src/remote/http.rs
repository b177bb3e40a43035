//! The one way out to a provider. What it sends about the screen is [`Screened`], so it has passed the guard.

use std::error::Error as _;
use std::io::Read;
use std::iter;
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::*;
use clicker_vision::guard::Screened;
use clicker_vision::picture;
use image::RgbImage;
use reqwest::blocking::{Client, Response};
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use reqwest::redirect;
use secrecy::ExposeSecret;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Endpoint, Fault, RemoteError};
use crate::{Cancel, Error, Result};

const ATTEMPTS: u32 = 3;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more than this is not waited for: the screen will not hold still that long.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const MAX_REPLY_MB: u64 = 4;
const MAX_QUOTED_CHARS: usize = 240;
/// Providers scale a larger picture down anyway.
const LONG_EDGE: u32 = 1568;

/// How one API wraps screened content and reads its answer. It holds settings, and nothing from a screen.
pub trait Protocol {
    type Content;
    type Reply: DeserializeOwned;
    type Answer;

    fn route(&self) -> &'static str;
    /// Besides the key as a bearer token.
    fn headers(&self, _key: Option<&str>) -> Vec<(&'static str, String)> {
        Vec::new()
    }
    fn body(&self, content: &Self::Content, png_base64: Option<&str>) -> Value;
    fn answer(&self, content: &Self::Content, reply: Self::Reply) -> Result<Self::Answer, Fault>;
}

pub struct Http {
    role: &'static str,
    pub endpoint: Endpoint,
    cancel: Cancel,
    /// Made at first use, since loading the system's certificates takes a while.
    client: OnceLock<Result<Client, Fault>>,
}

impl Http {
    pub fn new(role: &'static str, endpoint: Endpoint, cancel: Cancel) -> Self {
        Self { role, endpoint, cancel, client: OnceLock::new() }
    }

    pub fn ask<P: Protocol>(
        &self,
        protocol: &P,
        content: &Screened<P::Content>,
        image: Option<&Screened<RgbImage>>,
    ) -> Result<P::Answer> {
        let png = image.map(|image| BASE64_STANDARD.encode(picture::png(&picture::fit(image, LONG_EDGE))));
        let body = protocol.body(content, png.as_deref());
        let mut wait = Duration::ZERO;
        let mut attempts = 0;
        loop {
            self.pause(wait)?;
            attempts += 1;
            let fault = match self.post(protocol, &body).and_then(|reply| protocol.answer(content, reply)) {
                Ok(answer) => return Ok(answer),
                Err(fault) => fault,
            };
            wait = match fault {
                Fault::Status { retry_after: Some(asked), .. } => asked,
                _ => FIRST_WAIT * 2_u32.pow(attempts - 1),
            };
            if attempts == ATTEMPTS || !fault.may_pass() || wait > LONGEST_WAIT {
                let (role, origin, fault) = (self.role, self.endpoint.base.origin(), self.fit_to_show(fault));
                return Err(RemoteError { role, origin, attempts, fault }.into());
            }
        }
    }

    fn pause(&self, wait: Duration) -> Result<()> {
        let start = Instant::now();
        while !self.cancel.is_set() {
            match wait.checked_sub(start.elapsed()) {
                Some(left) => thread::sleep(left.min(Duration::from_millis(20))),
                None => return Ok(()),
            }
        }
        Err(Error::Cancelled)
    }

    fn post<P: Protocol>(&self, protocol: &P, body: &Value) -> Result<P::Reply, Fault> {
        let Endpoint { base, timeout, .. } = &self.endpoint;
        let client = self.client.get_or_init(|| self.build_client()).as_ref().map_err(Fault::clone)?;
        // Set on the request, the limit also covers a reply that trickles in.
        let mut request = client.post(base.with_route(protocol.route())).timeout(*timeout).json(body);
        if let Some(key) = self.key() {
            request = request.bearer_auth(key);
        }
        for (name, value) in protocol.headers(self.key()) {
            request = request.header(name, value);
        }
        let start = Instant::now();
        let response = request.header(ACCEPT, "application/json").send().map_err(|error| self.unsent(&error))?;
        let (status, retry_after) = (response.status(), retry_after(response.headers()));
        let bytes = read_bounded(response);
        if !status.is_success() {
            let detail = bytes.map(|bytes| complaint(&bytes)).unwrap_or_default();
            return Err(Fault::Status { status: status.as_u16(), detail, retry_after });
        }
        let bytes =
            bytes.map_err(|fault| if start.elapsed() >= *timeout { Fault::Timeout(*timeout) } else { fault })?;
        serde_json::from_slice(&bytes).map_err(|error| match error.classify() {
            serde_json::error::Category::Eof => Fault::CutOff,
            serde_json::error::Category::Data => Fault::Unusable(format!("{error}: {}", complaint(&bytes))),
            _ => Fault::Unusable("it is not JSON; check the base URL".into()),
        })
    }

    fn build_client(&self) -> Result<Client, Fault> {
        // A redirect would take the screen, and maybe the key, to an address that nobody agreed to.
        let builder = Client::builder().redirect(redirect::Policy::none());
        let builder = builder.user_agent(concat!("clicker/", env!("CARGO_PKG_VERSION")));
        let builder = if self.endpoint.base.is_local() { builder.no_proxy() } else { builder };
        builder.build().map_err(|error| self.unsent(&error))
    }

    fn key(&self) -> Option<&str> {
        self.endpoint.key.as_ref().map(ExposeSecret::expose_secret).filter(|key| !key.is_empty())
    }

    fn unsent(&self, error: &reqwest::Error) -> Fault {
        if error.is_timeout() {
            return Fault::Timeout(self.endpoint.timeout);
        }
        let root_cause = iter::successors(error.source(), |&cause| cause.source()).last();
        Fault::Unreachable(root_cause.unwrap_or(error).to_string())
    }

    /// A server's words end up in terminals and run folders, and some servers quote the key that they refuse.
    fn fit_to_show(&self, mut fault: Fault) -> Fault {
        if let Some(words) = fault.words_mut() {
            let keyless = self.key().map_or(words.clone(), |key| words.replace(key, "[key]"));
            let parts = keyless.split(|c: char| c.is_whitespace() || c.is_control()).filter(|part| !part.is_empty());
            *words = parts.collect::<Vec<_>>().join(" ").chars().take(MAX_QUOTED_CHARS).collect();
        }
        fault
    }
}

fn read_bounded(response: Response) -> Result<Vec<u8>, Fault> {
    let (mut bytes, limit) = (Vec::new(), MAX_REPLY_MB << 20);
    match response.take(limit + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > limit => Err(Fault::TooLarge(MAX_REPLY_MB)),
        Ok(_) => Ok(bytes),
        Err(_) => Err(Fault::CutOff),
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name).map(HeaderValue::to_str)?.ok();
    let number =
        |name, per_second: f64| Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? / per_second).ok();
    let date = || {
        let when = jiff::fmt::rfc2822::parse(text("retry-after")?).ok()?;
        when.timestamp().duration_since(jiff::Timestamp::now()).try_into().ok()
    };
    number("retry-after-ms", 1000.0).or(number("retry-after", 1.0)).or_else(date)
}

/// The message in an error body. Servers nest it under various names, alone or in a list.
fn complaint(body: &[u8]) -> String {
    fn message(value: &Value) -> Option<String> {
        match value {
            Value::String(text) => Some(text.clone()),
            Value::Array(list) => Some(list.iter().filter_map(message).collect::<Vec<_>>().join("; ")),
            _ => ["detail", "error", "message", "msg"].iter().find_map(|name| message(value.get(name)?)),
        }
    }
    match serde_json::from_slice(body) {
        Ok(value) => message(&value).unwrap_or_default(),
        Err(_) if body.trim_ascii_start().starts_with(b"<") => String::new(),
        Err(_) => String::from_utf8_lossy(body).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(headers: &[(&'static str, &str)]) -> Option<Duration> {
        retry_after(&headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect())
    }

    #[test]
    fn a_wait_is_read_from_milliseconds_seconds_or_a_date() {
        assert_eq!(wait(&[("retry-after", "9"), ("retry-after-ms", "250")]), Some(Duration::from_millis(250)));
        assert_eq!(wait(&[("retry-after", "1.5")]), Some(Duration::from_millis(1500)));
        assert!(wait(&[("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")]).unwrap() > LONGEST_WAIT);
        for useless in ["-1", "NaN", "soon", "Thu, 01 Jan 1970 00:00:00 GMT"] {
            assert_eq!(wait(&[("retry-after", useless)]), None);
        }
    }

    #[test]
    fn a_complaint_is_found_in_every_shape_of_error_body() {
        for body in [
            r#"{"detail": "no such model"}"#,
            r#"{"detail": {"message": "no such model"}}"#,
            r#"{"detail": [{"loc": ["body"], "msg": "no such model", "input": "the whole request"}]}"#,
            r#"{"type": "error", "error": {"type": "not_found_error", "message": "no such model"}}"#,
            "no such model",
        ] {
            assert_eq!(complaint(body.as_bytes()), "no such model");
        }
        assert_eq!(complaint(b"<html>Bad gateway</html>"), "");
    }
}
