//! The server under the official Python client, which `scripts/test` installs.

use std::{env, fs};

use clicker_tests::{Desk, Site, bin, repo};
use clicker_vision::picture;
use image::RgbImage;

use crate::token;

#[test]
fn the_official_client_reads_is_refused_a_click_looks_and_clicks_and_never_gets_a_token() {
    let (desk, site, tokens) = (Desk::new(), Site::new(), [1, 2, 3].map(token));
    let window = desk.chromium(&site.url(&format!("api-tokens.html#{}", tokens.join(","))));
    let got = desk.folder().join("got");
    fs::create_dir(&got).unwrap();
    fs::write(desk.folder().join("blank.png"), picture::png(&RgbImage::new(64, 48))).unwrap();

    let python = env::var_os("MCP_PYTHON").expect("MCP_PYTHON names a Python that has the mcp package");
    let mut client = desk.command(python);
    let output = client.arg(repo("tests/tests/mcp/official.py")).arg(bin("clicker")).arg(&got).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    site.wait_for(|report| report == "keydown");
    assert_eq!(
        site.reports().iter().filter(|report| *report == "pointerdown").count(),
        1,
        "the refused click was sent"
    );

    // Tesseract is not the guard's reader, and it does find the tokens in a capture that was not screened.
    let quoted = |text: &str| {
        let is_quoted = |token: &&String| (4..token.len() - 5).any(|at| text.contains(&token[at..at + 6]));
        tokens.iter().filter(is_quoted).count()
    };
    let read = |image: &RgbImage| {
        fs::write(desk.folder().join("page.png"), picture::png(&picture::scale(image, 1.5))).unwrap();
        let mut tesseract = desk.command("tesseract");
        String::from_utf8(tesseract.args(["page.png", "-"]).env("OMP_THREAD_LIMIT", "1").output().unwrap().stdout)
            .unwrap()
    };
    assert_eq!(quoted(&read(&desk.desktop.capture(&window).unwrap().frame)), 3);
    for name in ["sheet", "screenshot", "region", "items"] {
        let text = read(&picture::open(&got.join(format!("{name}.png"))).unwrap());
        assert!(text.contains("tokens") && quoted(&text) == 0, "{name}: {text}");
    }
    let text = fs::read_to_string(got.join("text")).unwrap();
    assert!(text.contains("[masked]") && quoted(&text) == 0, "{text}");
}
