//! The image reader with real OCR: for a person, for a model's connection, and as `clicker read`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use clicker_engine::reader::{Connection, Detail, ImageReport, ImageStatus, ReadRequest, Reader, Source};
use clicker_screen::Rect;
use clicker_tests::bin;
use clicker_vision::guard::Guard;
use clicker_vision::{ocr, picture};
use serde_json::Value;
use tempfile::TempDir;

const SLIDE: &[(i32, i32, &str)] = &[
    (30, 40, "Results of the third quarter by region"),
    (30, 150, "North grew fast"),
    (330, 150, "Invoice 1043"),
    (30, 180, "South held steady"),
    (330, 180, "Paid in March"),
];

fn token() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    "ghp_".chars().chain((0..36).map(|_| rng.alphanumeric())).collect()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn draw(&self, name: &str, size: &str, lines: &[(i32, i32, &str)]) -> PathBuf {
        let mut convert = Command::new("convert");
        convert.args(["-size", size, "xc:white", "-font", "DejaVu-Sans", "-pointsize", "20"]);
        for (x, y, text) in lines {
            convert.args(["-annotate", &format!("+{x}+{y}"), text]);
        }
        assert!(convert.arg(self.path(name)).status().expect("ImageMagick is installed").success());
        self.path(name)
    }

    fn slide(&self, name: &str) -> PathBuf {
        self.draw(name, "600x240", SLIDE)
    }

    fn secret(&self, name: &str) -> PathBuf {
        self.draw(name, "600x240", &[(30, 120, &token())])
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().envs(["PATH", "CLICKER_MODELS"].map(|name| (name, std::env::var_os(name).unwrap())));
        command.env("HOME", self.0.path()).env("CLICKER_HOME", self.path("home")).current_dir(&self.0);
        command
    }

    fn read(&self, args: &[&str]) -> Output {
        self.command(bin("clicker")).arg("read").args(args).output().unwrap()
    }
}

fn images(output: &Output) -> Vec<Value> {
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["images"].as_array().unwrap().clone()
}

fn parts() -> (Guard, impl Fn() -> Result<std::sync::Arc<dyn ocr::Ocr>, String> + Clone) {
    let ppocr = ocr::ppocr(PathBuf::from(std::env::var_os("CLICKER_MODELS").unwrap()).join("ppocr")).unwrap();
    let source = move || Ok(ppocr.clone());
    (Guard::new(source.clone(), false), source)
}

fn reader() -> Reader {
    let (guard, ocr) = parts();
    Reader::new(&guard, ocr)
}

fn connection(roots: &[PathBuf]) -> Connection {
    let (guard, ocr) = parts();
    Connection::new(&guard, ocr, roots).unwrap()
}

fn ask(connection: &Connection, path: impl Into<PathBuf>, request: &ReadRequest) -> ImageReport {
    connection.read(&[(path.into(), request.clone())]).unwrap().remove(0).report.into_inner()
}

fn detail(detail: Detail) -> ReadRequest {
    ReadRequest { detail, ..Default::default() }
}

fn find(text: &str) -> ReadRequest {
    ReadRequest { find: Some(text.into()), ..Default::default() }
}

#[test]
fn a_file_swapped_after_screening_changes_nothing() {
    let (folder, reader) = (Folder::new(), reader());
    let path = folder.slide("a.png");
    let before = picture::open(&path).unwrap();
    let opened = reader.open(&Source::File(path.clone()));
    fs::copy(folder.secret("b.png"), &path).unwrap();

    let answer = reader.answer(&opened, &detail(Detail::Text));
    assert!(*answer.picture.unwrap() == before);
    assert!(answer.report.text.unwrap().starts_with("Results"));
    let again = reader.answer(&reader.open(&Source::File(path)), &detail(Detail::Text));
    assert!(again.report.status == ImageStatus::Blocked && again.picture.is_none() && again.report.text.is_none());
}

