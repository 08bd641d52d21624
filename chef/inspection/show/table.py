"""A summary as text: a row for each operator, then totals and signatures."""

from collections.abc import Iterator, Sequence

from chef.errors import count
from chef.inspection.show import captions
from chef.inspection.show.layout import Column, aligned, wrapped
from chef.inspection.show.metadata import metadata_lines
from chef.inspection.show.summary import Record

_COLUMNS = (
    Column("", is_number=True),
    Column("operator"),
    Column("reads", yields=5, below="reads {}"),
    Column("gives", yields=6, below="gives {}"),
    Column("scale, zero", yields=4, below="scale, zero: {}"),
    Column("bytes", is_number=True, yields=3, below="{} bytes"),
    Column("multiply-adds", is_number=True, yields=2, below="{} multiply-adds"),
    Column("options", yields=1),
    Column("name"),
)


def as_table(summary: Record, width: int | None = None) -> str:
    lines = []
    for number, graph in enumerate(summary["graphs"]):
        lines += [*wrapped(f'graph {number} "{graph["name"]}"', width), *aligned(_COLUMNS, _rows(graph), width), ""]
    lines += [line for note in _notes(summary) for line in wrapped(note, width)]
    return "".join(f"{line}\n" for line in lines)


def _notes(summary: Record) -> Iterator[str]:
    totals = summary["totals"]
    yield (
        f"{count(totals['operators'], 'operator')}, {count(totals['tensors'], 'tensor')},"
        f" {count(totals['weight_bytes'], 'byte')} of weights, {count(totals['multiply_adds'], 'multiply-add')}"
    )
    if totals["operator_types"]:
        yield ", ".join(f"{number:,} {name}" for name, number in totals["operator_types"].items())
    for signature in summary["signatures"]:
        inputs, outputs = (
            ", ".join(f"{name}=#{number}" for name, number in signature[side].items()) for side in ("inputs", "outputs")
        )
        yield f'signature "{signature["key"]}", graph {signature["graph"]}: {inputs} -> {outputs}'
    for entry in summary["metadata"]:
        yield from metadata_lines(entry)
    for entry in summary["associated_files"]:
        yield f'associated file "{entry["name"]}": {count(entry["bytes"], "byte")}'
    if summary["description"]:
        yield f"description: {summary['description']}"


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
