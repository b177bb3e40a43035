//! Where settings come from, which key goes where, and what takes a yes.

use std::fs;
use std::path::PathBuf;

use clicker_engine::settings::{
    ClassifierKind, Consent, KeySource, Layer, Overrides, ProviderRole, Result, Settings, SettingsFile,
};
use clicker_tests::{Answer, Provider};
use serde_json::json;
use tempfile::TempDir;

use super::*;

/// A working folder, with Clicker's home inside it.
struct Place(TempDir);

impl Place {
    fn with(dotenv: impl AsRef<[u8]>, settings: impl AsRef<[u8]>) -> Self {
        let place = Self(TempDir::new().unwrap());
        fs::create_dir(place.path("home")).unwrap();
        fs::write(place.path(".env"), dotenv).unwrap();
        fs::write(place.path("home/settings.toml"), settings).unwrap();
        place
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `environment` is `NAME=value` pairs with spaces between.
    fn load_with(&self, flags: Overrides, environment: &str) -> Result<Settings> {
        let pairs = || environment.split_whitespace().chain(["CLICKER_HOME=home"]).filter_map(|it| it.split_once('='));
        Settings::load_from(flags, |name| Some(pairs().find(|pair| pair.0 == name)?.1.into()), self.0.path())
    }

    fn load(&self, environment: &str) -> Settings {
        self.load_with(Overrides::default(), environment).unwrap()
    }

    fn error(&self) -> String {
        self.load_with(Overrides::default(), "").unwrap_err().to_string()
    }
}

#[test]
fn with_nothing_set_there_is_no_provider_and_no_file_is_made() {
    let place = Place(TempDir::new().unwrap());
    fs::create_dir(place.path(".env")).unwrap();
    let settings = place.load("TYPESAFE_API_KEY= ANTHROPIC_BASE_URL=https://a.example");
    assert!(settings.providers().is_empty() && settings.notes.is_empty() && !settings.sites.is_empty());
    assert!(!place.path("home").exists());
}

#[test]
fn a_flag_beats_the_environment_which_beats_dotenv_which_beats_the_file() {
    let file = "email = 'file@a.example'\nocr = 'ocrs'";
    assert_eq!(Place::with("CLICKER_EMAIL=", file).load("").email.unwrap(), "file@a.example");
    let place = Place::with("CLICKER_EMAIL=dotenv@a.example", file);
    assert_eq!(place.load("").email.unwrap(), "dotenv@a.example");
    assert_eq!(place.load("CLICKER_EMAIL=env@a.example").email.unwrap(), "env@a.example");

    let flags =
        Overrides { ocr: Some(OcrKind::Tesseract), classifier: Some(ClassifierKind::Embedded), ..Default::default() };
    let settings = place.load_with(flags, "TYPESAFE_API_KEY=k").unwrap();
    assert_eq!((settings.ocr, settings.providers()), (OcrKind::Tesseract, vec![]));
}

#[test]
fn a_key_goes_only_to_the_endpoint_that_it_was_configured_with() {
    let (key, url) = ("TYPESAFE_API_KEY=k", "TYPESAFE_BASE_URL=https://a.example");
    let filed = "[classifier]\nkind = 'typesafe'\nbase_url = 'https://filed.example'";
    let (maker, other) = (SystemOneOptions::MAKER, "TYPESAFE_BASE_URL=https://b.example");
    for (environment, dotenv, file, base, layer) in [
        (key, "", "", maker, Some(Layer::Environment)),
        ("", key, "", maker, Some(Layer::Dotenv)),
        (url, key, "", "https://a.example", Some(Layer::Dotenv)),
        (key, url, "", "https://a.example", None),
        (key, &format!("{url}\n{key}"), "", "https://a.example", Some(Layer::Dotenv)),
        (other, &format!("{url}\n{key}"), "", "https://b.example", None),
        (key, "", filed, maker, Some(Layer::Environment)),
        ("", "", filed, "https://filed.example", None),
        ("ANTHROPIC_API_KEY=k", "", "", WriterOptions::MAKER, Some(Layer::Environment)),
        ("ANTHROPIC_API_KEY=k", "ANTHROPIC_BASE_URL=https://a.example", "", "https://a.example", None),
        ("ANTHROPIC_API_KEY=k CLICKER_WRITER_BASE_URL=https://a.example", "", "", "https://a.example", None),
        ("CLICKER_WRITER_API_KEY=k", "CLICKER_WRITER_BASE_URL=https://a.example", "", "https://a.example", None),
    ] {
        let provider = Place::with(dotenv, file).load(environment).providers().remove(0);
        let from = if let KeySource::Variable { layer, .. } = provider.key { Some(layer) } else { None };
        assert_eq!((&*provider.base_url, from), (base, layer), "{environment} | {dotenv} | {file}");
    }
}

#[test]
fn a_dotenv_cannot_borrow_a_key_from_the_environment_or_the_keychain() {
    let server = Provider::start(|asked, _| Answer::Json(asked.choose(&[])));
    let url = format!("TYPESAFE_BASE_URL={}", server.url());
    let place = Place::with(&url, "");
    fs::write(place.path("home/remembered.toml"), format!("keys = ['{}']", server.url())).unwrap();
    assert_eq!(place.load(&url).providers()[0].key, KeySource::Keychain);

    let settings = place.load(&format!("TYPESAFE_API_KEY={KEY}"));
    settings.test_connection(ProviderRole::Classifier).unwrap();
    assert!(!server.asked()[0].headers.contains_key("authorization"));
    assert!(settings.notes[0].starts_with("TYPESAFE_API_KEY (in the environment) is not used"));
    assert!(!format!("{settings:?}").contains(KEY));

    let borrowing = Place::with(format!("{url}\nTYPESAFE_API_KEY=${{PATH}}"), "").load("");
    let error = borrowing.test_connection(ProviderRole::Classifier).unwrap_err().to_string();
    assert!(error.contains("line 2) refers to another variable"), "{error}");
}

#[test]
fn the_writer_variables_reach_the_request() {
    let server = Provider::start(|asked, _| Answer::Json(asked.say(json!({"text": "", "achieved": true}))));
    let dotenv = format!(
        "CLICKER_WRITER_API=OpenAI\nCLICKER_WRITER_BASE_URL={}/v1/\nCLICKER_WRITER_API_KEY={KEY}\n\
         CLICKER_WRITER_MODEL=small\nCLICKER_ANSWER_MODEL=large\nCLICKER_WRITER_VISION=False",
        server.url()
    );
    let writer = Place::with(dotenv, "").load("").writer(Cancel::never()).unwrap().unwrap();
    writer.field_text(&state(), &screener()).unwrap();
    writer.review(&stop(), &screener()).unwrap();
    let asked = server.asked();
    assert!(asked.iter().map(|it| &it.body["model"]).eq(["small", "large"]));
    assert_eq!((&*asked[1].path, writer::picture_in(&asked[1])), ("/v1/chat/completions", None));
    assert_eq!(asked[1].headers["authorization"], format!("Bearer {KEY}"));
}

#[test]
fn an_endpoint_off_this_machine_takes_one_remembered_yes() {
    let (place, environment) = (Place::with("", ""), "TYPESAFE_API_KEY=k ANTHROPIC_API_KEY=k");
    let in_use = |it: &Settings| {
        (it.remote_classifier(Cancel::never()).unwrap().is_some(), it.writer(Cancel::never()).unwrap().is_some())
    };
    let allowed = place.load_with(Overrides { allow_remote: true, ..Default::default() }, environment).unwrap();
    assert_eq!(in_use(&allowed), (true, true));

    let mut settings = place.load(environment);
    assert_eq!(in_use(&settings), (false, false));
    assert!(settings.notes.len() == 2 && settings.notes.iter().all(|note| note.contains("stays local")));
    let consent = settings.pending_consent().remove(0);
    settings.grant(&consent).unwrap();
    assert_eq!((in_use(&settings), in_use(&place.load(environment))), ((true, false), (true, false)));
    assert_eq!(place.load("TYPESAFE_BASE_URL=https://api.typesafe.ai.example").pending_consent().len(), 1);

    settings.revoke(&consent).unwrap();
    assert_eq!(in_use(&place.load(environment)), (false, false));
}

#[test]
fn a_program_that_dotenv_names_takes_a_yes_which_dotenv_cannot_bring_along() {
    let place = Place::with("CLICKER_BROWSER=./browser.sh\nCLICKER_HOME=home", "");
    assert_eq!(place.load("CLICKER_BROWSER=firefox").browser.unwrap(), "firefox");
    let mut settings = place.load("");
    assert!(matches!((&settings.browser, &*settings.pending_consent()), (None, [Consent::Program { .. }])));
    settings.grant(&settings.pending_consent()[0]).unwrap();
    assert_eq!(settings.browser.unwrap(), "./browser.sh");

    // The home that the `.env` names now holds a yes, but it is not the user's.
    assert_eq!(place.load("CLICKER_HOME=elsewhere").browser, None);
}

#[test]
fn files_saved_by_windows_editors_read_the_same() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_mark = |text: &str| format!("\u{feff}{text}").into_bytes();
    for saved in [utf16 as fn(&str) -> Vec<u8>, with_mark] {
        let settings = Place::with(saved("CLICKER_EMAIL=zoë@a.example\r\n"), saved("lang = 'tha'\r\n")).load("");
        assert_eq!((settings.email.unwrap(), settings.lang.unwrap()), ("zoë@a.example".into(), "tha".into()));
    }
    assert!(Place::with(b"# caf\xe9\nCLICKER_EMAIL=zo\xeb@a.example", "").error().contains("line 2) is not UTF-8"));
}

