"""Fetches a Llama model, and turns it into an 8-bit graph for ONNX Runtime, without torch."""

import hashlib
import shutil
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx
from filelock import FileLock
from huggingface_hub import cached_assets_path
from numpy.typing import NDArray
from onnx import TensorProto, external_data_helper, helper, numpy_helper
from pydantic import BaseModel, ValidationError
from safetensors import safe_open

from hallucibot_guard.errors import InputError
from hallucibot_guard.inference.session import model_folder

GRAPH_VERSION = 1
BLOCK = 32
"""So many weights share a scale, as do their inputs. One scale for a row would lose too much,
because a few of a small LLM's activations are huge."""
CONTEXT = 4096
_MICROSOFT = ("MatMulNBits", "GroupQueryAttention", "QuickGelu")


class Shape(BaseModel, frozen=True):
    """What we read of a model's config.json. The literals refuse what the graph does not do."""

    model_type: Literal["llama"]
    hidden_act: Literal["silu"] = "silu"
    attention_bias: Literal[False] = False
    mlp_bias: Literal[False] = False
    rope_scaling: None = None
    rope_theta: float
    rms_norm_eps: float
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    tie_word_embeddings: bool = False
    eos_token_id: int | list[int]

    @property
    def head_size(self) -> int:
        return self.hidden_size // self.num_attention_heads


def fetch(model: str) -> Path:
    """The small files come first, so that a model which we cannot run costs no long download."""
    source = model_folder(model, ["*.json"], download=True)
    try:
        Shape.model_validate_json((source / "config.json").read_bytes())
    except ValidationError as error:
        field = "".join(map(str, error.errors()[0]["loc"][:1])) or "content"
        raise InputError(
            f"the demo runs only plain Llama models, and the {field} in the config.json of "
            f"'{model}' does not fit. Serve it yourself, and give its URL as --upstream"
        ) from None
    return model_folder(model, ["*.json", "*.jinja", "*.safetensors"], download=True)


def prepare(source: Path) -> Path:
    """The folder with the graph. It is named for the weights, so new ones are converted anew."""
    weights = sorted(path.resolve() for path in source.glob("*.safetensors"))
    if not weights:
        raise InputError(f"{source} has no weights in the safetensors format")
    made_from = GRAPH_VERSION, [(str(path), path.stat().st_mtime_ns) for path in weights]
    name = hashlib.sha256(ascii(made_from).encode()).hexdigest()[:16]
    target = cached_assets_path("hallucibot", "demo") / name
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            partial = target.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            shape = Shape.model_validate_json((source / "config.json").read_bytes())
            _convert(source, partial, shape)
            partial.rename(target)
    return target


class _Graph:
    """Each constant goes to disk at once, so that the model is never whole in memory."""

    def __init__(self, source: Path, target: Path, shape: Shape) -> None:
        self.target, self.shape = target, shape
        self.files = {
            name: path
            for path in source.glob("*.safetensors")
            for name in safe_open(path, "numpy").keys()  # type: ignore[no-untyped-call]  # noqa: SIM118
        }
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def weight(self, name: str) -> NDArray[np.float32]:
        with safe_open(self.files[f"{name}.weight"], "numpy") as file:
            return np.asarray(file.get_tensor(f"{name}.weight"), np.float32)

    def constant(self, values: NDArray[Any]) -> str:
        tensor = numpy_helper.from_array(values, f"constant{len(self.constants)}")
        external_data_helper.set_external_data(tensor, "weights.bin")
        external_data_helper.save_external_data(tensor, str(self.target))
        tensor.ClearField("raw_data")
        # Protobuf frees a cleared field only with its message.
        self.constants.append(TensorProto.FromString(tensor.SerializeToString()))
        return str(tensor.name)

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        domain = "com.microsoft" if operator in _MICROSOFT else ""
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def norm(self, value: str, name: str) -> str:
        scale, epsilon = self.constant(self.weight(name)), self.shape.rms_norm_eps
        return self.add("SimplifiedLayerNormalization", value, scale, epsilon=epsilon)

    def linear(self, value: str, name: str) -> str:
        weight = self.weight(name)
        rows, columns = weight.shape
        blocks = weight.reshape(rows, -1, BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
        codes = (blocks / scales[..., None] + 128.5).astype(np.uint8)
        sizes = {"K": columns, "N": rows, "bits": 8, "block_size": BLOCK}
        stored = self.constant(codes), self.constant(scales.ravel())
        return self.add("MatMulNBits", value, *stored, accuracy_level=4, **sizes)

    def attention(self, value: str, layer: int, rotation: list[str]) -> str:
        name, shape = f"model.layers.{layer}.self_attn", self.shape
        attended = self.add(
            "GroupQueryAttention",
            *(self.linear(value, f"{name}.{part}_proj") for part in "qkv"),
            *(f"past{2 * layer}", f"past{2 * layer + 1}", "last_place", "length", *rotation),
            num_heads=shape.num_attention_heads,
            kv_num_heads=shape.num_key_value_heads,
            do_rotary=1,
        )
        self.nodes[-1].output.extend([f"present{2 * layer}", f"present{2 * layer + 1}"])
        return self.linear(attended, f"{name}.o_proj")

    def feed_forward(self, value: str, layer: int) -> str:
        name = f"model.layers.{layer}.mlp"
        gate = self.add("QuickGelu", self.linear(value, f"{name}.gate_proj"), alpha=1.0)  # SiLU
        gated = self.add("Mul", gate, self.linear(value, f"{name}.up_proj"))
        return self.linear(gated, f"{name}.down_proj")


def _convert(source: Path, target: Path, shape: Shape) -> None:
    """The graph takes new tokens and the past keys and values. It gives the log-probabilities of
    the next token, and the keys and values so far."""
    graph, half = _Graph(source, target, shape), shape.head_size // 2
    angles = np.outer(np.arange(CONTEXT), shape.rope_theta ** (-np.arange(half) / half))
    rotation = [graph.constant(turn(angles).astype(np.float32)) for turn in (np.cos, np.sin)]
    embeddings = graph.constant(graph.weight("model.embed_tokens").astype(np.float16))
    state = graph.add("Cast", graph.add("Gather", embeddings, "ids"), to=TensorProto.FLOAT)
    for layer in range(shape.num_hidden_layers):
        normed = graph.norm(state, f"model.layers.{layer}.input_layernorm")
        state = graph.add("Add", state, graph.attention(normed, layer, rotation))
        normed = graph.norm(state, f"model.layers.{layer}.post_attention_layernorm")
        state = graph.add("Add", state, graph.feed_forward(normed, layer))
    last = graph.add("Gather", state, graph.add("Constant", value_int=-1), axis=1)
    head = "model.embed_tokens" if shape.tie_word_embeddings else "lm_head"
    logprobs = graph.add("LogSoftmax", graph.linear(graph.norm(last, "model.norm"), head))

    value, caches = helper.make_tensor_value_info, range(2 * shape.num_hidden_layers)
    cached = [1, shape.num_key_value_heads, None, shape.head_size]
    inputs = [
        value("ids", TensorProto.INT64, [1, None]),
        value("last_place", TensorProto.INT32, [1]),
        value("length", TensorProto.INT32, []),
        *(value(f"past{each}", TensorProto.FLOAT, cached) for each in caches),
    ]
    names = [logprobs, *(f"present{each}" for each in caches)]
    outputs = [value(name, TensorProto.FLOAT, None) for name in names]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "llama", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )
    onnx.save(model, target / "model.onnx")
