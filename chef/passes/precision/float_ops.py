"""The ops of a finished model that have no form in an integer precision. As with the converter, they stay float32."""

from chef.model import Operator, Tensor
from chef.passes.engine.editor import GraphEditor
from chef.passes.precision.conversion import Conversion, Remark
from chef.passes.precision.converters import to_identity


def set_apart(work: Conversion) -> None:
    """Takes them out of the work, with converters around them. Not if that would leave nothing to quantize."""
    computing = [op for op in work.ops if op.operator not in work.stored.converters and work.meets_reals(op)]
    formless = [op for op in computing if work.lacks_form(op)]
    floats = {op.operator for op in formless if op.chef.has_kernel and not op.operator.subgraph_numbers()}
    if not floats or len(formless) == len(computing):
        return
    for op in formless:
        work.remarks.append(Remark(op.operator, f"{op.chef.name} has no {work.precision} form, so it stays float32"))
    for editor in work.editors:
        _Fence(work, editor, floats).build()
    work.work_on(operator for operator in work.model.operators() if operator not in floats)


class _Fence:
    def __init__(self, work: Conversion, editor: GraphEditor, floats: set[Operator]) -> None:
        self.work, self.editor, self.floats = work, editor, floats
        self.operators: list[Operator] = []
        self.twins: dict[Tensor, Tensor] = {}  # by tensor that is to be quantized, its float32 values

    def build(self) -> None:
        for operator in self.editor.subgraph.operators:
            if operator in self.floats:
                operator.inputs = [tensor and self._operand(tensor) for tensor in operator.inputs]
            self.operators.append(operator)
            if operator in self.floats:
                operator.outputs = [tensor and self._result(tensor) for tensor in operator.outputs]
                for tensor in filter(None, operator.intermediates):
                    self.work.reals.pop(tensor, None)
        self.editor.subgraph.operators = self.operators

    def _operand(self, tensor: Tensor) -> Tensor:
        if self.editor.is_constant(tensor) or tensor.is_variable:
            self.work.reals.pop(tensor, None)
        elif tensor in self.work.reals and tensor not in self.twins:
            self._convert(tensor, self._twin(tensor))
        return self.twins.get(tensor, tensor)

    def _result(self, tensor: Tensor) -> Tensor:
        """One that only such ops use stays float32, and so does an output of the model that was a float."""
        is_called = self.editor.number not in self.work.model.entry_graphs()
        is_wanted = tensor in self.editor.exposed and (is_called or self.work.form(tensor))
        is_used = any(user not in self.floats for user, _ in self.editor.uses(tensor))
        if tensor in self.work.reals and (is_wanted or is_used):
            self._convert(self._twin(tensor), tensor)
        else:
            self.work.reals.pop(tensor, None)
        return self.twins.get(tensor, tensor)

    def _twin(self, tensor: Tensor) -> Tensor:
        twin = self.twins[tensor] = self.editor.tensor(tensor, "float32")
        self.editor.subgraph.tensors.append(twin)
        return twin

    def _convert(self, source: Tensor, target: Tensor) -> None:
        to_identity(operator := Operator("CAST", [source], [target]))
        self.operators.append(operator)
        self.work.stored.converters.add(operator)
