//! Rewrites the recogniser as it is loaded, so that it reads screen text in a fraction of the time.
//!
//! - It takes lower strips. Its one step that fixes the height is a pooling, and screen text is too small to have
//!   detail for 48 rows.
//! - Its large 1×1 convolutions, most of the work, become 8-bit matrix products.
//! - Its last softmax goes, since only the best class of each step is wanted.

use std::collections::{HashMap, HashSet};

use rten_onnx::onnx::{AttributeProto, AttributeType, DataType, GraphProto, NodeProto, TensorProto};

const TRAINED_HEIGHT: u32 = 48;
const LOW_HEIGHT: u32 = 32;
/// Rows of the strip for each row that reaches the pooling.
const ROWS_PER_FEATURE: u32 = 16;
/// With fewer weights, changing the layout costs more than 8 bits save.
const LEAST_WEIGHTS: i64 = 16_000;
/// One bit is left unused, because processors without VNNI saturate when they add pairs of full-range products.
const LARGEST_WEIGHT: f32 = 63.0;

/// Gives the height of strip that the network now takes. What is not recognised in the graph is left as it is.
pub fn tune(graph: &mut GraphProto) -> u32 {
    graph.value_info.clear();
    let height = if lower(graph) { LOW_HEIGHT } else { TRAINED_HEIGHT };
    if let Some(last) = graph.node.iter_mut().rfind(|node| kind(node) != "Identity").filter(|n| kind(n) == "Softmax") {
        (last.op_type, last.attribute) = (Some("Identity".into()), Vec::new());
    }
    Quantiser::rewrite(graph);
    height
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

/// Matrix products want channels last and convolutions want them second, so this tracks how each value is laid out
/// and transposes only where the two meet.
#[derive(Default)]
struct Quantiser {
    nodes: Vec<NodeProto>,
    constants: HashMap<String, TensorProto>,
    /// Values that so far exist only with channels last, under the name that [`last`] gives.
    only_last: HashSet<String>,
}

impl Quantiser {
    fn rewrite(graph: &mut GraphProto) {
        let constants = graph.initializer.drain(..).map(|tensor| (tensor.name.clone().unwrap_or_default(), tensor));
        let mut this = Self { constants: constants.collect(), ..Default::default() };
        for node in graph.node.drain(..) {
            if this.multiply(&node).or_else(|| this.carry(&node)).is_none() {
                node.input.iter().for_each(|input| this.restore(input));
                this.nodes.push(node);
            }
        }
        graph.output.iter().filter_map(|output| output.name.as_ref()).for_each(|output| this.restore(output));
        let used: HashSet<_> = this.nodes.iter().flat_map(|node| &node.input).collect();
        graph.initializer.extend(this.constants.into_iter().filter(|(name, _)| used.contains(name)).map(|(_, t)| t));
        graph.node = this.nodes;
    }

    /// Replaces a large 1×1 convolution.
    fn multiply(&mut self, node: &NodeProto) -> Option<()> {
        let ([input, kernel, bias @ ..], [output]) = (&node.input[..], &node.output[..]) else { return None };
        let kernel = self.constants.get(kernel).filter(|_| kind(node) == "Conv")?;
        let [outputs @ 1..=4096, inputs @ 2..=4096, 1, 1] = kernel.dims[..] else { return None };
        let is_plain = ints(node, "strides").iter().all(|&stride| stride == 1)
            && ints(node, "pads").iter().all(|&pad| pad == 0)
            && attribute(node, "group").is_none_or(|group| group.i == Some(1));
        let weights = Some(kernel).filter(|_| is_plain && outputs * inputs >= LEAST_WEIGHTS).and_then(floats)?;
        let (levels, scales) = quantise(&weights, inputs as usize);

        let name = |part: &str| format!("{output}/{part}");
        self.constant(name("weights"), DataType::INT8, &[inputs, outputs], levels);
        self.constant(name("weight_zero"), DataType::INT8, &[], vec![0]);
        self.constant(
            name("scales"),
            DataType::FLOAT,
            &[outputs],
            scales.iter().flat_map(|s| s.to_le_bytes()).collect(),
        );
        let turned = if self.only_last.contains(input) {
            last(input)
        } else {
            self.emit("Transpose", [input.clone()], [name("input")]).attribute.push(permutation([0, 2, 3, 1]));
            name("input")
        };
        self.emit("DynamicQuantizeLinear", [turned], ["levels", "step", "zero"].map(name));
        self.emit("MatMulInteger", ["levels", "weights", "zero", "weight_zero"].map(name), [name("sums")]);
        let to = AttributeProto { i: Some(DataType::FLOAT.0.into()), ..named("to", AttributeType::INT) };
        self.emit("Cast", [name("sums")], [name("floats")]).attribute.push(to);
        self.emit("Mul", ["step", "scales"].map(name), [name("scale")]);
        self.emit("Mul", ["floats", "scale"].map(name), [name("product")]);
        match bias {
            [bias] => self.emit("Add", [name("product"), bias.clone()], [last(output)]),
            _ => self.emit("Identity", [name("product")], [last(output)]),
        };
        self.only_last.insert(output.clone());
        Some(())
    }

    /// Keeps channels last through a step that works on each number alone.
    fn carry(&mut self, node: &NodeProto) -> Option<()> {
        let is_pointwise = matches!(kind(node), "Add" | "Div" | "Erf" | "Identity" | "Mul" | "Relu");
        let [output] = &node.output[..] else { return None };
        if !is_pointwise || !node.input.iter().any(|input| self.only_last.contains(input)) {
            return None;
        }
        let mut turn = |input: &String| {
            if self.only_last.contains(input) {
                return Some(last(input));
            }
            let constant = self.constants.get(input)?;
            let dims = match constant.dims[..] {
                [] | [1] => return Some(input.clone()),
                [1, channels, 1, 1] => vec![channels],
                _ => return None,
            };
            self.constants.insert(last(input), TensorProto { name: Some(last(input)), dims, ..constant.clone() });
            Some(last(input))
        };
        let input = node.input.iter().map(&mut turn).collect::<Option<_>>()?;
        self.nodes.push(NodeProto { input, output: vec![last(output)], ..node.clone() });
        self.only_last.insert(output.clone());
        Some(())
    }

    fn restore(&mut self, value: &str) {
        if self.only_last.remove(value) {
            self.emit("Transpose", [last(value)], [value.to_owned()]).attribute.push(permutation([0, 3, 1, 2]));
        }
    }

    fn emit(&mut self, kind: &str, input: impl Into<Vec<String>>, output: impl Into<Vec<String>>) -> &mut NodeProto {
        let (input, output) = (input.into(), output.into());
        self.nodes.push_mut(NodeProto { op_type: Some(kind.to_owned()), input, output, ..Default::default() })
    }

    fn constant(&mut self, name: String, kind: DataType, dims: &[i64], bytes: Vec<u8>) {
        let (data_type, raw_data) = (Some(kind), Some(bytes.into()));
        let tensor =
            TensorProto { name: Some(name.clone()), dims: dims.into(), data_type, raw_data, ..Default::default() };
        self.constants.insert(name, tensor);
    }
}

/// Weights by output then input, to signed bytes by input then output, with a scale for each output.
fn quantise(weights: &[f32], inputs: usize) -> (Vec<u8>, Vec<f32>) {
    let outputs = weights.len() / inputs;
    let mut levels = vec![0; weights.len()];
    let scales = weights.chunks_exact(inputs).enumerate().map(|(output, weights)| {
        let scale = weights.iter().fold(1e-12, |largest: f32, weight| largest.max(weight.abs())) / LARGEST_WEIGHT;
        for (level, weight) in levels[output..].iter_mut().step_by(outputs).zip(weights) {
            *level = (weight / scale + 0.5f32.copysign(*weight)) as i8 as u8;
        }
        scale
    });
    let scales = scales.collect();
    (levels, scales)
}

fn floats(tensor: &TensorProto) -> Option<Vec<f32>> {
    let bytes = tensor.raw_data.as_ref().filter(|_| tensor.data_type == Some(DataType::FLOAT))?.borrow();
    let floats: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    (floats.len() as i64 == tensor.dims.iter().product::<i64>()).then_some(floats)
}

fn last(value: &str) -> String {
    format!("{value}/channels_last")
}

fn kind(node: &NodeProto) -> &str {
    node.op_type.as_deref().unwrap_or_default()
}

fn attribute<'a>(node: &'a NodeProto, name: &str) -> Option<&'a AttributeProto> {
    node.attribute.iter().find(|attribute| attribute.name.as_deref() == Some(name))
}

fn ints<'a>(node: &'a NodeProto, name: &str) -> &'a [i64] {
    attribute(node, name).map_or(&[], |attribute| &attribute.ints)
}

fn named(name: &str, kind: AttributeType) -> AttributeProto {
    AttributeProto { name: Some(name.to_owned()), r#type: Some(kind), ..Default::default() }
}

fn permutation(order: [i64; 4]) -> AttributeProto {
    AttributeProto { ints: order.into(), ..named("perm", AttributeType::INTS) }
}
