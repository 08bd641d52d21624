"""A summary as text: a row for each operator, then totals and signatures."""

from collections.abc import Iterator, Sequence

from chef.errors import count, printable
from chef.inspection.show import captions
from chef.inspection.show.summary import Record

_HEADINGS = ("", "operator", "reads", "gives", "scale, zero", "bytes", "multiply-adds", "options", "name")
_RIGHT_ALIGNED = (0, 5, 6)
_WIDEST = 48  # a longer cell pushes the rest of its own row aside, and not every row


def as_table(summary: Record) -> str:
    lines = []
    for number, graph in enumerate(summary["graphs"]):
        lines += [f'graph {number} "{graph["name"]}"', *_aligned([_HEADINGS, *_rows(graph)]), ""]
    totals = summary["totals"]
    lines.append(
        f"{count(totals['operators'], 'operator')}, {count(totals['tensors'], 'tensor')},"
        f" {count(totals['weight_bytes'], 'byte')} of weights, {count(totals['multiply_adds'], 'multiply-add')}"
    )
    if totals["operator_types"]:
        lines.append(", ".join(f"{number:,} {name}" for name, number in totals["operator_types"].items()))
    for signature in summary["signatures"]:
        inputs, outputs = (
            ", ".join(f"{name}=#{number}" for name, number in signature[side].items()) for side in ("inputs", "outputs")
        )
        lines.append(f'signature "{signature["key"]}", graph {signature["graph"]}: {inputs} -> {outputs}')
    for noun, key in (("metadata", "metadata"), ("associated file", "associated_files")):
        lines += [f'{noun} "{entry["name"]}": {count(entry["bytes"], "byte")}' for entry in summary[key]]
    if summary["description"]:
        lines.append(f"description: {summary['description']}")
    return "".join(printable(line) + "\n" for line in lines)


def _rows(graph: Record) -> Iterator[Sequence[str]]:
    tensors = graph["tensors"]

    def given(number: int | None) -> tuple[str, str, str]:
        if number is None:
            return "null", "", ""
        return (
            f"#{number} {captions.typed(tensors[number])}",
            captions.quantization(tensors[number]),
            tensors[number]["label"],
        )

    for gives, quantization, name in map(given, graph["inputs"]):
        yield "", "input", "", gives, quantization, "", "", "", name
    for number, operator in enumerate(graph["operators"]):
        (gives, quantization, name), *more = [*map(given, operator["outputs"])] or [("", "", "")]
        reads = ", ".join(_operand(tensors, operand) for operand in operator["inputs"])
        costs = (
            "?" if cost is None else f"{cost:,}" * bool(cost)
            for cost in map(operator.get, ("weight_bytes", "multiply_adds"))
        )
        options = " ".join(captions.option_words(operator))
        yield str(number), captions.operator_title(operator), reads, gives, quantization, *costs, options, name
        for gives, quantization, name in more:
            yield "", "", "", gives, quantization, "", "", "", name
    for number in graph["outputs"]:
        yield "", "output", _operand(tensors, number), "", "", "", "", "", given(number)[2]


def _operand(tensors: Sequence[Record], number: int | None) -> str:
    """A computed one by its number; a constant by what it is."""
    if number is None:
        return "null"
    tensor = tensors[number]
    if tensor.get("is_variable"):
        return f"#{number} {captions.typed(tensor)}"
    if "bytes" not in tensor:
        return f"#{number}"
    if values := captions.small_values(tensor):
        return values
    quant = tensor.get("quantization")
    mark = "" if not quant else "/block" if quant["blockwise"] else "/ch" * (len(quant["scale"]) > 1)
    return captions.typed(tensor) + mark


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Leaves out the columns that have nothing under their heading."""
    columns = [[printable(cell) for cell in column] for column in zip(*rows)]
    padded = []
    for place, cells in enumerate(columns):
        if any(cells[1:]):
            width = max(len(cell) for cell in cells if len(cell) <= _WIDEST)
            padded.append([cell.rjust(width) if place in _RIGHT_ALIGNED else cell.ljust(width) for cell in cells])
    return ("  ".join(row).rstrip() for row in zip(*padded))
