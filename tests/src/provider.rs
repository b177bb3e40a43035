//! A stand-in for a model provider on loopback, which can misbehave down to the socket.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

#[derive(Debug, Clone)]
pub struct Asked {
    pub path: String,
    /// With lower-case names.
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub at: Instant,
}

#[derive(Debug, Clone)]
pub enum Answer {
    Json(Value),
    /// Status, extra header lines each ending in CRLF, and body.
    Raw(u16, String, String),
    /// Says nothing until the client leaves.
    Hang,
    /// Promises a long body, and closes after the start of it.
    CutOff,
    /// Sends a space now and then until the client leaves.
    Trickle,
}

impl Answer {
    pub fn status(status: u16, body: impl ToString) -> Self {
        Self::Raw(status, String::new(), body.to_string())
    }

    pub fn rate_limited(seconds: u32) -> Self {
        Self::Raw(429, format!("Retry-After: {seconds}\r\n"), json!({"detail": "slow down"}).to_string())
    }
}

impl Asked {
    /// A System One reply that is nearly sure of the first option whose name is, or whose text has, one of `wanted`.
    pub fn choose(&self, wanted: &[&str]) -> Value {
        let answers = self.body["questions"].as_object().expect("questions").iter().map(|(name, question)| {
            let options = question["criteria"].as_object().expect("options");
            let named = wanted.iter().find_map(|&wanted| options.keys().find(|&option| option == wanted));
            let has = |text: &Value| wanted.iter().any(|wanted| text.as_str().is_some_and(|it| it.contains(wanted)));
            let described = options.iter().find(|(_, text)| has(text)).map(|(option, _)| option);
            let choice = named.or(described).or(options.keys().next()).expect("an option");
            let share = |option| if option == choice { 0.95 } else { 0.05 / (options.len() - 1) as f64 };
            let shares: Map<_, _> = options.keys().map(|option| (option.clone(), json!(share(option)))).collect();
            (name.clone(), json!({"type": "choice", "choice": choice, "confidence": 0.9, "probabilities": shares}))
        });
        let answers: Map<_, _> = answers.collect();
        json!({"model": "jev-1.14.0", "usage": {"input_tokens": 410, "output_tokens": 60}, "answers": answers})
    }

    /// A writer's reply with this text, in the API that was used.
    pub fn say(&self, text: impl ToString) -> Value {
        let (text, model) = (text.to_string(), &self.body["model"]);
        if self.path.ends_with("/messages") {
            let thinking = json!({"type": "thinking", "thinking": "Let me {see}.", "signature": "s"});
            json!({"id": "msg_1", "type": "message", "role": "assistant", "model": model, "stop_reason": "end_turn",
                   "content": [thinking, {"type": "text", "text": text}],
                   "usage": {"input_tokens": 900, "output_tokens": 30}})
        } else {
            json!({"id": "chat-1", "object": "chat.completion", "created": 1, "model": model,
                   "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}],
                   "usage": {"prompt_tokens": 900, "completion_tokens": 30, "total_tokens": 930}})
        }
    }
}

pub struct Provider {
    address: SocketAddr,
    asked: Arc<Mutex<Vec<Asked>>>,
}

impl Provider {
    /// `answer` is given each request and the number of those before it.
    pub fn start(answer: impl Fn(&Asked, usize) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let provider = Self { address: listener.local_addr().expect("an address"), asked: Arc::default() };
        let shared = Arc::new((answer, provider.asked.clone()));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || {
                    let (request, (answer, asked)) = (read_request(&stream)?, &*shared);
                    let before = {
                        let mut asked = asked.lock().expect("no test has panicked");
                        asked.push(request.clone());
                        asked.len() - 1
                    };
                    write_answer(stream, answer(&request, before))
                });
            }
        });
        provider
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Every request so far, oldest first.
    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().expect("the server has not panicked").clone()
    }
}

fn read_request(stream: &TcpStream) -> io::Result<Asked> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).ok_or(io::ErrorKind::InvalidData)?.to_owned();
    let headers = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
    let length = headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
    let body = serde_json::from_reader(reader.take(length)).unwrap_or_default();
    Ok(Asked { path, headers, body, at: Instant::now() })
}

fn write_answer(mut stream: TcpStream, answer: Answer) -> io::Result<()> {
    let head = |status: u16, extra: &str, length: usize| {
        let kind = "Content-Type: application/json";
        format!("HTTP/1.1 {status} X\r\n{kind}\r\nConnection: close\r\n{extra}Content-Length: {length}\r\n\r\n")
    };
    match answer {
        Answer::Json(body) => write_answer(stream, Answer::status(200, body)),
        Answer::Raw(status, extra, body) => stream.write_all((head(status, &extra, body.len()) + &body).as_bytes()),
        Answer::Hang => stream.read_to_end(&mut Vec::new()).map(drop),
        Answer::CutOff => stream.write_all((head(200, "", 1 << 20) + r#"{"answers": {"#).as_bytes()),
        Answer::Trickle => {
            stream.write_all(head(200, "", 1 << 20).as_bytes())?;
            loop {
                stream.write_all(b" ")?;
                thread::sleep(Duration::from_millis(50));
            }
        }
    }
}
