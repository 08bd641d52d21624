"""Draws the graphs that control flow calls.

What they compute matters little. Runtimes go wrong in the memory of the values that pass in and out, so those are also
handed on unchanged, swapped, repeated and left unused.
"""

from collections.abc import Callable, Sequence

from chef.model import Tensor
from chef.model.types import BOOL, INT32
from chef.ops.drawing import Draw, Instance, Operand, given

_DEEPEST = 2  # of calls within calls


def like(tensor: Tensor, constant: bool | None = None) -> Operand:
    return Operand(tensor.shape, tensor.type, constant=constant, scaled=tensor.is_quantized, quant=tensor.quant)


def drawn_arguments(draw: Draw) -> list[Tensor]:
    arguments = [x := draw.tensor(Operand(draw.input_shape(0, 4)))]
    for _ in range(draw.choice((0, 1, 2, 5), (3, 4, 2, 1))):
        kind = draw.choice(("alike", "same", "computed", "constant", "other"), (3, 2, 2, 1, 2))
        if kind == "same":
            arguments.append(draw.choice(arguments))
        elif kind == "computed":
            arguments.append(changed(draw, x))
        else:
            wanted = Operand(draw.shape(0, 2)) if kind == "other" else like(x, kind == "constant")
            arguments.append(draw.tensor(wanted))
    return arguments


def changed(draw: Draw, tensor: Tensor, other: Tensor | None = None) -> Tensor:
    """New values in the same form. Plain integers only get sums, which a few turns of a loop do not overflow."""
    if tensor.type == BOOL:
        return draw.operator("LogicalNot", Instance([tensor]))[0]
    is_counted = tensor.type.is_integer and not tensor.is_quantized
    if other or is_counted or not draw.chance(0.4):
        return draw.operator("Add", Instance([tensor, other or like(tensor, True)], results=[like(tensor)]))[0]
    return draw.computed_from(tensor)


def drawn_branches(draw: Draw, arguments: Sequence[Tensor], count: int, depth: int = 0) -> tuple[list[int], int]:
    """The numbers of graphs that take the arguments and whose results have the same forms, and how many results."""
    extra = draw.choice((0, 1, 2, 4), (4, 3, 2, 1))
    forms = [arguments[0], *(draw.choice(arguments) for _ in range(extra))]
    numbers = []
    for _ in range(count):
        with draw.graph(arguments) as branch:
            branch.outputs.extend(_drawn_results(draw, branch.inputs, forms, depth))
        numbers.append(branch.number)
    return numbers, len(forms)


def flat_branches(draw: Draw, arguments: Sequence[Tensor], count: int) -> tuple[list[int], int]:
    """The same, where no branch may call a graph itself."""
    return drawn_branches(draw, arguments, count, _DEEPEST)


def drawn_if(draw: Draw, arguments: Sequence[Tensor], depth: int = 0, counter: Tensor | None = None) -> Instance:
    """By the counter of a loop around it, it takes both branches in one run."""
    shape = draw.choice([(), (1,)])
    condition: Tensor | Operand
    if counter or draw.chance(0.3):
        number = counter or draw.tensor(Operand(shape, INT32, values=draw.integer(0, 3)))
        (condition,) = draw.operator("Less", Instance([number, given(draw.integer(1, 2), INT32)]))
    else:
        condition = Operand(shape, BOOL, values=draw.chance(), constant=draw.chance(0.2))
    (then, otherwise), results = drawn_branches(draw, arguments, 2, depth)
    return Instance([condition, *arguments], {"then_subgraph_index": then, "else_subgraph_index": otherwise}, results)


def drawn_while(draw: Draw, arguments: Sequence[Tensor], depth: int = 0) -> Instance:
    """A counter, somewhere behind the first argument, ends the loop."""
    start, turns, place = draw.integer(0, 1), draw.choice((1, 2, 3, 0, 4)), draw.integer(1, len(arguments))
    counter = draw.tensor(Operand(draw.choice([(), (1,)]), INT32, values=start, constant=draw.chance()))
    operands = [*arguments[:place], counter, *arguments[place:]]
    with draw.graph(operands) as cond:
        cond.outputs.extend(draw.operator("Less", Instance([cond.inputs[place], given(start + turns, INT32)])))
    with draw.graph(operands) as body:
        values = list(body.inputs)
        turn = values.pop(place)
        body.outputs.extend(_drawn_results(draw, values, values, depth, turn))
        body.outputs.insert(place, *draw.operator("Add", Instance([turn, given(1, INT32)], results=[like(turn)])))
    return Instance(operands, {"cond_subgraph_index": cond.number, "body_subgraph_index": body.number}, len(operands))


def reading_again(draw: Draw, arguments: Sequence[Tensor]) -> Callable[[list[Tensor]], object] | None:
    """Now and then an operator follows that shows whether the call left an argument as it was."""
    if not draw.chance(0.3):
        return None
    return lambda results: changed(draw, draw.choice([each for each in arguments if not each.is_constant]))


def _drawn_results(
    draw: Draw, inputs: Sequence[Tensor], forms: Sequence[Tensor], depth: int, counter: Tensor | None = None
) -> list[Tensor]:
    known, results = list(inputs), list[Tensor]()
    if depth < _DEEPEST and draw.chance(0.12):
        if draw.chance(0.6):
            inner = draw.operator("If", drawn_if(draw, inputs, depth + 1, counter))
        else:
            inner = draw.operator("While", drawn_while(draw, inputs[:1], depth + 1))[:1]
        results.append(inner[0])
        known += inner
    for form in forms[len(results) :]:
        alike = [each for each in known if (each.type, each.shape, each.quant) == (form.type, form.shape, form.quant)]
        kind = draw.choice(("changed", "handed on", "combined", "constant"), (5, 4 if results else 1, 2, 0.5))
        if kind == "constant":
            result = draw.tensor(like(form, True))
        elif kind == "handed on":
            result = draw.choice(alike)
        else:
            result = changed(draw, draw.choice(alike), draw.choice(alike) if kind == "combined" else None)
        results.append(result)
        known.append(result)
    return results
