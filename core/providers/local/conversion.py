"""Converting SmolLM3's published weights to an 8-bit GGUF file, since Ollama cannot import them itself."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

_ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3
_BF16, _Q8 = gguf.GGMLQuantizationType.BF16, gguf.GGMLQuantizationType.Q8_0
# Rows converted at a time, which keeps the embedding table from taking a gigabyte as floats.
_ROWS = 4096
# The GGUF key for each entry of config.json.
_HYPERPARAMETERS = {
    "num_hidden_layers": gguf.Keys.LLM.BLOCK_COUNT,
    "max_position_embeddings": gguf.Keys.LLM.CONTEXT_LENGTH,
    "hidden_size": gguf.Keys.LLM.EMBEDDING_LENGTH,
    "intermediate_size": gguf.Keys.LLM.FEED_FORWARD_LENGTH,
    "num_attention_heads": gguf.Keys.Attention.HEAD_COUNT,
    "num_key_value_heads": gguf.Keys.Attention.HEAD_COUNT_KV,
    "rms_norm_eps": gguf.Keys.Attention.LAYERNORM_RMS_EPS,
    "rope_theta": gguf.Keys.Rope.FREQ_BASE,
}


def convert(folder: Path, target: Path) -> Iterator[tuple[int, int]]:
    """Write the model in `folder` to `target`, yielding the tensors done and their total after each."""
    config = json.loads((folder / "config.json").read_bytes())
    tensors = {
        name: tensor
        for shard in sorted(folder.glob("*.safetensors"))
        for name, tensor in SafetensorsLocal(shard).tensors.items()
    }
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[_ARCHITECTURE])
    try:
        _describe(writer, config, tensors)
        _add_vocabulary(writer, folder)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        head_size = config["hidden_size"] // config["num_attention_heads"]
        for done, (name, tensor) in enumerate(tensors.items(), 1):
            writer.write_tensor_data(_converted(name, tensor, head_size))
            yield done, len(tensors)
    finally:
        writer.close()


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any], tensors: dict[str, LocalTensor]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    for entry, key in _HYPERPARAMETERS.items():
        add = writer.add_float32 if isinstance(config[entry], float) else writer.add_uint32
        add(key.format(arch=writer.arch), config[entry])
    names = gguf.get_tensor_name_map(_ARCHITECTURE, config["num_hidden_layers"])
    for name, tensor in tensors.items():
        kind = _Q8 if len(tensor.shape) > 1 else gguf.GGMLQuantizationType.F32
        length = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind)))
        known_as = names.get_name(name, try_suffixes=[".weight"]) or name
        writer.add_tensor_info(known_as, tensor.shape, np.dtype(np.float32), length, kind)


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    tokens = sorted(ids, key=ids.get)
    # Ollama hides control tokens from the reply, so <tool_call> and <think> must not be among them.
    kinds = {
        text: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for text, token in added.items()
    }
    writer.add_tokenizer_model("gpt2")
    # llama.cpp's name for the way that this tokenizer splits words.
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(text, gguf.TokenType.NORMAL) for text in tokens])
    special = gguf.SpecialVocab(folder, load_merges=True)
    special.add_special_token["bos"], special.chat_template = False, None
    special.add_to_gguf(writer, quiet=True)


def _converted(name: str, tensor: LocalTensor, head_size: int) -> NDArray[Any]:
    stored = np.asarray(tensor.mmap_bytes()).reshape(*tensor.shape[:-1], -1)
    if stored.ndim == 1:
        return gguf.dequantize(stored, _BF16)
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        stored = stored[rotary_order(len(stored), head_size)]
    chunks = (stored[start : start + _ROWS] for start in range(0, len(stored), _ROWS))
    return np.concatenate([gguf.quantize(gguf.dequantize(chunk, _BF16), _Q8) for chunk in chunks])


def rotary_order(rows: int, head_size: int) -> list[int]:
    """The order of a query or key matrix's rows in GGUF, which puts the two rows of a rotated pair together.

    As published, a head has the first row of every pair, and then the second of every pair.
    """
    half = head_size // 2
    return [
        head + pair + offset
        for head in range(0, rows, head_size)
        for pair in range(half)
        for offset in (0, half)
    ]
