use std::fs::{self, File};
use std::path::{Path, PathBuf};

use clicker_screen::{OcrKind, Rect};
use clicker_vision::ocr::{self, Content};
use image::Rgb;
use rten_onnx::onnx::*;

use crate::canvas::{Canvas, WHITE, models};

fn sample() -> Canvas {
    let mut canvas = Canvas::new(260, 80);
    canvas.write(10, 10, "Order 1947 is ready");
    canvas.fill(Rect::new(0, 40, 260, 40), Rgb([30; 3]));
    canvas.ink = WHITE;
    canvas.write(10, 50, "Collect it today");
    canvas
}

const SAMPLE: [&str; 2] = ["Order 1947 is ready", "Collect it today"];

#[test]
fn tesseract_reads_dark_and_light_text_and_remembers_it() {
    let ocr = ocr::tesseract(Some("en-GB")).unwrap();
    sample().assert_reads(&*ocr, &SAMPLE);
    let again = ocr.read(&sample().image, Content::Screen).unwrap();
    assert_eq!((again.engine, again.reread.len()), (OcrKind::Tesseract, 0));
    assert!((again.lines[0].bounds.x - 10).abs() <= 2);
}

#[test]
fn a_language_that_tesseract_lacks_is_named_with_its_package() {
    let error = ocr::tesseract(Some("yi")).err().unwrap().to_string();
    assert!(error.contains("'yid'") && error.contains("tesseract-ocr-yid"), "{error}");
}

#[test]
fn the_alphabet_may_come_from_inference_yml() {
    let folder = tempfile::tempdir().unwrap();
    let mut model = ModelProto::parse_file(File::open(models().join("rec.onnx")).unwrap()).unwrap();
    let alphabet = model.metadata_props.drain(..).find(|entry| entry.key.as_deref() == Some("character")).unwrap();
    fs::write(folder.path().join("rec.onnx"), model.write_buf().unwrap()).unwrap();
    let entry = |character: &str| match character.chars().all(char::is_alphabetic) {
        true => format!("  - {character}\n"),
        false => format!("  - '{}'\n", character.replace('\'', "''")),
    };
    let entries: String = alphabet.value.unwrap().lines().map(entry).collect();
    let yml = folder.path().join("inference.yml");
    fs::write(&yml, format!("PostProcess:\n  character_dict:\n{entries}")).unwrap();
    sample().assert_reads(&*ocr::ppocr(folder.path().to_owned()).unwrap(), &SAMPLE);

    fs::write(&yml, "PostProcess:\n  character_dict: [a, b]").unwrap();
    let error = ocr::ppocr(folder.path().to_owned()).unwrap().read(&sample().image, Content::Screen).unwrap_err();
    assert!(error.to_string().contains("alphabet"), "{error}");
}

#[test]
fn a_broken_model_file_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let [recogniser, detector] = ["rec.onnx", "det.onnx"].map(|name| fs::read(models().join(name)).unwrap());
    fs::write(folder.path().join("inference.yml"), "PostProcess:\n  character_dict: [a, b]").unwrap();
    for bytes in [&[][..], b"<html>Forbidden</html>", &recogniser[..recogniser.len() / 2], &detector] {
        fs::write(folder.path().join("rec.onnx"), bytes).unwrap();
        let reading = ocr::ppocr(folder.path().to_owned()).and_then(|ocr| ocr.read(&sample().image, Content::Screen));
        assert!(reading.unwrap_err().to_string().contains("rec.onnx is not a usable model"));
    }
}

