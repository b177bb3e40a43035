//! How near two texts are in meaning, by MiniLM sentence embeddings.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use lru::LruCache;
use rten::{Model, ModelOptions};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use rten_text::models::{Model as _, WordPiece};

use super::words::Words;
use crate::{Error, Hub, ModelFile, Result};

const REPO: &str = "Xenova/all-MiniLM-L6-v2";
pub(crate) const MODEL: ModelFile =
    ModelFile { local: "minilm/model.onnx", repo: REPO, path: "onnx/model_quantized.onnx" };
pub(crate) const VOCABULARY: ModelFile = ModelFile { local: "minilm/vocab.txt", repo: REPO, path: "vocab.txt" };
const CACHED_TEXTS: NonZeroUsize = NonZeroUsize::new(8192).unwrap();
const MAX_WORDS: usize = 12;

pub struct Encoder {
    model: Model,
    pieces: WordPiece,
    cache: Mutex<LruCache<String, Arc<[f32]>>>,
}

impl Encoder {
    pub fn load(hub: &Hub) -> Result<Self> {
        let broken = |path: &Path, why: String| Error::Embedder { path: path.to_owned(), why };
        let (model, vocabulary) = (hub.fetch(&MODEL)?, hub.fetch(&VOCABULARY)?);
        let pieces = std::fs::read_to_string(&vocabulary).map_err(|e| broken(&vocabulary, e.to_string()))?;
        let encoder = Self {
            model: ModelOptions::with_all_ops()
                .prepack_weights(true)
                .load_file(&model)
                .map_err(|e| broken(&model, e.to_string()))?,
            pieces: WordPiece::from_vocab(pieces.lines().map(str::to_owned).zip(0..).collect(), Default::default()),
            cache: Mutex::new(LruCache::new(CACHED_TEXTS)),
        };
        encoder.run("ready").map_err(|e| broken(&model, e.to_string()))?;
        Ok(encoder)
    }

    /// The cosine of the two embeddings. Text that the model cannot take is like nothing else.
    pub fn similarity(&self, a: &Words, b: &Words) -> f64 {
        self.embed(a).iter().zip(self.embed(b).iter()).map(|(a, b)| a * b).sum::<f32>().into()
    }

    fn embed(&self, text: &Words) -> Arc<[f32]> {
        let text = text.iter().take(MAX_WORDS).collect::<Vec<_>>().join(" ");
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.get_or_insert_ref(&text, || self.run(&text).unwrap_or_default().into()).clone()
    }

    /// One text at a time: the network quantises over its whole input, so in a batch a text's embedding would
    /// depend on its neighbours, and a replay on what happened to be cached.
    fn run(&self, text: &str) -> Result<Vec<f32>, Box<dyn std::error::Error>> {
        let mut ids = Vec::new();
        for word in ["[CLS]"].into_iter().chain(text.split(' ')).chain(["[SEP]"]) {
            ids.extend(self.pieces.encode(word)?.into_iter().map(|id| id as i32));
        }
        let shape = [1, ids.len()];
        let inputs = vec![
            (self.model.node_id("input_ids")?, NdTensor::from_data(shape, ids).into()),
            (self.model.node_id("attention_mask")?, NdTensor::full(shape, 1).into()),
            (self.model.node_id("token_type_ids")?, NdTensor::full(shape, 0).into()),
        ];
        let [tokens] = self.model.run_n(inputs, [self.model.node_id("last_hidden_state")?], None)?;
        let tokens: NdTensor<f32, 3> = tokens.try_into()?;
        let [_, count, width] = tokens.shape();
        let sum: Vec<f32> = (0..width).map(|at| (0..count).map(|token| tokens[[0, token, at]]).sum()).collect();
        let length = sum.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::EPSILON);
        Ok(sum.into_iter().map(|x| x / length).collect())
    }
}
