//! What the page may not do, tried from inside it.

use clicker_tests::webdriver::Ui;
use clicker_tests::{Desk, Site, eventually};
use serde_json::json;

#[test]
fn the_page_runs_no_added_script_reaches_no_server_and_has_no_plugin() {
    let (desk, site) = (Desk::new(), Site::new());
    let ui = Ui::start(&desk, &[]);
    let script = "const [address] = arguments, blocked = window.blocked = new Set();
        addEventListener('securitypolicyviolation', (event) => blocked.add(event.effectiveDirective.split('-')[0]));
        const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
        add('script', { text: 'window.ran = true' });
        add('img', { src: address });
        add('iframe', { src: address });
        fetch(address).catch(() => {});
        for (const command of ['dialog|open', 'global-shortcut|unregister_all', 'window|close', 'event|emit']) {
            window.__TAURI_INTERNALS__.invoke(`plugin:${command}`, {})
                .catch((refusal) => String(refusal).includes('not allowed') && blocked.add(command));
        }";
    ui.script(script, json!([site.url("box-office.html")]));
    let due = [
        "connect",
        "dialog|open",
        "event|emit",
        "frame",
        "global-shortcut|unregister_all",
        "img",
        "script",
        "window|close",
    ];
    eventually("each to be refused", || {
        (ui.script("return [...blocked].sort()", json!([])) == json!(due)).then_some(())
    });

    ui.script("location.href = arguments[0]", json!([site.url("box-office.html")]));
    ui.show("Settings");
    ui.wait_for("//main", "Shortcuts");
    assert_eq!(ui.script("return [location.protocol, window.ran ?? false]", json!([])), json!(["tauri:", false]));
}
