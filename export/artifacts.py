"""Writing a torch module as the files that the runtimes load: ONNX in one precision, and OpenVINO IR beside it."""

import argparse
import logging
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Self

import onnx
import openvino
import torch
from torch import Tensor, nn

from edgelayout.runtime.ov import read_onnx
from export import quantise

# The oldest ONNX Runtime that the package accepts reads these.
OPSET, IR_VERSION = 18, 9


class Precision(StrEnum):
    FP32 = "fp32"
    INT8 = "int8"  # weights and arithmetic
    INT8_WEIGHTS = "int8-weights"  # the size of int8, the arithmetic and speed of fp32


class Artifacts(NamedTuple):
    """Which files to write. A model folder holds one precision."""

    precision: Precision = Precision.FP32
    openvino: bool = False

    @staticmethod
    def make_parser(description: str | None, default: Precision = Precision.INT8) -> argparse.ArgumentParser:
        """The options that every `to_onnx` command has."""
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("run", type=Path, help="folder of a training run")
        parser.add_argument("out", type=Path, help="model folder to write")
        parser.add_argument(
            "--precision", type=Precision, choices=list(Precision), default=default, help="default: %(default)s"
        )
        parser.add_argument(
            "--fp32", dest="precision", action="store_const", const=Precision.FP32, help="short for --precision fp32"
        )
        parser.add_argument("--openvino", action="store_true", help="also write OpenVINO IR, which loads sooner")
        return parser

    @classmethod
    def from_options(cls, options: argparse.Namespace) -> Self:
        return cls(options.precision, options.openvino)

    def write(
        self,
        module: nn.Module,
        example: Mapping[str, Tensor],
        outputs: Sequence[str],
        path: Path,
        *,
        dynamic: Mapping[str, Iterable[int]] | None = None,
        calibration: Iterable[quantise.Inputs] | None = None,
        keep_float: Collection[str] = (),
        weights_only: Collection[str] = (),
    ) -> None:
        """Export `module(**example)` to `path`, an ONNX file of less than 2 GB.

        `dynamic` lists, by input, the axes whose size varies; without it, the first axis of each does. The example
        needs a size of 2 or more on them.

        In int8, linear layers scale their input anew on each call. Convolutions need fixed scales, which come from
        `calibration`, a few dozen real inputs; without it only their weights are int8.

        The last two name submodules, as `named_modules` does, and cover all that lies within them. Those in
        `keep_float` stay in fp32, on a GPU too. Those in `weights_only` have int8 weights and float arithmetic.
        """
        if unknown := {*keep_float, *weights_only} - dict(module.named_modules(remove_duplicate=False)).keys():
            raise ValueError(f"{type(module).__name__} has no submodule {min(unknown)!r}.")
        model = _trace(module, example, outputs, dynamic or dict.fromkeys(example, (0,)))
        exact, float_arithmetic = _nodes_within(model, keep_float), _nodes_within(model, weights_only)
        _forget_origin(model.graph)
        if self.precision == Precision.INT8:
            if calibration is not None:
                model = quantise.convolutions(model, calibration, exact | float_arithmetic)
            model = quantise.linear_layers(model, exact | float_arithmetic)
        if self.precision != Precision.FP32:
            quantise.weights(model, exact)
        path.parent.mkdir(parents=True, exist_ok=True)
        onnx.save(model, path)
        # The runtime prefers IR, so that of an earlier export must not outlive it.
        for suffix in ".xml", ".bin":
            path.with_suffix(suffix).unlink(missing_ok=True)
        if self.openvino:
            openvino.save_model(read_onnx(path), path.with_suffix(".xml"), compress_to_fp16=False)


def _trace(
    module: nn.Module, example: Mapping[str, Tensor], outputs: Sequence[str], dynamic: Mapping[str, Iterable[int]]
) -> onnx.ModelProto:
    shapes = {name: dict.fromkeys(dynamic.get(name, ()), torch.export.Dim.DYNAMIC) or None for name in example}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        traced = torch.export.export(module.eval(), (), dict(example), dynamic_shapes=shapes)
        program = torch.onnx.export(
            traced, input_names=list(example), output_names=list(outputs), opset_version=OPSET, verbose=False
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    model.ir_version = IR_VERSION
    return model


def _nodes_within(model: onnx.ModelProto, submodules: Collection[str]) -> set[str]:
    """The exporter notes on each node the submodules that were running, as "/name: type/name: type"."""
    return {
        node.name
        for node in model.graph.node
        for note in node.metadata_props
        if note.key == "namespace" and any(f"/{name}{end}" in note.value for name in submodules for end in ":.")
    }


def _forget_origin(graph: onnx.GraphProto) -> None:
    """The exporter records stack traces, with the paths of the machine that it ran on."""
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                _forget_origin(attribute.g)
