//! Turns convolutions into matrix products, in 8 bits where that pays.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use rten_onnx::onnx::{AttributeProto, AttributeType, DataType, GraphProto, NodeProto, TensorProto, ValueInfoProto};

use super::depthwise::Depthwise;
use super::graph::{attribute, floats, ints, kind, list, named};

/// With fewer weights, 8 bits cost more than they save.
const LEAST_WEIGHTS: usize = 16_000;
/// One bit is left unused, because processors without VNNI saturate when they add pairs of full-range products.
const LARGEST_WEIGHT: f32 = 63.0;

/// A graph, and what is done to its output before the next one gets it.
pub type Stage = (GraphProto, Option<Depthwise>);

/// Matrix products want channels last and convolutions want them second, so this tracks how each value is laid out
/// and transposes only where the two meet.
#[derive(Default)]
pub struct Quantiser {
    stages: Vec<Stage>,
    /// The input and the nodes so far of the stage in hand.
    input: Vec<ValueInfoProto>,
    nodes: Vec<NodeProto>,
    constants: HashMap<String, TensorProto>,
    /// Values that so far exist only with channels last, under the name that [`last`] gives.
    only_last: HashSet<String>,
}

impl Quantiser {
    pub fn rewrite(graph: GraphProto) -> Vec<Stage> {
        let constants = graph.initializer.into_iter().map(|tensor| (tensor.name.clone().unwrap_or_default(), tensor));
        let mut this = Self { constants: constants.collect(), input: graph.input, ..Default::default() };
        let head = graph.node.iter().rposition(|node| kind(node) == "MatMul");
        for (at, node) in graph.node.iter().enumerate() {
            let rewritten = match Some(at) == head {
                true => this.head(node),
                false => this.cut(&graph.node, at).or_else(|| this.convolve(node)).or_else(|| this.carry(node)),
            };
            if rewritten.is_none() {
                node.input.iter().for_each(|input| this.restore(input));
                this.nodes.push(node.clone());
            }
        }
        graph.output.iter().filter_map(|output| output.name.as_ref()).for_each(|output| this.restore(output));
        this.end_stage(graph.output, None);
        this.stages
    }

    fn end_stage(&mut self, output: Vec<ValueInfoProto>, then: Option<Depthwise>) {
        let used: HashSet<_> = self.nodes.iter().flat_map(|node| &node.input).collect();
        let initializer = used.into_iter().filter_map(|name| self.constants.get(name).cloned()).collect();
        let (input, node) = (take(&mut self.input), take(&mut self.nodes));
        self.stages.push((GraphProto { input, node, initializer, output, ..Default::default() }, then));
    }

    /// Ends the stage at a depthwise convolution that nothing bypasses.
    fn cut(&mut self, nodes: &[NodeProto], at: usize) -> Option<()> {
        let ([input, kernel], [output]) = (&nodes[at].input[..], &nodes[at].output[..]) else { return None };
        let depthwise = Depthwise::of(&nodes[at], self.constants.get(kernel)?)?;
        let later: HashSet<_> = nodes[at..].iter().flat_map(|node| &node.output).collect();
        let mut needed = nodes[at + 1..].iter().flat_map(|node| &node.input).filter(|name| !name.is_empty());
        needed.all(|name| later.contains(name) || self.constants.contains_key(name)).then_some(())?;
        let value = |name| vec![ValueInfoProto { name: Some(name), ..Default::default() }];
        let turned = self.turned(input);
        self.end_stage(value(turned), Some(depthwise));
        (self.input, self.only_last) = (value(last(output)), HashSet::from([output.clone()]));
        Some(())
    }

    /// Replaces the output layer.
    fn head(&mut self, node: &NodeProto) -> Option<()> {
        let ([input, matrix], [output]) = (&node.input[..], &node.output[..]) else { return None };
        let matrix = self.constants.get(matrix).filter(|_| !self.only_last.contains(input))?;
        let [_, outputs @ (1..)] = matrix.dims[..] else { return None };
        self.multiply(input.clone(), floats(matrix)?, outputs as usize, output.clone());
        Some(())
    }

