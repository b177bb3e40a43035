use std::fs;
use std::path::Path;

use clicker_engine::fixture::{self, Fixture, Labels};
use clicker_screen::Kind;
use clicker_tests::webdriver::{Ui, named, region};
use clicker_tests::{Desk, eventually, repo};

const ROWS: &str = "//*[@aria-label='Fixture list']//*[@role='option']";

#[track_caller]
fn await_saved(path: &Path, what: &str, holds: impl Fn(&Labels) -> bool) {
    eventually(what, || holds(&Fixture::open(path).unwrap().labels).then_some(()));
}

#[test]
fn a_capture_is_labelled_fails_is_relabelled_and_passes() {
    let desk = Desk::new();
    let hostile = "<img src=x onerror=alert(1)>";
    let question =
        ["--question", "--no-markup", "--text", hostile, "--ok-label", "Install now", "--cancel-label", "Later"];
    desk.open(desk.command("zenity").args(question));
    let ui = Ui::start(&desk, &["click install now", "--countdown", "0"]);
    let (result, labels) = (region("Result"), region("Labels"));
    ui.wait_for(&region("Decision"), "Click “Install now”");

    ui.press(&['f']);
    ui.wait_for(&result, "Not labelled yet");
    let [path] = &fixture::find(&fixture::root(&desk.home())).unwrap()[..] else { panic!("one fixture is made") };
    let items = Fixture::open(path).unwrap().perception(path).unwrap().items;
    let click = |text: &str| {
        let at = items.iter().find(|item| item.text == text).expect(text).bounds.centre();
        ui.click_pixel(at.x, at.y);
    };
    click("Later");
    ui.wait_for(&result, "Failed. Expected: Click “Later”. Actual: Click “Install now”");
    click("Install now");
    ui.wait_for(&result, "Passed.");
    assert!(desk.clicker().arg("test").arg(path).status().unwrap().success());

    ui.press(&[Ui::CONTROL, 'z']);
    await_saved(path, "the undo", |labels| labels.targets[0].text == "Later");
    ui.press(&['n']);
    await_saved(path, "the kind", |labels| labels.kind == Some(Kind::None) && labels.targets.is_empty());
    ui.type_in(&named("Search items"), &format!("install{}", Ui::ENTER));
    ui.wait_for(&result, "Passed.");

    // Labels about perception fail until perception agrees, and what was on the screen stays text in them.
    ui.type_in(&named("Search items"), &format!("onerror{}", Ui::DOWN));
    ui.press(&['x']);
    ui.wait_for(&labels, hostile);
    ui.wait_for(&result, "should not be an item");
    ui.press(&['x']);
    ui.press(&['e']);
    ui.type_in(&named("Corrected text"), &format!("Update{}", Ui::ENTER));
    ui.wait_for(&result, &format!("reads '{hostile}', not 'Update'"));
    assert!(ui.texts("//img[@src='x']").is_empty());
    ui.press(&['a']);
    ui.drag_pixels((2, 2), (14, 10));
    ui.type_in(&named("Missed text"), "Logo");
    ui.wait_for(&result, "where 'Logo' should be");
    await_saved(path, "all of it", |labels| labels.removed.is_empty() && labels.corrected.len() == 1);

    // A step comes labelled with what it did.
    ui.show("Run");
    ui.click(&named("Dry run"));
    ui.wait_for(&region("Outcome"), "Dry run.");
    ui.wait_for(&region("item"), "Install now");
    ui.press(&['f']);
    ui.wait_for(&result, "Passed.");
    assert_eq!(ui.texts(ROWS).len(), 2);
}

#[test]
fn a_folder_is_tested_and_a_damaged_fixture_hides_no_other() {
    let desk = Desk::new();
    let folder = fixture::root(&desk.home());
    fs::create_dir_all(&folder).unwrap();
    for file in fs::read_dir(repo("fixtures/screens/dialogs")).unwrap().flatten() {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    let whole = fixture::find(&folder).unwrap().len();
    fs::write(folder.join("a-cut.json"), "{\"format\": 1, \"lab").unwrap();
    fs::write(folder.join("a-cut.png"), "").unwrap();
    let ui = Ui::start(&desk, &[]);
    ui.show("Fixtures");

    ui.click(&named("Test all"));
    assert!(ui.wait_for(&region("Accuracy"), &format!("of {whole} decisions")).contains("1 broken"));
    ui.wait_for(&region("Thresholds"), "40% default");
    assert!(!ui.texts("//*[@class='reliability']//*[local-name()='rect']").is_empty());

    ui.click(&named("Fit"));
    let fitted = ui.wait_for("//main//*[@role='status']", &format!("cross-validated over {whole} decisions"));
    assert_eq!(fitted.contains("are in use"), fixture::weights_file(&desk.home()).exists(), "{fitted}");

    ui.click(ROWS);
    ui.wait_for("//main", "a-cut.json is damaged");
    ui.click(&named("Delete"));
    assert!(folder.join("a-cut.json").exists(), "deleting takes a second yes");
    ui.click(&named("Delete for good"));
    eventually("its row to go", || (ui.texts(ROWS).len() == whole).then_some(()));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2 * whole);
}
