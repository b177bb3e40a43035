//! A 3×3 convolution of each channel by itself. rten works it out one number at a time, which took a fifth of a
//! reading. With channels last, many go at once, and the matrix products on either side need no transposing.

use rten_onnx::onnx::{NodeProto, TensorProto};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::graph::{attribute, floats, ints, kind};

const LANES: usize = 16;

pub struct Depthwise {
    /// For each run of channels, its weights at the nine places.
    weights: Vec<[[f32; LANES]; 9]>,
    /// Rows of input for each row of output.
    stride: usize,
}

impl Depthwise {
    pub fn of(node: &NodeProto, kernel: &TensorProto) -> Option<Self> {
        let ([channels, 1, 3, 3], [stride @ 1..=2, 1]) = (&kernel.dims[..], ints(node, "strides")) else { return None };
        let is_plain = kind(node) == "Conv"
            && attribute(node, "group")?.i == Some(*channels)
            && ints(node, "pads") == [1; 4]
            && ints(node, "dilations").iter().all(|&dilation| dilation == 1)
            && (*channels as usize).is_multiple_of(LANES);
        let by_channel = floats(kernel).filter(|_| is_plain)?;
        let turn = |run: &[f32]| std::array::from_fn(|place| std::array::from_fn(|lane| run[lane * 9 + place]));
        Some(Self { weights: by_channel.chunks_exact(LANES * 9).map(turn).collect(), stride: *stride as usize })
    }

    /// Takes and gives one picture, by row, column and channel.
    pub fn apply(&self, input: NdTensor<f32, 4>) -> NdTensor<f32, 4> {
        let [_, height, width, channels] = input.shape();
        let (rows, runs, input) = (height.div_ceil(self.stride), self.weights.len(), input.into_data());
        let (input, border) = (input.as_chunks::<LANES>().0, vec![[0.0; LANES]; runs]);
        let mut output = Vec::with_capacity(rows * width * runs);
        for (y, x) in (0..height).step_by(self.stride).flat_map(|y| (0..width).map(move |x| (y, x))) {
            let around: [_; 9] = std::array::from_fn(|place| {
                let (y, x) = ((y + place / 3).wrapping_sub(1), (x + place % 3).wrapping_sub(1));
                if y < height && x < width { &input[(y * width + x) * runs..][..runs] } else { &border[..runs] }
            });
            output.extend(self.weights.iter().enumerate().map(|(run, weights)| {
                let mut sums = [0.0; LANES];
                for (pixel, weights) in around.iter().zip(weights) {
                    sums = std::array::from_fn(|lane| sums[lane] + pixel[run][lane] * weights[lane]);
                }
                sums
            }));
        }
        NdTensor::from_data([1, rows, width, channels], output.into_flattened())
    }
}