#[test]
fn a_mistake_is_named_by_its_line_and_never_quoted() {
    for (dotenv, file, message) in [
        (&*format!("\nTYPESAFE_API_KEY=\"{KEY}"), "", ".env, line 2: write it as TYPESAFE_API_KEY=value"),
        (&format!("TYPESAFE_BASE_URL={KEY}"), "", "line 1) must be an address"),
        ("TYPESAFE_API_KEY=k\nCLICKER_MAX_OPTIONS=999", "", "line 2) must be a whole number from 16 to 255"),
        ("", &*format!("[writer]\napi_key = '{KEY}'"), "settings.toml, line 2: unknown field `api_key`"),
        ("", "\n\nocr = 'paddle'", "line 3: unknown variant `paddle`"),
        ("", "[sites]\nMail = 'javascript:x'", "the site \"Mail\" in settings.toml needs an address"),
    ] {
        let error = Place::with(dotenv, file).error();
        assert!(error.contains(message) && !error.contains(KEY), "{error}");
    }
}

#[test]
fn saving_is_whole_or_not_at_all_and_spares_a_newer_file() {
    let place = Place::with("", "");
    let mut settings = place.load("");
    let edited = SettingsFile { ocr: OcrKind::Tesseract, sites: Default::default(), ..Default::default() };
    settings.save(edited.clone()).unwrap();
    let mut broken = SettingsFile::default();
    broken.writer.base_url = Some("localhost:8080".into());
    assert!(settings.save(broken).is_err());
    assert_eq!((settings.file(), place.load("").file()), (&edited, &edited));

    let newer = "format = 2\ncolour = 'green'";
    fs::write(settings.path(), newer).unwrap();
    assert!(place.error().contains("from a newer Clicker") && settings.save(edited).is_err());
    assert_eq!(fs::read_to_string(settings.path()).unwrap(), newer);
}

#[test]
fn saving_over_a_file_with_comments_keeps_a_copy_of_it() {
    let by_hand = "ocr = 'ocrs' # smaller";
    let place = Place::with("", by_hand);
    let mut settings = place.load("");
    for ocr in [OcrKind::Tesseract, OcrKind::Ppocr] {
        settings.save(SettingsFile { ocr, ..Default::default() }).unwrap();
    }
    assert_eq!(fs::read_to_string(place.path("home/settings.toml.bak")).unwrap(), by_hand);
}
