"""Writes facenet.txt from facenet-pytorch with made-up weights, a safetensors file and two tiny ONNX models.

Run it in the environment of tools/benchmarks/environment.yml.
"""

from pathlib import Path

import numpy as np
import torch
from facenet_pytorch import InceptionResnetV1
from onnx import TensorProto, helper
from safetensors.torch import save_file

HERE = Path(__file__).parent
PAIRS = torch.tensor([[0, 1, 0], [2, 3, 0], [4, 1, 1], [5, 3, 1], [6, 7, 0], [4, 7, 1]])
MARGIN = 1.5


def made_up(name, *shape):
    """As tests/nodes/neural/made_up.hpp has it."""
    seed = 0
    for letter in name.encode():
        seed = (seed * 131 + letter) % 2**64
    mixed = np.uint64(seed) + np.arange(1, np.prod(shape) + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> 27)) * np.uint64(0x94D049BB133111EB)
    return torch.from_numpy((mixed >> 40).astype(np.float32) * np.float32(2**-23) - 1).view(shape)


def facenet():
    network = InceptionResnetV1(dropout_prob=0)
    state = {name: tensor for name, tensor in network.state_dict().items() if tensor.is_floating_point()}
    for name, tensor in state.items():
        values = made_up(name, *tensor.shape)
        if tensor.dim() > 1:
            tensor.copy_(values * ((5 if name.endswith("conv.weight") else 1) / tensor[0].numel()) ** 0.5)
        else:
            tensor.copy_(values * 0.2 + name.endswith(("bn.weight", "running_var")))
    photos = made_up("photos", 8, 3, 160, 160) * made_up("contrast", 8, 3, 1, 1) + made_up("brightness", 8, 3, 1, 1)
    lines = {"embeddings": network.eval()(photos[:2])}

    for name, tensor in state.items():
        if name.endswith(".bn.bias"):
            tensor.add_(tensor.sign() * 3)
    embeddings = network.train()(photos)
    distances = (embeddings[PAIRS[:, 0]] - embeddings[PAIRS[:, 1]]).norm(dim=1)
    attack = PAIRS[:, 2]
    lines["loss"] = ((1 - attack) * distances**2 + attack * (MARGIN - distances).clamp(min=0) ** 2).mean()
    lines["loss"].backward()
    for name, tensor in (state | {name: weights.grad for name, weights in network.named_parameters()}).items():
        lines[name] = tensor.flatten()[:: tensor.numel() // 4][:4]
    text = "".join(
        " ".join([name, *(f"{value:.6g}" for value in tensor.flatten().tolist())]) + "\n"
        for name, tensor in lines.items()
    )
    (HERE / "facenet.txt").write_text(text)


def channel_means(name, sides, axes):
    """Its outputs are the mean and the greatest value of each channel."""
    nodes = [
        helper.make_node(operator, ["face"], [output], axes=axes, keepdims=0)
        for operator, output in (("ReduceMean", "means"), ("ReduceMax", "peaks"))
    ]
    face = helper.make_tensor_value_info("face", TensorProto.FLOAT, ["batch", *sides])
    outputs = [helper.make_tensor_value_info(node.output[0], TensorProto.FLOAT, ["batch", 3]) for node in nodes]
    save_onnx(helper.make_graph(nodes, name, [face], outputs))


def brightness():
    """Its one output is the mean of all pixels."""
    node = helper.make_node("ReduceMean", ["face"], ["mean"], axes=[1, 2, 3], keepdims=0)
    face = helper.make_tensor_value_info("face", TensorProto.FLOAT, ["batch", 3, "height", "width"])
    mean = helper.make_tensor_value_info("mean", TensorProto.FLOAT, ["batch"])
    save_onnx(helper.make_graph([node], "brightness", [face], [mean]))


def save_onnx(graph):
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    (HERE / f"{graph.name}.onnx").write_bytes(model.SerializeToString())


def arrays():
    values = torch.arange(6).view(2, 3) / 2 - 1
    tensors = {name: values.to(getattr(torch, name)) for name in ("float16", "bfloat16", "float32", "float64")}
    save_file(tensors | {"counter": torch.tensor(7)}, HERE / "arrays.safetensors", {"made by": "make_networks.py"})


if __name__ == "__main__":
    facenet()
    arrays()
    brightness()
    channel_means("channels_first", [3, 112, 112], [2, 3])
    channel_means("channels_last", [112, 112, 3], [1, 2])
