use std::time::Duration;

use clicker_desktop::{Clipboard, Input};
use clicker_screen::Flag;
use clicker_tests::{PATIENCE, eventually};

use crate::{controls_page, keys, look_for};

#[test]
fn copying_and_pasting_leave_the_users_clipboard_as_it_was() {
    let (desk, _site, window) = controls_page();
    let field = look_for(&desk, &window, |node| node.name == "Notes" && node.is(Flag::Focused)).node.handle;
    let (clipboard, gate) = (Clipboard::connect(&desk.address()).unwrap(), desk.gate());
    let send = |inputs: &[Input]| inputs.iter().for_each(|input| gate.send(&window, input).unwrap());

    // Not text, and large enough to travel in pieces.
    let picture = "0123456789".repeat(300_000);
    std::fs::write(desk.folder().join("picture"), &picture).unwrap();
    let png = ["-selection", "clipboard", "-t", "image/png"];
    desk.sandbox.spawn(desk.command("xclip").args(png).arg("picture")).unwrap().wait().unwrap();
    let is_kept = || desk.command("xclip").args(png).arg("-o").output().unwrap().stdout == picture.as_bytes();
    eventually("the user's copy", || is_kept().then_some(()));

    send(&[Input::Type("Exact (text)".into()), keys("mod+a")]);
    assert_eq!(clipboard.catch(PATIENCE, || send(&[keys("mod+c")])).unwrap().1.as_deref(), Some("Exact (text)"));
    assert!(is_kept());
    assert_eq!(clipboard.catch(Duration::from_millis(20), || ()).unwrap().1, None);

    clipboard.lend("Pasted ✓\nagain", PATIENCE, || send(&[keys("mod+v")])).unwrap();
    eventually("the paste", || desk.desktop.value(&field).unwrap().filter(|text| text == "Pasted ✓\nagain"));
    assert!(is_kept());
}
