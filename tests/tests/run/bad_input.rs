use std::fs;
use std::path::Path;
use std::process::Command;

use clicker_tests::{Desk, bin};
use serde_json::Value;

#[track_caller]
fn refuses(folder: &Path, args: &[&str], models: Option<&Path>, says: &str) {
    let mut command = Command::new(bin("clicker"));
    command
        .args(args)
        .current_dir(folder)
        .env("CLICKER_HOME", folder.join("home"))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    let output = command.envs(models.map(|models| ("CLICKER_MODELS", models))).output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && error.contains(says) && !error.contains("panicked"),
        "{args:?}: {error}"
    );
}

#[test]
fn bad_input_gets_a_message_that_names_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let png = clicker_vision::picture::png(&image::RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8; 3].into()));
    fs::write(folder.join("good.png"), &png).unwrap();
    fs::write(folder.join("cut.png"), &png[..png.len() / 2]).unwrap();
    fs::write(folder.join("nothing.png"), "").unwrap();
    fs::File::create(folder.join("huge.png")).unwrap().set_len(1 << 30).unwrap();
    for (file, says) in [("gone.png", "gone.png"), ("nothing.png", "empty"), ("cut.png", "cut"), ("huge.png", "64 MB")]
    {
        refuses(folder, &["inspect", "--image", file], None, says);
    }
    refuses(folder, &["inspect"], None, "no display");
    refuses(folder, &["doctr"], None, "write `clicker doctor`");
    refuses(folder, &["open", "the", "menu"], None, "put the goal in quotes");
    refuses(folder, &["replay", "yesterday"], None, "`clicker runs` lists those");
    refuses(folder, &["sandbox", "no-such-program", "--its-flag"], None, "cannot start no-such-program");
    refuses(folder, &["open the menu", "--act"], None, "no display");
    refuses(folder, &["  ", "--image", "good.png"], None, "the goal is empty");
    refuses(folder, &["go", "--image", "good.png", "--out", "."], None, "already holds files");
    refuses(folder, &["go", "--min-confidence", "4"], None, "from 0 to 1");

    fs::create_dir_all(folder.join("models/ppocr")).unwrap();
    fs::write(folder.join("models/ppocr/rec.onnx"), "not a network").unwrap();
    refuses(folder, &["inspect", "--image", "good.png"], Some(&folder.join("models")), "rec.onnx");
}

#[test]
fn with_no_accessibility_bus_ocr_alone_serves_and_says_so() {
    let (desk, site) = (Desk::new(), clicker_tests::Site::new());
    desk.chromium(&site.url("loop/tickets.html"));
    let seen = clicker_tests::eventually("the page to be read", || {
        let mut command = desk.clicker();
        command.args(["inspect", "--countdown", "0", "--json", "--out", "seen"]);
        desk.run("xprop", &["-root", "-remove", "AT_SPI_BUS"]);
        let output = command.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent").output().unwrap();
        Some(serde_json::from_slice::<Value>(&output.stdout).unwrap())
            .filter(|seen| seen["items"].to_string().contains("Poetry slam"))
    });
    assert!(seen["items"].as_array().unwrap().iter().all(|item| item["source"] == "ocr"));
    assert!(seen["notes"].to_string().contains("accessibility"));
    assert!(["annotated.png", "payload.json"].iter().all(|file| desk.folder().join("seen").join(file).exists()));
}