#[test]
fn text_find_and_zoom_give_what_was_asked_for() {
    let (folder, reader) = (Folder::new(), reader());
    let opened = reader.open(&Source::Bytes { name: "pasted".into(), bytes: fs::read(folder.slide("a.png")).unwrap() });
    let report = |request: ReadRequest| reader.answer(&opened, &request).report;
    let order = |indices: [usize; 5]| Some(indices.map(|index| SLIDE[index].2).join("\n"));
    assert_eq!(report(detail(Detail::Overview)).text, None);
    assert_eq!(report(detail(Detail::Text)).text, order([0, 1, 2, 3, 4]));
    let slide = report(detail(Detail::Slide));
    assert_eq!((slide.text, slide.width), (order([0, 1, 3, 2, 4]), Some(1200)));

    for wanted in ["invoice 1043", "Invoce 1043", "1043 paid"] {
        let found = report(find(wanted));
        let best = found.find.unwrap().best.unwrap();
        assert!(best.bounds.share_in(Rect::new(320, 125, 160, 65)) == 1.0, "{wanted}: {best:?}");
        assert!(best.bounds.share_in(found.shown.unwrap()) == 1.0 && found.shown.unwrap().width < 600);
    }
    let missing = reader.answer(&opened, &find("Invoice 1048"));
    let result = missing.report.find.unwrap();
    assert!(missing.picture.is_none() && result.best.is_none() && result.near[0].text == "Invoice 1043");

    let zoom = |region: &str| ReadRequest { region: region.parse().ok(), zoom: Some(3.0), ..detail(Detail::Text) };
    let ninth = report(zoom("bottom-left"));
    assert_eq!((ninth.shown, ninth.width, ninth.height), (Some(Rect::new(0, 160, 200, 80)), Some(600), Some(240)));
    assert_eq!(ninth.text.as_deref(), Some("South held steady"));
    assert_eq!(report(zoom("550,200,100,100")).shown, Some(Rect::new(550, 200, 50, 40)));
    assert!(report(zoom("600,0,10,10")).reason.unwrap().contains("outside the image, which is 600×240"));
}

#[test]
fn a_model_gets_pixels_first_and_an_image_is_known_by_its_content() {
    let folder = Folder::new();
    let (connection, text) = (connection(&[folder.path("")]), detail(Detail::Text));
    let (path, copy) = (folder.slide("a.png"), folder.slide("copy.bmp"));
    for first in connection.read(&[(path.clone(), text.clone()), (path.clone(), find("North"))]).unwrap() {
        assert!(first.picture.is_some() && first.report.notes[0].contains("ask again"));
        assert!(!serde_json::to_string(&first.report).unwrap().contains("North"));
    }
    let without = ReadRequest { ocr: Some(false), ..text.clone() };
    let second = connection.read(&[(copy, text.clone()), (path, without)]).unwrap();
    assert!(second[0].report.text.as_ref().unwrap().contains("North") && second[1].report.text.is_none());

    let changed = folder.draw("a.png", "300x60", &[(20, 40, "Another picture")]);
    assert_eq!(ask(&connection, changed, &text).text, None);
}

#[test]
fn a_model_gets_eight_closer_looks_at_each_image() {
    let folder = Folder::new();
    let (connection, path) = (connection(&[folder.path("")]), folder.slide("a.png"));
    let zoom = ReadRequest { region: "center".parse().ok(), ..Default::default() };
    for request in [&zoom, &find("North")].repeat(4) {
        assert_eq!(ask(&connection, &path, request).status, ImageStatus::Ok);
    }
    assert!(ask(&connection, &path, &zoom).reason.unwrap().contains("used up"));
    assert_eq!(ask(&connection, &path, &detail(Detail::Text)).status, ImageStatus::Ok);
    assert_eq!(ask(&connection, folder.draw("b.png", "90x90", &[]), &zoom).status, ImageStatus::Ok);
}

