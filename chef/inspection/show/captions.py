"""The short texts for the parts of a summary, which the table and the drawings share."""

from chef.inspection.show.summary import Record
from chef.inspection.value_text import shown

_PAIRS = {
    "stride": ("stride_h", "stride_w"),
    "filter": ("filter_height", "filter_width"),
    "dilation": ("dilation_h_factor", "dilation_w_factor"),
}
_SPEAK_FOR_THEMSELVES = ("padding", "fused_activation_function")
# Values that ask for nothing. An axis of 0 is a choice, and so is a graph.
_NEUTRAL = {
    "stride": "1x1",
    "dilation": "1x1",
    "depth_multiplier": 1,
    "fused_activation_function": "NONE",
    "weights_format": "DEFAULT",
    "quantized_bias_type": "FLOAT32",
    "pot_scale_int16": True,
    "composite_attributes_format": "FLEXBUFFERS",
}
# The enums whose values repeat the name of their type.
_PREFIXES = {"comparison_direction": "STABLEHLO_COMPARISON_DIRECTION_", "compare_type": "STABLEHLO_COMPARISON_TYPE_"}


def operator_title(operator: Record) -> str:
    return operator["type"] + f" v{operator['version']}" * (operator["version"] != 1)


def option_words(operator: Record) -> list[str]:
    """The options that do something."""
    options = dict(operator["options"])
    if operator["code"] == "CUSTOM":
        return [f"{name}={shown(value)}" for name, value in options.items()]
    for name, fields in _PAIRS.items():
        if all(field in options for field in fields) and "stride_d" not in options:
            options[name] = "x".join(str(options.pop(field)) for field in fields)
    return [
        str(value) if name in _SPEAK_FOR_THEMSELVES and isinstance(value, str) else _option(name, value)
        for name, value in options.items()
        if not (value is None or value is False or value in ((), "") or value == _NEUTRAL.get(name))
    ]


def _option(name: str, value: object) -> str:
    text = shown(value).removeprefix(_PREFIXES.get(name, ""))
    return name if value is True else f"{name.removesuffix('_index').removesuffix('_subgraph')}={text}"


def typed(tensor: Record) -> str:
    """With "?" after a size that may vary."""
    signature = tensor.get("shape_signature", ())
    varying = signature if len(signature) == len(tensor["shape"]) else [0] * len(tensor["shape"])
    sizes = ",".join(f"{size}{'?' * (stated == -1)}" for size, stated in zip(tensor["shape"], varying))
    return f"{'variable ' * ('is_variable' in tensor)}{'sparse ' * ('is_sparse' in tensor)}{tensor['type']}[{sizes}]"


def small_values(tensor: Record) -> str | None:
    """Of a constant that steers its operator, such as an axis or a factor; not of weights."""
    values = tensor.get("values")
    if values is None or "quantization" in tensor or ("float" in tensor["type"] and tensor["shape"] not in ([], [1])):
        return None
    return shown(values).replace(" ", "")


def quantization(tensor: Record, form: str = "{:.4g}, {}") -> str:
    if not (quant := tensor.get("quantization")):
        return ""
    if quant["blockwise"]:
        return "blockwise"
    if len(quant["scale"]) > 1:
        return f"{len(quant['scale'])} scales"
    return form.format(quant["scale"][0], quant["zero_point"][0] if quant["zero_point"] else 0)
