//! The guard on a live Chromium: real fonts, real wrapping, and a real tree.

use std::path::PathBuf;

use clicker_engine::Perception;
use clicker_screen::{Observation, Scene, Size};
use clicker_tests::{Desk, Site, eventually};
use clicker_vision::guard::Guard;
use clicker_vision::ocr::{Content, ppocr};

#[test]
fn no_part_of_a_secret_on_a_live_page_is_left_in_pixels_or_text_and_the_rest_stays() {
    let mut rng = fastrand::Rng::with_seed(1);
    let secrets = [36, 48, 32, 24, 28, 11].map(|length| String::from_iter((0..length).map(|_| rng.alphanumeric())));
    let [wrapped, split, field, area, address, shown] = &secrets;
    let (first, second) = split.split_at(20);
    let page = format!(
        "<title>Keys</title><body style='font: 13px sans-serif'><h1>Developer settings</h1>
        <p style='width: 240px; word-break: break-all'>Your new token is ghp_{wrapped} and it expires soon.</p>
        <p>OpenAI <code>sk-<b>{first}</b>{second}</code> <button>Revoke</button></p>
        <p><label>API key <input size=14 value='{field}'></label> <button>Copy</button></p>
        <p><textarea rows=4 cols=60>PORT=8080\nSTRIPE=sk_live_{area}\nREGION=north</textarea></p>
        <p><label>Password <input value='{shown}'></label></p>
        <p>Commit 9fceb02d0ae598e95dc970b74767f19372d61af8, paid $1,299.00 on 2027-01-29. <a href=#>Forgot password?</a>"
    );
    let desk = Desk::new();
    std::fs::write(desk.folder().join("keys.html"), page).unwrap();
    let site = Site::serving(desk.folder());
    let window = desk.chromium(&site.url(&format!("keys.html?access_token={address}")));

    let ocr = ppocr(PathBuf::from(std::env::var_os("CLICKER_MODELS").unwrap()).join("ppocr")).unwrap();
    let seen = eventually("the page in pixels and in the tree", || {
        let capture = desk.desktop.capture(&window).ok()?;
        let (tree, reading) = (desk.desktop.tree(&capture), ocr.read(&capture.frame, Content::Screen).unwrap());
        let ready = tree.nodes.iter().any(|node| node.name == "Forgot password?")
            && reading.lines.iter().any(|line| line.text.contains("Developer"));
        let (url, placement) = (tree.url.clone(), Some(capture.placement));
        let size = Size { width: capture.frame.width(), height: capture.frame.height() };
        let scene = Scene { size, window: capture.window, url, placement, tree, ..Default::default() };
        ready.then(|| Perception::new(Observation { frame: capture.frame, scene }, reading, ""))
    });
    let source = ocr.clone();
    let guard = Guard::new(move || Ok(source.clone()), false);
    let screener = guard.screener_with_reading(seen.observation.clone(), seen.reading.clone(), &seen.items);

    let masked = screener.observation().unwrap();
    let read_again = ocr.read(&masked.frame, Content::Screen).unwrap();
    let items = screener.text(&seen.items).unwrap();
    let sent = serde_json::json!([items, masked.scene, screener.reading().unwrap(), read_again]).to_string();
    let unscreened = serde_json::json!([seen.items, seen.observation.scene]).to_string();
    for secret in &secrets {
        let runs = || (0..secret.len() - 4).map(|at| &secret[at..at + 5]);
        assert!(runs().any(|run| unscreened.contains(run)), "{secret} was never seen");
        assert_eq!(runs().find(|run| sent.contains(run)), None, "of {secret}");
    }
    for kept in ["Revoke", "Copy", "=8080", "REGION=north", "9fceb02d", "1,299.00", "Forgot password?"] {
        assert!(serde_json::json!(masked.scene).to_string().contains(kept), "{kept} is gone from the tree");
        assert!(read_again.lines.iter().any(|line| line.text.contains(kept)), "{kept} is painted over");
    }
}
