//! What a client, and a report of its calls, is kept from.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use clicker_engine::store::RunFolder;
use clicker_engine::text::shorten;
use clicker_tests::mcp::Client;
use clicker_tests::{Desk, Site, eventually};
use serde_json::json;

fn acting_on_html(body: &str) -> (Client, Site, Desk) {
    let desk = Desk::new();
    fs::write(
        desk.folder().join("page.html"),
        format!("<title>Diary</title><body style='font: 18px sans-serif'>{body}"),
    )
    .unwrap();
    let site = Site::serving(desk.folder());
    desk.chromium(&site.url("page.html"));
    (Client::start(&desk, &["--act"]), site, desk)
}

#[test]
fn private_fields_and_copied_passwords_reach_neither_the_client_nor_the_report() {
    let (mut client, _site, desk) = acting_on_html(
        "<p><span>CVV</span> <input value=7391><table><tr><td>Password<td><input value=opensesame></table>
        <p><button onclick=\"navigator.clipboard.writeText('Kx7mQp2vLz9w')\">Copy password</button>",
    );
    client.click("Copy password");
    let listed = client.ok("items", json!({})).text;
    assert!(listed.contains("CVV") && !listed.contains("7391") && !listed.contains("opensesame"), "{listed}");
    client.refused("clipboard", json!({}), "cannot be read");
    assert!(!client.refused("screenshot", json!({"window": "nosuch"}), "open apps").contains("Diary"));
    client.disconnect();

    let run = fs::read_dir(RunFolder::root(&desk.home())).unwrap().next().unwrap().unwrap().path();
    let replayed = desk.clicker().arg("replay").arg(&run).output().unwrap();
    assert!(String::from_utf8_lossy(&replayed.stderr).contains("MCP client's calls"), "{replayed:?}");
    let report = |name: &str| {
        assert!(desk.clicker().arg("report").arg(&run).args(["--out", name]).status().unwrap().success());
        fs::read_to_string(desk.folder().join(name)).unwrap()
    };
    let page = report("whole.html");
    assert!(page.contains("At the end") && !page.contains("opensesame"));
    // The last two calls did not look, and are shown over an earlier frame.
    for picture in page.rsplit("base64,").take(3) {
        let png = BASE64_STANDARD.decode(picture.split('"').next().unwrap()).unwrap();
        fs::write(desk.folder().join("shown.png"), png).unwrap();
        let read = desk.clicker().args(["inspect", "--image", "shown.png", "--json"]).output().unwrap().stdout;
        let read = String::from_utf8(read).unwrap();
        assert!(read.contains("Copy password") && !read.contains("opensesame"), "{read}");
    }
    fs::remove_file(run.join("last.json")).unwrap();
    assert!(!report("older.html").contains("At the end"));
}

#[test]
fn no_key_goes_to_a_window_that_the_agent_has_not_seen() {
    let (mut client, _site, desk) = acting_on_html("<button onclick=\"open('', '', 'popup')\">Ask</button>");
    let first = desk.desktop.target(None).unwrap().id;
    client.click("Ask");
    eventually("the new window", || desk.desktop.target(None).ok().filter(|front| front.id != first));
    client.refused("hotkey", json!({"keys": "enter"}), "another window has come up");
    client.ok("screenshot", json!({}));
    client.ok("hotkey", json!({"keys": "enter"}));
}

#[test]
fn shortened_text_never_ends_in_the_start_of_a_secret() {
    for (text, limit, short) in [
        ("Staging at postgres://app:Moonlight2024@db", 34, "Staging at…"),
        ("postgres://app:Moonlight2024@db", 24, "postgres://…"),
        ("Visa for travel 4539 1488 0343 6467", 32, "Visa for travel…"),
        ("https://example.com/docs/guide/start", 28, "https://example.com/docs/…"),
        ("请输入密码Moonlight2024", 10, "请输入密码…"),
        ("请输入八位以上的密码", 5, "请输入八…"),
        ("one two three", 8, "one two…"),
        ("one two", 7, "one two"),
    ] {
        assert_eq!(shorten(text, limit), short);
    }
}
