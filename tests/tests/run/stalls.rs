use clicker_tests::{Answer, Provider};

use crate::{Stage, kinds, result, script};

#[test]
fn a_dead_button_stalls_even_beside_a_ticking_clock() {
    for page in ["dead.html", "dead.html?clock"] {
        let stage = Stage::on(page);
        let run = stage.run("Print it", Some(&script(&[&["click_item", "button 'Print'"]])));
        assert_eq!(run["outcome"], "stalled", "{page}");
        assert!((3..=4).contains(&kinds(&run).len()), "{page}");
    }
}

#[test]
fn a_cycle_of_two_pages_stalls() {
    let run = Stage::on("ping.html").run("Reach the end", Some(&script(&[&["click_item", "'Onward'"]])));
    assert_eq!((run["outcome"].as_str(), kinds(&run).len()), (Some("stalled"), 4));
}

#[test]
fn ten_boxes_ticked_in_a_row_are_no_stall_and_the_step_limit_holds() {
    let stage = Stage::on("packing.html");
    let classifier = Provider::start(|asked, _| {
        let has_more = asked.body["state"]["screen"].to_string().contains("not checked");
        Answer::Json(asked.choose(if has_more { &["click_item", "not checked"] } else { &["done"] }))
    });
    let limited = result(&stage.command("Pack it all", Some(&classifier)).args(["--steps", "1"]).output().unwrap());
    assert_eq!((limited["outcome"].as_str(), kinds(&limited).len()), (Some("step_limit"), 1));

    assert_eq!(stage.run("Pack it all", Some(&classifier))["outcome"], "done");
    assert_eq!(stage.site.reports().len(), 10);
}