    /// Replaces a 1×1 convolution that is large, or whose input has channels last already.
    fn convolve(&mut self, node: &NodeProto) -> Option<()> {
        let ([input, kernel], [output]) = (&node.input[..], &node.output[..]) else { return None };
        let kernel = self.constants.get(kernel).filter(|_| kind(node) == "Conv")?;
        let [outputs @ 1..=4096, inputs @ 2..=4096, 1, 1] = kernel.dims[..] else { return None };
        let (outputs, inputs) = (outputs as usize, inputs as usize);
        let is_plain = ints(node, "strides").iter().all(|&stride| stride == 1)
            && ints(node, "pads").iter().all(|&pad| pad == 0)
            && attribute(node, "group").is_none_or(|group| group.i == Some(1));
        let pays = outputs * inputs >= LEAST_WEIGHTS || self.only_last.contains(input);
        let by_output = Some(kernel).filter(|_| is_plain && pays).and_then(floats)?;
        let by_input = (0..inputs).flat_map(|input| by_output[input..].iter().step_by(inputs).copied()).collect();
        let turned = self.turned(input);
        self.multiply(turned, by_input, outputs, last(output));
        self.only_last.insert(output.clone());
        Some(())
    }

    /// The weights go by input, then output.
    fn multiply(&mut self, input: String, weights: Vec<f32>, outputs: usize, output: String) {
        let name = |part: &str| format!("{output}/{part}");
        let bytes = |floats: Vec<f32>| floats.into_iter().flat_map(f32::to_le_bytes).collect();
        let dims = [(weights.len() / outputs) as i64, outputs as i64];
        if weights.len() < LEAST_WEIGHTS {
            self.constant(name("weights"), DataType::FLOAT, &dims, bytes(weights));
            self.emit("MatMul", [input, name("weights")], [output]);
            return;
        }
        let (levels, scales) = quantise(&weights, outputs);
        self.constant(name("weights"), DataType::INT8, &dims, levels);
        self.constant(name("weight_zero"), DataType::INT8, &[], vec![0]);
        self.constant(name("scales"), DataType::FLOAT, &dims[1..], bytes(scales));
        self.emit("DynamicQuantizeLinear", [input], ["levels", "step", "zero"].map(name));
        self.emit("MatMulInteger", ["levels", "weights", "zero", "weight_zero"].map(name), [name("sums")]);
        let to = AttributeProto { i: Some(DataType::FLOAT.0.into()), ..named("to", AttributeType::INT) };
        self.emit("Cast", [name("sums")], [name("floats")]).attribute.push(to);
        self.emit("Mul", ["step", "scales"].map(name), [name("scale")]);
        self.emit("Mul", ["floats", "scale"].map(name), [output]);
    }

    /// Keeps channels last through a step that works on each number alone, or on each channel whole.
    fn carry(&mut self, node: &NodeProto) -> Option<()> {
        let [output] = &node.output[..] else { return None };
        let attribute = match kind(node) {
            _ if !node.input.iter().any(|input| self.only_last.contains(input)) => return None,
            "Add" | "Div" | "Erf" | "HardSigmoid" | "Identity" | "Mul" | "Relu" => node.attribute.clone(),
            "ReduceMean" if ints(node, "axes") == [2, 3] && attribute(node, "keepdims")?.i == Some(1) => {
                vec![list("axes", [1, 2])]
            }
            _ => return None,
        };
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
        self.nodes.push(NodeProto { input, attribute, output: vec![last(output)], ..node.clone() });
        self.only_last.insert(output.clone());
        Some(())
    }

    /// The name of a value with channels last.
    fn turned(&mut self, value: &str) -> String {
        if !self.only_last.contains(value) {
            let turned = format!("{}/{}", last(value), self.nodes.len());
            self.emit("Transpose", [value.to_owned()], [turned.clone()]).attribute.push(list("perm", [0, 2, 3, 1]));
            return turned;
        }
        last(value)
    }

    fn restore(&mut self, value: &str) {
        if self.only_last.remove(value) {
            self.emit("Transpose", [last(value)], [value.to_owned()]).attribute.push(list("perm", [0, 3, 1, 2]));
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

/// Weights by input then output, as signed bytes with a scale for each output.
fn quantise(weights: &[f32], outputs: usize) -> (Vec<u8>, Vec<f32>) {
    let mut scales = vec![1e-12f32; outputs];
    for row in weights.chunks_exact(outputs) {
        scales.iter_mut().zip(row).for_each(|(scale, weight)| *scale = scale.max(weight.abs() / LARGEST_WEIGHT));
    }
    let level = |(weight, scale): (&f32, &f32)| (weight / scale + 0.5f32.copysign(*weight)) as i8 as u8;
    let mut levels = Vec::with_capacity(weights.len());
    weights.chunks_exact(outputs).for_each(|row| levels.extend(row.iter().zip(&scales).map(level)));
    (levels, scales)
}

fn last(value: &str) -> String {
    format!("{value}/channels_last")
}
