"""Downloads a Llama-shaped model from Hugging Face and writes it as GGUF.

conda-forge's llama.cpp has no converter, and llama.cpp's own needs PyTorch. This one needs numpy, and handles just
what SmolLM2 uses: one file of bfloat16 weights and a byte-level BPE tokenizer.

Usage: to-gguf.py MODEL OUT.gguf
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

name, out = sys.argv[1:]
folder = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
config, tokenizer, chat = (
    json.loads((folder / file).read_text()) for file in ("config.json", "tokenizer.json", "tokenizer_config.json")
)
if config["model_type"] != "llama":
    sys.exit(f"{name} is not a Llama-shaped model; convert it with llama.cpp's own tool and set GGUF")

heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
writer = gguf.GGUFWriter(out, "llama")
writer.add_name(name)
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
special = {token["content"] for token in tokenizer["added_tokens"]}
tokens = sorted(vocabulary, key=vocabulary.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(chat["chat_template"])

# A safetensors file is the length of its header, the header as JSON, and then the data.
data = (folder / "model.safetensors").read_bytes()
start = 8 + int.from_bytes(data[:8], "little")
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for key, entry in json.loads(data[8:start]).items():
    if key == "__metadata__":
        continue
    if entry["dtype"] != "BF16":
        sys.exit(f"{key} is {entry['dtype']}, not BF16")
    first, last = entry["data_offsets"]
    halves = np.frombuffer(data[start + first : start + last], np.uint16)
    weights = (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
    # Transformers rotates the two halves of each head together, and llama.cpp rotates neighbouring pairs.
    rotated = heads if "q_proj" in key else kv_heads if "k_proj" in key else 0
    if rotated:
        weights = weights.reshape(rotated, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(entry["shape"])
    writer.add_tensor(
        names.get_name(key, try_suffixes=(".weight",)), weights.astype(np.float16) if weights.ndim == 2 else weights
    )

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
