"""Fetches SmolLM2-135M-Instruct and writes it as GGUF, without the gigabytes of PyTorch that llama.cpp's converter needs."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

names = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
*settings, weights = [Path(hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", name)) for name in names]
config, tokenizer, _ = [json.loads(path.read_text()) for path in settings]
heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]

out = gguf.GGUFWriter(sys.argv[1], "llama")
out.add_block_count(config["num_hidden_layers"])
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(heads)
out.add_head_count_kv(shared_heads)
out.add_layer_norm_rms_eps(config["rms_norm_eps"])
out.add_rope_freq_base(config["rope_theta"])

tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(tokens)
out.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
gguf.SpecialVocab(weights.parent, load_merges=True).add_to_gguf(out)

tensor_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in load_file(weights).items():
    # llama.cpp rotates neighbouring rows of each head, where transformers pairs its two halves.
    if count := {"q_proj": heads, "k_proj": shared_heads}.get(name.split(".")[-2]):
        tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    tensor = tensor.astype("float16" if tensor.ndim == 2 else "float32")
    out.add_tensor(tensor_names.get_name(name, try_suffixes=[".weight"]), tensor)

out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