#[cfg(unix)]
#[test]
fn a_model_reads_only_under_its_roots() {
    let folder = Folder::new();
    ["root", "root-too"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    let (inside, outside) = (folder.draw("root/a.png", "90x90", &[]), folder.draw("root-too/b.png", "90x90", &[]));
    std::os::unix::fs::symlink(&outside, folder.path("root/link.png")).unwrap();
    let (rooted, overview) = (connection(&[folder.path("root")]), ReadRequest::default());

    assert_eq!([&inside, Path::new("a.png")].map(|path| ask(&rooted, path, &overview).status), [ImageStatus::Ok; 2]);
    for path in [outside, "link.png".into(), "../root-too/b.png".into(), "../missing.png".into()] {
        assert!(ask(&rooted, &path, &overview).reason.unwrap().contains("allowed folders"), "{path:?}");
    }
    assert!(ask(&connection(&[]), inside, &overview).reason.unwrap().contains("--root"));
}

#[test]
fn each_file_is_reported_alone_and_a_blocked_one_leaves_no_trace() {
    let folder = Folder::new();
    folder.slide("été 1.PNG");
    folder.secret("token.png");
    fs::write(folder.path("paper.png"), "%PDF-1.7\n").unwrap();
    let output =
        folder.read(&["été 1.PNG", "token.png", "paper.png", "gone.png", "--detail=text", "--out=out", "--json"]);
    let images = images(&output);
    assert_eq!(output.status.code(), Some(3));
    assert_eq!(Vec::from_iter(images.iter().map(|image| &image["status"])), ["ok", "blocked", "error", "error"]);

    let snapshot = picture::open(Path::new(images[0]["snapshot"].as_str().unwrap())).unwrap();
    assert_eq!((snapshot.width(), &images[0]["width"], &images[0]["height"]), (600, &600.into(), &240.into()));
    assert!(images[0]["text"].as_str().unwrap().contains("Invoice 1043") && images[0]["reason"].is_null());
    assert_eq!(images[1]["findings"][0]["rule"], "github-token");
    assert!(images[1]["snapshot"].is_null() && images[2]["reason"].as_str().unwrap().contains("PDF"));
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 1);
    assert!(!String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).contains(&token()[4..12]));
}

#[test]
fn exit_codes_tell_success_from_bad_input_and_names_cannot_steer_the_terminal() {
    let folder = Folder::new();
    fs::rename(folder.draw("a.png", "90x90", &[]), folder.path("a\x1b[2J.png")).unwrap();
    let output = folder.read(&["a\x1b[2J.png"]);
    assert!(output.status.success() && !output.stdout.contains(&0x1b));
    for args in [&["gone.png"][..], &["a"; 5], &["a", "--zoom=NaN"], &["a", "--region=1,2"], &["a", "--find= "]] {
        assert_eq!(folder.read(args).status.code(), Some(2), "{args:?}");
    }
}

#[test]
fn a_secret_at_the_foot_of_a_very_tall_capture_is_found() {
    let folder = Folder::new();
    folder.draw("tall.png", "560x6000", &[(20, 40, "Release notes"), (20, 5970, &token())]);
    let image = &images(&folder.read(&["tall.png", "--json"]))[0];
    assert!(image["findings"][0]["box"]["y"].as_i64().unwrap() > 5900, "{image}");
}

#[test]
fn with_a_broken_model_the_image_is_withheld() {
    let folder = Folder::new();
    folder.slide("a.png");
    fs::create_dir(folder.path("ppocr")).unwrap();
    fs::write(folder.path("ppocr/rec.onnx"), "not a model").unwrap();
    let mut command = folder.command(bin("clicker"));
    let output = command.env("CLICKER_MODELS", folder.path("")).args(["read", "a.png", "--json"]).output().unwrap();
    let image = &images(&output)[0];
    assert!(image["snapshot"].is_null() && image["reason"].as_str().unwrap().contains("rec.onnx"), "{image}");
    assert_eq!(output.status.code(), Some(3));
}

#[cfg(target_os = "linux")]
#[test]
fn an_image_past_the_limit_is_refused_in_less_memory_than_it_would_take() {
    use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

    // 121 megapixels: 121 MB as it is stored, and 363 MB in colour.
    let folder = Folder::new();
    let encoder = PngEncoder::new(fs::File::create(folder.path("huge.png")).unwrap());
    encoder.write_image(&vec![0; 11_000 * 11_000], 11_000, 11_000, ExtendedColorType::L8).unwrap();
    let mut capped = folder.command("sh");
    let output =
        capped.args(["-c", r#"ulimit -d 80000; exec "$0" read huge.png"#]).arg(bin("clicker")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("100 megapixels"), "{output:?}");
    assert_eq!(output.status.code(), Some(2));
}
