//! Rewrites the recogniser as it is loaded, so that it reads screen text in a fraction of the time.
//!
//! - It takes lower strips. Its one step that fixes the height is a pooling, and screen text is too small to have
//!   detail for 48 rows.
//! - Its large 1×1 convolutions and its output layer, most of the work, become 8-bit matrix products.
//! - It is cut into stages at its depthwise convolutions, which are worked out here.
//! - Its last softmax goes, since only the best class of each step is wanted.

mod depthwise;
mod graph;
mod quantiser;

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rten::{Model, ModelOptions};
use rten_onnx::onnx::{GraphProto, ModelProto, NodeProto};
use rten_tensor::NdTensor;

use self::depthwise::Depthwise;
use self::graph::{ints, kind};
use self::quantiser::Quantiser;
use crate::Result;
use crate::ocr::network::blaming;

const TRAINED_HEIGHT: u32 = 48;
const LOW_HEIGHT: u32 = 32;
/// Rows of the strip for each row that reaches the pooling.
const ROWS_PER_FEATURE: u32 = 16;

type Failure = Box<dyn Error + Send + Sync>;

/// What is not recognised in the graph is left as it is, so any recogniser runs.
pub struct Tuned {
    pub path: PathBuf,
    /// The height of strip that it takes.
    pub height: u32,
    /// The alphabet, if the file has it.
    pub characters: Option<String>,
    stages: Vec<(Model, Option<Depthwise>)>,
}

impl Tuned {
    pub fn load(path: &Path) -> Result<Self> {
        blaming(path, || -> Result<_, Failure> {
            let mut file = ModelProto::parse_file(File::open(path)?)?;
            let mut graph = file.graph.take().ok_or("it holds no network")?;
            let listed = file.metadata_props.drain(..).find(|entry| entry.key.as_deref() == Some("character"));
            let height = if lower(&mut graph) { LOW_HEIGHT } else { TRAINED_HEIGHT };
            drop_softmax(&mut graph);
            let as_file = |(graph, depthwise)| (ModelProto { graph: Some(graph), ..header(&file) }, depthwise);
            let stages: Vec<_> = Quantiser::rewrite(graph).into_iter().map(as_file).collect();
            let stages = stages.into_par_iter().map(|(stage, depthwise)| {
                let bytes = stage.write_buf()?;
                Ok((ModelOptions::with_all_ops().prepack_weights(true).load(bytes)?, depthwise))
            });
            let stages = stages.collect::<Result<_, Failure>>()?;
            Ok(Self { path: path.to_owned(), height, characters: listed.and_then(|entry| entry.value), stages })
        })
    }

    /// A score for each class at each step.
    pub fn run(&self, strip: NdTensor<f32, 4>) -> Result<NdTensor<f32, 3>> {
        blaming(&self.path, || -> Result<_, Failure> {
            let mut value = rten::Value::from(strip);
            for (model, depthwise) in &self.stages {
                value = model.run_one(value.into(), None)?;
                if let Some(depthwise) = depthwise {
                    value = depthwise.apply(value.try_into()?).into();
                }
            }
            Ok(value.try_into()?)
        })
    }
}

fn header(file: &ModelProto) -> ModelProto {
    ModelProto { ir_version: file.ir_version, opset_import: file.opset_import.clone(), ..ModelProto::default() }
}

fn drop_softmax(graph: &mut GraphProto) {
    if let Some(last) = graph.node.iter_mut().rfind(|node| kind(node) != "Identity").filter(|n| kind(n) == "Softmax") {
        (last.op_type, last.attribute) = (Some("Identity".into()), Vec::new());
    }
}

fn lower(graph: &mut GraphProto) -> bool {
    let [trained, low] = [TRAINED_HEIGHT, LOW_HEIGHT].map(|height| i64::from(height / ROWS_PER_FEATURE));
    let spans_height =
        |node: &&mut NodeProto| kind(node) == "AveragePool" && ints(node, "kernel_shape") == [trained, 2];
    let Some(pooling) = graph.node.iter_mut().find(spans_height) else { return false };
    for attribute in pooling.attribute.iter_mut().filter(|attribute| attribute.ints == [trained, 2]) {
        attribute.ints[0] = low;
    }
    let shapes = graph.input.iter_mut().filter_map(|input| input.r#type.as_mut()?.tensor_type.as_mut()?.shape.as_mut());
    shapes.filter_map(|shape| shape.dim.get_mut(2)).for_each(|rows| rows.dim_value = Some(LOW_HEIGHT.into()));
    true
}
