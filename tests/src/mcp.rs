//! The least that speaks MCP over standard input and output. Any line that is not protocol fails the test.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use crate::{Desk, eventually};
use base64::prelude::{BASE64_STANDARD, Engine};
use clicker_vision::picture;
use image::RgbImage;
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
    id: u32,
}

#[derive(Debug)]
pub struct Answer {
    pub is_error: bool,
    pub text: String,
    pngs: Vec<String>,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text.lines().next().unwrap()).unwrap()
    }

    pub fn picture(&self) -> RgbImage {
        picture::decode(&BASE64_STANDARD.decode(&self.pngs[0]).unwrap()).unwrap()
    }
}

impl Client {
    pub fn start(desk: &Desk, args: &[&str]) -> Self {
        Self::of(desk.clicker().arg("mcp").args(args))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()).lines(), server, id: 0 };
        let about = json!({"name": "tester", "version": "1"});
        client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}));
        client.write(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn write(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) {
        self.id += 1;
        self.write(json!({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params}));
    }

    fn result(&mut self) -> Value {
        let mut reply: Value = serde_json::from_str(&self.replies.next().expect("a reply").unwrap()).unwrap();
        assert!(reply["id"] == self.id && reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.ask(method, params);
        self.result()
    }

    /// Does not wait for the [`Self::answer`].
    pub fn begin(&mut self, tool: &str, arguments: Value) {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
    }

    pub fn cancel(&mut self) {
        self.write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": self.id}}));
    }

    pub fn answer(&mut self) -> Answer {
        let result = self.result();
        let all = |key: &str| -> Vec<_> {
            result["content"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(|part| Some(part[key].as_str()?.to_owned()))
                .collect()
        };
        Answer { is_error: result["isError"] == true, text: all("text").join("\n"), pngs: all("data") }
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Answer {
        self.begin(tool, arguments);
        let answer = self.answer();
        assert!(!answer.is_error, "{tool}: {}", answer.text);
        answer
    }

    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value, advice: &str) -> String {
        self.begin(tool, arguments);
        let Answer { is_error, text, .. } = self.answer();
        assert!(is_error && text.contains(advice), "{tool}: {text}");
        text
    }

    /// The row of the item with this text, once there is one.
    #[track_caller]
    pub fn item(&mut self, text: &str) -> Value {
        eventually(text, || {
            let list = self.ok("items", json!({})).json();
            list["items"].as_array()?.iter().rfind(|item| item["text"] == text).cloned()
        })
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) -> Answer {
        let item = self.item(text);
        self.ok("click", json!({"item": item["item"]}))
    }

    pub fn disconnect(&mut self) -> ExitStatus {
        self.server.wait().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.disconnect();
    }
}