/// Writes a network that is a chain of operators. Each has a list attribute, or takes a constant, or neither.
fn network(
    path: &Path,
    input: [Option<i64>; 4],
    chain: Vec<(&str, Vec<AttributeProto>, Option<TensorProto>)>,
) -> PathBuf {
    let value = |index: usize| ValueInfoProto { name: Some(index.to_string()), r#type: None };
    let size = |dim_value: Option<i64>| Dimension { dim_value, dim_param: dim_value.is_none().then(|| "any".into()) };
    let shape = Some(TensorShapeProto { dim: input.map(size).into() });
    let tensor_type = Some(TypeProtoTensor { elem_type: Some(DataType::FLOAT), shape });
    let input = vec![ValueInfoProto { r#type: Some(TypeProto { tensor_type, sequence: None }), ..value(0) }];
    let mut graph = GraphProto { input, output: vec![value(chain.len())], ..Default::default() };
    for (index, (kind, attribute, constant)) in chain.into_iter().enumerate() {
        let constant = constant.map(|tensor| TensorProto { name: Some(format!("constant {index}")), ..tensor });
        let input = [index.to_string()].into_iter().chain(constant.iter().flat_map(|c| c.name.clone())).collect();
        let output = vec![(index + 1).to_string()];
        graph.node.push(NodeProto { op_type: Some(kind.into()), input, output, attribute, ..Default::default() });
        graph.initializer.extend(constant);
    }
    let opset_import = vec![OperatorSetIdProto { domain: Some(String::new()), version: Some(11) }];
    let model = ModelProto { ir_version: Some(7), graph: Some(graph), opset_import, ..Default::default() };
    fs::write(path, model.write_buf().unwrap()).unwrap();
    path.to_owned()
}

#[test]
fn ocrs_runs_networks_of_its_shape() {
    let list = |name: &str, ints: &[i64]| {
        let r#type = Some(AttributeType::INTS);
        vec![AttributeProto { name: Some(name.into()), ints: ints.into(), r#type, ..Default::default() }]
    };
    let folder = tempfile::tempdir().unwrap();
    // Whatever is dark is text.
    let detector = network(&folder.path().join("det.onnx"), [1, 1, 80, 260].map(Some), vec![("Neg", vec![], None)]);
    // A column with ink in it is the digit 7, and one without is the blank.
    let mut float_data = vec![0.0; 97];
    (float_data[0], float_data[9]) = (1.0, -1.0);
    let scores = TensorProto { dims: vec![97], data_type: Some(DataType::FLOAT), float_data, ..Default::default() };
    let chain = vec![
        ("ReduceMin", list("axes", &[2]), None),
        ("Squeeze", list("axes", &[2]), None),
        ("Transpose", list("perm", &[2, 0, 1]), None),
        ("Mul", vec![], Some(scores)),
    ];
    let recogniser = network(&folder.path().join("rec.onnx"), [None, Some(1), Some(64), None], chain);

    let mut canvas = Canvas { size: 24.0, font: dejavu::sans::bold(), ..Canvas::new(260, 80) };
    let written = canvas.write(30, 20, "HOHO");
    let reading = ocr::ocrs(&detector, &recogniser).unwrap().read(&canvas.image, Content::Screen).unwrap();
    assert_eq!((reading.engine, reading.lines[0].text.as_str()), (OcrKind::Ocrs, "7777"));
    assert!(reading.lines[0].bounds.share_in(written) > 0.9);

    // Ground too fine for the line finder leaves the detector to find the dark patch.
    let mut random = fastrand::Rng::with_seed(1);
    let mut photo = Canvas::new(260, 80);
    photo.image.pixels_mut().for_each(|pixel| *pixel = Rgb([random.u8(170..); 3]));
    photo.fill(Rect::new(100, 30, 60, 14), Rgb([0; 3]));
    let found = ocr::ocrs(&detector, &recogniser).unwrap().read(&photo.image, Content::Photo).unwrap();
    assert!(found.lines.iter().any(|line| line.text == "7" && (line.bounds.x - 100).abs() < 6), "{found:?}");

    let swapped = ocr::ocrs(&recogniser, &detector).and_then(|ocr| ocr.read(&canvas.image, Content::Screen));
    assert!(swapped.unwrap_err().to_string().contains("det.onnx is not a usable model"));
}
