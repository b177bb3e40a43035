use std::path::PathBuf;

use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Desk, eventually};
use serde_json::json;

use crate::{copy, copy_files};

const CARDS: &str = "//*[@aria-label='Open images']//*[@role='option']";
const LINES: &str = "//*[@aria-label='Text']//*[@role='option']";

fn draw(desk: &Desk, name: &str, lines: &[(&str, &str)]) -> PathBuf {
    let mut args = vec!["-size", "600x300", "xc:white", "-font", "DejaVu-Sans", "-pointsize", "20"];
    args.extend(lines.iter().flat_map(|&(at, text)| ["-annotate", at, text]));
    args.push(name);
    desk.run("convert", &args);
    desk.folder().join(name)
}

fn slide(desk: &Desk, name: &str) -> PathBuf {
    draw(desk, name, &[("+20+40", "North grew fast"), ("+420+260", "Invoice 1043"), ("+20+260", "South held")])
}

#[track_caller]
fn await_lines(ui: &Ui, wanted: &[&str]) {
    eventually(&format!("the lines {wanted:?}"), || (ui.texts(LINES) == wanted).then_some(()));
}

#[test]
fn each_file_gets_its_own_verdict_a_secret_is_never_shown_and_a_fifth_is_refused() {
    let desk = Desk::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let token: String = "ghp_".chars().chain((0..36).map(|_| rng.alphanumeric())).collect();
    let broken = desk.folder().join("scan.png");
    std::fs::write(&broken, "%PDF-1.7\n").unwrap();
    let secret = draw(&desk, "secret.png", &[("+30+120", &token)]);
    let files = [broken, secret, slide(&desk, "café menu.JPG"), slide(&desk, "b.png"), slide(&desk, "fifth.png")];
    let ui = Ui::start(&desk, &[]);
    ui.show("Images");
    copy_files(&desk, &files);
    ui.press(&[Ui::CONTROL, 'v']);

    ui.wait_for("//main//*[@role='status']", "Not opened: fifth.png");
    let verdicts = ["scan.png Unreadable", "secret.png Blocked", "café menu.JPG Passed", "b.png Passed"];
    eventually("the verdicts", || (ui.texts(CARDS) == verdicts).then_some(()));
    ui.wait_for("//main//p", "PDF");

    ui.click(&named("Close it"));
    ui.wait_for(&region("Findings"), "github-token");
    assert!(!ui.texts("//body")[0].contains(&token[4..12]));
    ui.wait_for_picture();
    let shot = desk.folder().join("app.png");
    ui.screenshot(&shot);
    let seen = desk.run("tesseract", &[shot.to_str().unwrap(), "-"]);
    assert!(seen.contains("Blocked") && !seen.contains("ghp"), "{seen}");

    let smudged =
        ["-pointsize", "13", "-annotate", "+30+140", "Smudged receipt total 48.17 qzx vrbl", "-blur", "0x2.1"];
    desk.run("convert", &[&["fifth.png", "-font", "DejaVu-Sans"], &smudged[..], &["fifth.png"]].concat());
    copy_files(&desk, &files[4..]);
    ui.press(&[Ui::CONTROL, 'v']);
    ui.wait_for(CARDS, "fifth.png Passed");
    ui.wait_for(LINES, "doubtful");
    ui.click(&named("Snapshot"));
    ui.wait_for(&region("The snapshot"), "");
}

#[test]
fn a_pasted_image_is_read_copied_searched_and_magnified() {
    let desk = Desk::new();
    let ui = Ui::start(&desk, &[]);
    ui.show("Images");
    copy(&desk, "image/png", &std::fs::read(slide(&desk, "slide.png")).unwrap());
    ui.click(&named("Paste"));
    await_lines(&ui, &["North grew fast", "South held", "Invoice 1043"]);
    ui.click(&named("Copy all"));
    let clipboard = || desk.command("xclip").args(["-selection", "clipboard", "-o"]).output().unwrap().stdout;
    eventually("the text to be copied", || (clipboard() == b"North grew fast\nSouth held\nInvoice 1043").then_some(()));

    ui.type_in(&named("Find"), "invoice 1048");
    ui.wait_for(&region("Not found"), "Invoice 1043");
    ui.type_in(&named("Find"), "invoice 1043");
    ui.wait_for(&region("Found"), "Invoice 1043 100% alike");
    await_lines(&ui, &["Invoice 1043"]);

    ui.click(&named("Back to the whole image (Esc)"));
    ui.choose("Region", "Top left");
    ui.choose("Zoom", "Zoom 3×");
    await_lines(&ui, &["North grew fast"]);
    ui.wait_for(&region("Verdict"), "Snapshot 600 × 300 Shows 200 × 100 at 0, 0");
    let width = "return document.querySelector('[aria-label=\"The snapshot\"] img').naturalWidth";
    eventually("the snapshot", || (ui.script(width, json!([])) == 600).then_some(()));

    ui.click(&named("Draw a box"));
    ui.drag_pixels((250, 290), (5, 220));
    await_lines(&ui, &["South held"]);
}
