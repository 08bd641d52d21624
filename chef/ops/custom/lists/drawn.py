"""Draws a list that is made, changed a few times and read."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from chef.model import Tensor
from chef.model.types import INT32, INT64, Shape
from chef.ops.common.companions import Script
from chef.ops.common.drawn_graphs import changed, like
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.flex import PREFIX

_MAKERS = ("TensorListReserve", "TensorListFromTensor")
_CHANGERS = ("TensorListSetItem", "TensorListPushBack", "TensorListPopBack", "While")
_READERS = ("TensorListGetItem", "TensorListLength", "TensorListElementShape")


def lists_in_use(draw: Draw, name: str) -> Script:
    """With the op of that name. LiteRT cannot pass a list from a custom op to a Flex op, so all are of one kind."""
    wanted = name.removeprefix(PREFIX)
    if wanted in ("TensorListSplit", "TensorListConcatV2"):
        yield from _ragged_list(draw)
        return
    makers, changers, readers = [*_MAKERS], [*_CHANGERS], [*_READERS]
    if is_flex := wanted != name:
        makers += ["EmptyTensorList"]
        changers += ["TensorListResize", "TensorListScatterIntoExistingList"]
        readers += ["TensorListGather"]
    else:
        changers += ["VariantZerosLike"] + ["VariantAddN"] * (draw.precision in ("float32", "int32"))
    drawn = _DrawnList(draw, is_flex)
    yield from drawn.make(wanted if wanted in makers else draw.choice(makers))
    yield from drawn.change("TensorListSetItem" if drawn.length else "TensorListPushBack")
    earlier = drawn.list, drawn.length
    for changer in [draw.choice(changers) for _ in range(draw.integer(0, 2))] + [wanted] * (wanted in changers):
        yield from drawn.change(changer)
    if wanted in readers:
        yield from drawn.read(wanted)
    yield from drawn.read("TensorListStack")
    if earlier[0] is not drawn.list and draw.chance(0.3):  # shows whether the changes have left it as it was
        drawn.list, drawn.length = earlier
        yield from drawn.read("TensorListStack")


def _ragged_list(draw: Draw) -> Script:
    """Rows in parts of unequal lengths, which are joined again with zeros for some unset ones."""
    x = draw.tensor(Operand(draw.input_shape(1, 4)))
    cuts = sorted(draw.integer(0, x.shape[0]) for _ in range(draw.integer(1, 4)))
    lengths = [end - start for start, end in pairwise([0, *cuts, x.shape[0]])]
    shape = (-1, *x.shape[1:])
    (items,) = yield "FlexTensorListSplit", Instance([x, _opened(draw, shape, may_be_wide=True), lengths])
    leading = [draw.integer(0, 3) for _ in range(len(lengths) + draw.integer(1, 2))] if draw.chance() else []
    if leading:
        (items,) = yield "FlexTensorListResize", Instance([items, len(leading)])
    operands: list[Tensor | Operand] = [items, _opened(draw, shape, may_be_wide=True), given(leading, INT64)]
    yield "FlexTensorListConcatV2", Instance(operands, results=[like(x), Operand()])


def _opened(draw: Draw, shape: Shape, may_be_wide: bool) -> Operand:
    """An element shape that this one fits."""
    sizes = -1 if draw.chance(0.2) else [-1 if draw.chance(0.25) else size for size in shape]
    return given(sizes, INT64 if may_be_wide and draw.chance(0.3) else INT32)


class _DrawnList:
    """The latest list, and the steps that lead to the next. All its items have the shape of one tensor."""

    list: Tensor
    length = 0

    def __init__(self, draw: Draw, is_flex: bool) -> None:
        self._draw, self._prefix = draw, PREFIX * is_flex
        self._x = draw.tensor(Operand(draw.input_shape(0, 3)))
        self._is_first = True
        draw.require(is_flex or self._x.shape != (1,))  # LiteRT's Stack drops the axis of such items

    def make(self, op: str) -> Script:
        draw, typed = self._draw, {"element_dtype": str(self._x.type)}
        shape = _opened(draw, self._x.shape, may_be_wide=bool(self._prefix))
        self.length = 0 if op == "EmptyTensorList" else draw.size(0 if op == "TensorListReserve" else 1, 9)
        if op == "TensorListReserve":
            yield from self._next(op, [shape, self.length], typed)
        elif op == "EmptyTensorList":
            yield from self._next(op, [shape, draw.choice((-1, 20))], typed)
        else:
            yield from self._next(op, [self._rows(self.length), shape])

    def change(self, op: str) -> Script:
        draw, source = self._draw, self.list
        if op == "TensorListSetItem":
            index = draw.integer(0, self.length + 1) if draw.chance(0.3) else draw.integer(0, self.length - 1)
            grows = {"resize_if_index_out_of_bounds": index >= self.length or draw.chance(0.2)} if self._prefix else {}
            self.length = max(self.length, index + 1)
            yield from self._next(op, [source, self._index(index), self._item()], grows)
        elif op == "TensorListPushBack":
            self.length += 1
            yield from self._next(op, [source, self._item()])
        elif op == "TensorListPopBack":
            draw.require(self.length > 1)
            self.length -= 1
            instance = Instance([source, self._element_shape()], results=[Operand(), like(self._x)])
            self.list, _ = yield self._prefix + op, instance
        elif op == "TensorListResize":
            self.length = draw.integer(1, self.length + 2)
            yield from self._next(op, [source, self.length])
        elif op == "TensorListScatterIntoExistingList":
            indices = [draw.integer(0, self.length) for _ in range(draw.integer(1, 4))]  # TensorFlow fails on a gap
            self.length = max(self.length, max(indices) + 1)
            yield from self._next(op, [source, self._rows(len(indices)), indices])
        elif op == "VariantZerosLike":
            yield from self._next(op, [source])
            yield from self.change("TensorListPushBack")
        elif op == "VariantAddN":
            yield from self._next("TensorListFromTensor", [self._rows(self.length), self._element_shape()])
            yield from self._next(op, draw.permutation([source, self.list, *[source] * draw.chance(0.3)]))
        else:
            yield from self._loop()

    def read(self, op: str) -> Script:
        draw, source, results = self._draw, self.list, [like(self._x)]
        if op == "TensorListGetItem":
            index = self._index(draw.integer(0, self.length - 1))
            instance = Instance([source, index, self._element_shape()], results=results)
        elif op == "TensorListStack":
            options = {"num_elements": draw.choice((-1, self.length))} if self._prefix else {}
            instance = Instance([source, self._element_shape()], options, results)
        elif op == "TensorListGather":
            indices = [draw.integer(0, self.length - 1) for _ in range(draw.integer(1, 5))]
            instance = Instance([source, indices, self._element_shape()], results=results)
        else:
            is_wide = self._prefix and op == "TensorListElementShape" and draw.chance(0.3)
            instance = Instance([source], results=[Operand(type=INT64 if is_wide else INT32)], is_dull=True)
        yield self._prefix + op, instance

    def _next(self, op: str, operands: Sequence[Any], options: dict[str, Any] | None = None) -> Script:
        (self.list,) = yield self._prefix + op, Instance(operands, options or {})

    def _loop(self) -> Script:
        """Each turn sets the item at its counter, as a recurrent layer does."""
        draw = self._draw
        operands = [draw.tensor(given(0, INT32)), self.list, self._item()]
        with draw.graph(operands) as cond:
            turns = given(draw.integer(0, self.length), INT32)
            cond.outputs.extend(draw.operator("Less", Instance([cond.inputs[0], turns])))
        with draw.graph(operands) as body:
            turn, items, x = body.inputs
            body.outputs.extend(draw.operator("Add", Instance([turn, given(1, INT32)], results=[like(turn)])))
            body.outputs.extend(draw.operator(self._prefix + "TensorListSetItem", Instance([items, turn, x])))
            body.outputs.append(changed(draw, x))
        options = {"cond_subgraph_index": cond.number, "body_subgraph_index": body.number}
        _, self.list, _ = yield "While", Instance(operands, options, len(operands))

    def _item(self) -> Tensor:
        """The first is the tensor that flows in."""
        is_first, self._is_first = self._is_first, False
        return self._x if is_first else changed(self._draw, self._x)

    def _rows(self, count: int) -> Operand:
        return like(self._x)._replace(shape=(count, *self._x.shape))

    def _index(self, index: int) -> Operand:
        return given(index, INT32, constant=self._draw.chance(0.7))

    def _element_shape(self) -> Operand:
        return _opened(self._draw, self._x.shape, may_be_wide=False)
