//! The writer against a real llama.cpp server. A tiny model says little of sense, so this checks the protocol.

use std::env;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use clicker_models::Writer;
use clicker_tests::eventually;

use super::*;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
#[ignore = "needs llama.cpp and a model: run scripts/check-llama"]
fn a_real_server_answers_over_both_apis() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = Command::new("llama-server");
    command.arg("--model").arg(env::var_os("LLAMA_MODEL").expect("LLAMA_MODEL names a GGUF file"));
    command.args(["--host", "127.0.0.1", "--port", &address.port().to_string(), "--api-key", KEY]);
    command.args(["--threads", "1", "--ctx-size", "512", "--temp", "0", "--repeat-penalty", "1.3"]);
    let _server = Server(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let url = format!("http://{address}");
    let probe = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    eventually("the model to load", || probe.get(format!("{url}/health")).send().ok()?.error_for_status().ok());

    let chat = writer(&url, WriterApi::Openai);
    let (text, usage) = chat.field_text(&state(), &screener()).unwrap();
    // A model with no eyes makes the server refuse the picture first.
    let (verdict, _) = chat.review(&stop(), &screener()).unwrap();
    println!("OpenAI: {text:?}, {usage:?}, {verdict:?}");
    assert!(usage.output_tokens > 0 && verdict.answer.is_some());

    // Over this API the server ignores the schema, so a tiny model may ramble. That must be seen for what it is.
    let result = writer(&url, WriterApi::Anthropic).field_text(&state(), &screener()).map_err(|it| it.to_string());
    println!("Anthropic: {result:?}");
    let rambled = ["no JSON object", "not the JSON asked for", "ran out of tokens"];
    assert!(result.err().is_none_or(|error| rambled.iter().any(|words| error.contains(words))));

    let wrong = Endpoint { key: Some("wrong".into()), ..endpoint(&url, PATIENCE) };
    let options = WriterOptions::new(WriterApi::Openai, &wrong.base, None, None, false);
    let error = ChatWriter::new(wrong, options, Cancel::never()).check().unwrap_err();
    assert!(error.to_string().contains("check the API key"), "{error}");
}
