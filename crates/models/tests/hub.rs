//! The hub client against a stand-in server on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex};

use clicker_models::{Download, Hub, ModelFile};
use clicker_screen::OcrKind;
use clicker_vision::ocr::Content;
use image::RgbImage;
use tempfile::{TempDir, tempdir};

const FILE: ModelFile = ModelFile { local: "tiny/model.onnx", repo: "maker/tiny", path: "model.onnx" };
const WEIGHTS: &str = "0123456789";

#[derive(Clone, Copy)]
enum Answer {
    Whole,
    CutOff,
    Forbidden,
    SignInPage,
}

struct Rig {
    hub: Hub,
    folder: TempDir,
    answer: Arc<Mutex<Answer>>,
    progress: Arc<Mutex<Vec<Download>>>,
}

impl Rig {
    fn new(answer: Answer) -> Self {
        let (server, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(answer)));
        let (address, answering) = (server.local_addr().unwrap(), answer.clone());
        std::thread::spawn(move || {
            for mut client in server.incoming().flatten() {
                BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
                let (head, body) = match *answering.lock().unwrap() {
                    Answer::Whole => ("200 OK", WEIGHTS),
                    Answer::CutOff => ("200 OK", &WEIGHTS[..4]),
                    Answer::Forbidden => ("403 Forbidden", "Forbidden."),
                    Answer::SignInPage => ("200 OK\r\ncontent-type: text/html", "<p>Sign in"),
                };
                write!(client, "HTTP/1.1 {head}\r\ncontent-length: 10\r\n\r\n{body}").ok();
            }
        });
        let (folder, progress) = (tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
        let seen = progress.clone();
        let hub = Hub::new(Some(folder.path().into()), Arc::new(move |step| seen.lock().unwrap().push(step)));
        let hub = hub.at(&format!("http://{address}"), folder.path().join("cache"));
        Self { hub, folder, answer, progress }
    }

    fn place(&self, local: &str, bytes: &[u8]) {
        let path = self.folder.path().join(local);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn fetch(&self) -> Result<String, String> {
        self.hub.fetch(&FILE).map(|path| fs::read_to_string(path).unwrap()).map_err(|error| error.to_string())
    }

    fn engine(&self, wanted: OcrKind, lang: Option<&str>) -> (OcrKind, Option<String>) {
        let reading = self.hub.ocr(wanted, lang).unwrap().read(&RgbImage::new(8, 8), Content::Screen).unwrap();
        (reading.engine, reading.fallback)
    }
}

#[test]
fn a_file_is_downloaded_once_with_progress_and_the_folder_beats_the_cache() {
    let rig = Rig::new(Answer::Whole);
    assert_eq!(rig.fetch().unwrap(), WEIGHTS);
    assert_eq!(rig.progress.lock().unwrap().last(), Some(&Download { file: FILE.local.into(), done: 10, total: 10 }));

    *rig.answer.lock().unwrap() = Answer::Forbidden;
    assert_eq!(rig.fetch().unwrap(), WEIGHTS);
    rig.place(FILE.local, b"mine");
    assert_eq!(rig.fetch().unwrap(), "mine");
}

#[test]
fn a_cut_off_download_or_a_web_page_is_never_used() {
    for (answer, reason) in [(Answer::CutOff, "cut off"), (Answer::SignInPage, "web page")] {
        let rig = Rig::new(answer);
        assert!(rig.fetch().unwrap_err().contains(reason));
        assert_eq!(rig.hub.find(&FILE), None);
        *rig.answer.lock().unwrap() = Answer::Whole;
        assert_eq!(rig.fetch().unwrap(), WEIGHTS);
    }
}

#[test]
fn fetching_works_inside_an_async_runtime() {
    let (rig, runtime) = (Rig::new(Answer::Whole), tokio::runtime::Runtime::new().unwrap());
    assert_eq!(runtime.block_on(async { rig.fetch() }).unwrap(), WEIGHTS);
}

#[test]
fn when_the_hub_refuses_tesseract_reads_and_says_why() {
    for wanted in [OcrKind::Ppocr, OcrKind::Ocrs] {
        let (engine, why) = Rig::new(Answer::Forbidden).engine(wanted, None);
        assert_eq!(engine, OcrKind::Tesseract);
        assert!(why.unwrap().contains("403"));
    }
}

#[test]
fn a_broken_model_is_an_error_and_no_reason_to_fall_back() {
    let rig = Rig::new(Answer::Forbidden);
    rig.place("ppocr/rec.onnx", b"not a network");
    assert!(rig.hub.ocr(OcrKind::Ppocr, None).err().unwrap().to_string().contains("rec.onnx"));
}

#[test]
fn a_language_that_ppocr_cannot_read_goes_to_tesseract() {
    let rig = Rig::new(Answer::Forbidden);
    let models = std::env::var_os("CLICKER_MODELS").expect("scripts/test sets CLICKER_MODELS");
    rig.place("ppocr/rec.onnx", &fs::read(Path::new(&models).join("ppocr/rec.onnx")).unwrap());
    assert_eq!(rig.engine(OcrKind::Ppocr, Some("ja+de")), (OcrKind::Ppocr, None));
    let why = "ppocr cannot read the language 'ru'".to_owned();
    assert_eq!(rig.engine(OcrKind::Ppocr, Some("ru")), (OcrKind::Tesseract, Some(why)));

    let missing = rig.hub.ocr(OcrKind::Ppocr, Some("yi")).err().unwrap().to_string();
    assert!(missing.contains("ppocr cannot read") && missing.contains("tesseract-ocr-yid"), "{missing}");
}
