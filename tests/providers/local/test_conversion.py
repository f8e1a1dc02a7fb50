import json

import gguf
import numpy as np
import pytest

from naysay.providers.local.chat_template import ollama_template
from naysay.providers.local.conversion import convert, rotary_order

CONFIG = {
    "num_hidden_layers": 1,
    "max_position_embeddings": 64,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-6,
    "rope_theta": 5000.0,
    "eos_token_id": 3,
}
TOKENIZER = {
    "model": {"vocab": {"b": 1, "a": 0, "ab": 2}, "merges": [["a", "b"]]},
    "added_tokens": [
        {"id": 4, "content": "<tool_call>", "special": False},
        {"id": 3, "content": "<|im_end|>", "special": True},
    ],
}
SHAPES = {
    "model.embed_tokens.weight": (5, 32),
    "model.layers.0.self_attn.k_proj.weight": (16, 32),
    "model.norm.weight": (32,),
}


@pytest.fixture
def weights(tmp_path):
    """A tiny model as it is published. Whole numbers under 128 are exact in 16 bits."""
    draw = np.random.default_rng(1)
    made = {name: draw.integers(-127, 128, shape).astype(np.float32) for name, shape in SHAPES.items()}
    header, body = {}, b""
    for name, values in made.items():
        data = (values.view(np.uint32) >> 16).astype("<u2").tobytes()
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": [len(body), len(body + data)]}
        body += data
    head = json.dumps(header).encode()
    (tmp_path / "model.safetensors").write_bytes(len(head).to_bytes(8, "little") + head + body)
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    (tmp_path / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    return list(made.values())


def test_the_converted_model_holds_the_same_weights_and_tokens(weights, tmp_path):
    assert list(convert(tmp_path, tmp_path / "model.gguf")) == [(1, 3), (2, 3), (3, 3)]
    read = gguf.GGUFReader(tmp_path / "model.gguf")
    found = {tensor.name: gguf.dequantize(tensor.data, tensor.tensor_type) for tensor in read.tensors}
    embedding, keys, norm = weights
    assert np.allclose(found["token_embd.weight"], embedding, atol=0.6)
    assert np.allclose(found["blk.0.attn_k.weight"], keys[rotary_order(16, 8)], atol=0.6)
    assert np.array_equal(found["output_norm.weight"], norm)
    assert read.fields["tokenizer.ggml.tokens"].contents() == ["a", "b", "ab", "<|im_end|>", "<tool_call>"]
    assert read.fields["tokenizer.ggml.token_type"].contents() == [1, 1, 1, 3, 4]
    assert read.fields["tokenizer.ggml.merges"].contents() == ["a b"]
    assert read.fields["smollm3.rope.freq_base"].contents() == 5000


def test_the_rows_of_a_rotated_pair_come_together_within_each_head():
    assert rotary_order(8, 4) == [0, 2, 1, 3, 4, 6, 5, 7]


def test_ollama_gets_the_models_own_wording(tmp_path):
    published = tmp_path / "chat_template.jinja"
    published.write_text(
        "Mode /no_think. {{ messages[0].content }}{% for tool in tools %} Use {{ tool }}{% endfor %}"
        "{% generation %}{% endgeneration %}"
    )
    with_tools, without = ollama_template(published).split("<|im_end|>\n")[:2]
    assert "{{ .System }} Use {{ range" in with_tools
    assert without == "{{ else }}Mode {{ if .Think }}/think{{ else }}/no_think{{ end }}. {{ .System }}"
