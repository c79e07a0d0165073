"""Convert a SmolLM2 model on Hugging Face to a GGUF file: to_gguf.py REPOSITORY OUTPUT [TYPE].

TYPE is Q8_0 unless given. BF16 keeps the weights as they are.
llama.cpp's own converter is not in its conda package, and needs torch.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

Json = dict[str, Any]
Weights = NDArray[np.float32]


def download_json(repository: str, name: str) -> Json:
    parsed: Json = json.loads(Path(hf_hub_download(repository, name)).read_bytes())
    return parsed


def add_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Json, config: Json) -> None:
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    special = {added["content"] for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def read_tensors(path: Path) -> Iterator[tuple[str, Weights]]:
    """Read safetensors by hand, since numpy has no bfloat16: it is the top half of a float32."""
    content = path.read_bytes()
    data_start = 8 + int.from_bytes(content[:8], "little")
    header: Json = json.loads(content[8:data_start])
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, and only BF16 is supported")
        start, end = entry["data_offsets"]
        halves = np.frombuffer(content, "<u2", (end - start) // 2, data_start + start)
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def pair_rows(weights: Weights, heads: int) -> Weights:
    """llama.cpp rotates neighbouring rows together, where transformers pairs a head's halves."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, -1, columns).swapaxes(1, 2).reshape(rows, columns)


def add_tensors(writer: gguf.GGUFWriter, path: Path, config: Json, matrix_type: str) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_tensors(path):
        if "q_proj" in name:
            weights = pair_rows(weights, config["num_attention_heads"])
        elif "k_proj" in name:
            weights = pair_rows(weights, config["num_key_value_heads"])
        new_name = names.get_name(name, try_suffixes=[".weight"])
        if new_name is None:
            sys.exit(f"{name} is no part of a Llama model")
        kind = gguf.GGMLQuantizationType[matrix_type if weights.ndim > 1 else "F32"]
        writer.add_tensor(new_name, gguf.quants.quantize(weights, kind), raw_dtype=kind)


def main(repository: str, output: Path, matrix_type: str = "Q8_0") -> None:
    config = download_json(repository, "config.json")
    writer = gguf.GGUFWriter(output, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, download_json(repository, "tokenizer.json"), config)
    add_tensors(writer, Path(hf_hub_download(repository, "model.safetensors")), config, matrix_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
