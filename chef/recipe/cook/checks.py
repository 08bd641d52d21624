"""The checks that need no op's rules: every value exists before it is used, and each tensor is sound by itself."""

import math
from collections.abc import Mapping

from chef import limits
from chef.analysis import uses
from chef.analysis.overwrites import overwrites
from chef.errors import ChefError, count, quoted
from chef.model import Operator, Quantization, Tensor
from chef.ops.registry import chef_of
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.draft import Draft


def check_dataflow(draft: Draft, tflchef: bool) -> None:
    graph, findings = draft.graph, draft.findings
    producers, fed = uses.producers(graph), set(graph.inputs)

    # An op that chef does not know may list its scratch space among its operands, as an accelerator's does.
    scratch = {t for op in graph.operators if not chef_of(op).has_rules for t in op.inputs if t not in producers}

    def require_values(tensor: Tensor | None, path: FieldPath, step: int) -> None:
        if tensor is None or tensor in fed or tensor in scratch or tensor.is_variable or draft.has_data(tensor):
            return
        if tensor not in producers and tensor.size and not tensor.type.is_opaque:
            reason = "it is no input of the graph, has no filler, and nothing produces it"
            findings.wrong(path, f"{quoted(tensor.name)} has no values: {reason}")
        elif producers.get(tensor, -1) >= step:
            findings.wrong(path, f"{quoted(tensor.name)} is used before operation {producers[tensor]} produces it")

    for index, operator in enumerate(graph.operators):
        path = (*draft.path, "operation", index)
        for position, tensor in enumerate(operator.inputs):
            require_values(tensor, (*path, "input", position), index)
        for position, tensor in enumerate(operator.outputs):
            if tensor is None or tensor.is_variable:
                continue
            if producers[tensor] != index or (len(operator.outputs) < 64 and tensor in operator.outputs[:position]):
                clash = f"is also a result of operation {producers[tensor]}"
            else:
                clash = (
                    "is an input of the graph" if tensor in fed else "has a filler" if draft.has_data(tensor) else ""
                )
            if clash:
                findings.wrong((*path, "output", position), f"its result {quoted(tensor.name)} {clash}")
    for position, tensor in enumerate(graph.outputs):
        require_values(tensor, (*draft.path, "output", position), len(graph.operators))
    for side, tensors in (("input", graph.inputs), ("output", graph.outputs if tflchef else [])):
        for position, tensor in enumerate(tensors):
            if tensor and draft.has_data(tensor):
                report = findings.wrong if tflchef else findings.warn
                report(
                    (*draft.path, side, position), f"{quoted(tensor.name)} has a filler, and is an {side} of the graph"
                )


def warn_of_unused(draft: Draft) -> None:
    used = uses.used_tensors(draft.graph).union(*(tensor.block_parameters() for tensor in draft.graph.tensors))
    for tensor, (path, _) in draft.declared.items():
        if tensor not in used:
            draft.findings.warn(path, "nothing uses it", "unused")


def operation_paths(draft: Draft) -> dict[Operator | Tensor | None, FieldPath]:
    """By operator and by result. Ask before lowering, which keeps at least one of the two."""
    paths: dict[Operator | Tensor | None, FieldPath] = {}
    for index, operator in enumerate(draft.graph.operators):
        paths |= dict.fromkeys([operator, *filter(None, operator.outputs)], (*draft.path, "operation", index))
    return paths


def warn_of_overwrites(draft: Draft, paths: Mapping[Operator | Tensor | None, FieldPath]) -> None:
    """On the finished graph, since lowering and `precision` add and remove operators."""
    if not (first_of_writer := {found.writer: found for found in reversed(overwrites(draft.graph))}):
        return
    # An operator that the build added belongs to the operation that its result goes on to.
    places = dict(paths)
    for operator in reversed(draft.graph.operators):
        path = next((places[key] for key in (operator, *operator.outputs) if key in places), draft.path)
        places[operator] = path
        places |= {tensor: path for tensor in operator.inputs if tensor and tensor not in paths}
    for writer, lost, reader in reversed(first_of_writer.values()):
        name, path = quoted(lost.name), places[reader]
        later = f"operation {path[-1]}" if path != draft.path else f"a {chef_of(reader).name}"
        text = (
            f"LiteRT writes its result over {name}, whose memory its operand shares through a reshape, "
            f"so {later} gets wrong values\nMake {name} an output of the graph, or use it only before this operation."
        )
        draft.findings.warn(places[writer], text, "miscomputed")


def check_shapes(draft: Draft) -> None:
    findings = draft.findings
    for tensor, (path, _) in draft.declared.items():
        shape, signature = tensor.shape, tensor.shape_signature
        if min(shape, default=0) < -1:
            findings.wrong((*path, "shape"), f"the size {min(shape)} is negative; only -1 stands for one that may vary")
        if tensor.rank > limits.RANK:
            findings.wrong((*path, "shape"), str(limits.exceeded("rank", limits.RANK, "its shape")))
        if signature and (len(signature) != len(shape) or any(a not in (-1, b) for a, b in zip(signature, shape))):
            findings.warn((*path, "shape_signature"), f"its signature {list(signature)} does not fit {list(shape)}")


def check_encodings(draft: Draft) -> None:
    """Quantization and sparsity, once inference has settled the types and shapes that they must fit."""
    for tensor, (path, operand) in draft.declared.items():
        if tensor.quant and tensor.quant.scale:
            _check_quantization(draft, (*path, "quant"), tensor, tensor.quant)
        if tensor.sparsity and operand.HasField("sparsity") and not tensor.external_buffer:
            try:
                tensor.sparsity.positions(tensor.shape, len(tensor.buffer.data) if tensor.buffer else 0)
            except ChefError as error:
                draft.findings.warn((*path, "sparsity"), str(error))


def _check_quantization(draft: Draft, path: FieldPath, tensor: Tensor, quant: Quantization) -> None:
    findings, scales, axis = draft.findings, len(quant.scale), quant.quantized_dimension
    if len(quant.zero_point) not in (1, scales):
        findings.wrong(path, f"it has {count(scales, 'scale')} and {count(len(quant.zero_point), 'zero point')}")
    if not 0 <= axis < max(tensor.rank, 1):
        if findings.arithmetic.checks_quantized_dimension:
            problem = f"quantized_dimension {axis} at rank {tensor.rank}"
            findings.warn(path, f"{findings.arithmetic.runtime} refuses {problem}", "refused")
    elif scales > 1 and (slices := tensor.shape[axis] if tensor.rank else 1) != scales:
        findings.wrong(path, f"it has {scales:,} scales, and dimension {axis} of {list(tensor.shape)} has {slices:,}")
    if tensor.type.is_integer:
        if not all(0 < scale < math.inf for scale in quant.scale):
            findings.warn((*path, "scale"), "a scale must be positive and finite")
        low, high = tensor.type.range
        if quant.zero_point and not low <= min(quant.zero_point) <= max(quant.zero_point) <= high:
            findings.warn((*path, "zero_point"), f"a zero point is outside the range of {tensor.type}, {low} to {high}")
