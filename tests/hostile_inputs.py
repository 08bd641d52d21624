"""What must hold of any file, and ways to damage a good one. For test_fuzz.py and tools/fuzz.py."""

import copy
import re
import warnings
import zipfile
from contextlib import contextmanager, suppress
from functools import cache

import yaml
from google.protobuf import text_format

import chef
from chef.formats.containers.paths import contents_of, model_paths
from chef.inspection.show.rendering import render, render_container
from chef.recipe.contents.operations import is_options_field, is_repeated
from chef.recipe.suites import suite_folder
from chef.recipe.syntax.yaml import spelling
from chef.schemas import messages
from chef.schemas.tflite import ENUMS, SCALARS, TABLES, UNIONS
from tests.formats.containers.packing import MODEL, WEIGHTS, litertlm, zipped
from tests.formats.raw import file_of, rich_model, small_model, tables_of
from tests.ops import damaged_operators

SUFFIXES = {"model": ".tflite", "operator": ".tflite", "yaml": ".yaml", "text": ".recipe", "binary": ".pb"}
SUFFIXES |= {"container": ".task"}
TENSOR_BYTES = "2000000"  # as the limit, so that a damaged size is refused and not computed

_INTEGERS = [0, 0, 1, 1, -1, 2, 3, 4, 5, -2, 7, 32, 33, 127, 255, 65536, 2**31 - 1, -(2**31), 2**32 - 1, 2**63 - 1]
_FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-45, 3.4e38, float("inf"), float("-inf"), float("nan")]
_WORDS = [
    *("", "x", "y", "main", "0", "1", "-1", "1e99", ".nan", "true", "null", "~", "$x", "$$", "<<", "x-a", "custom"),
    *("a\0b", "a\nb", "é\u2028", "\x85", "../x", "a.npy", ".", "{}", '{"a": [1, {"b": null}]}', "k" * 1100),
    *("NCHW", "int8", "string", "bool", "complex64", "int4", "variant", "explicit", "gaussian", "constant", "file"),
    "BUILTIN_999",
]


def check(kind, data, folder):
    """Raises nothing, whatever the data. True if it was accepted."""
    if kind == "operator":
        return damaged_operators.check(data)
    path = folder / f"input{SUFFIXES[kind]}"
    path.write_bytes(data)
    with _quietly():
        return {"model": _check_model, "container": _check_container}.get(kind, _check_recipe)(path)


@contextmanager
def _quietly():
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # NumPy's warnings are no message for a user
        warnings.simplefilter("ignore", chef.ChefWarning)
        yield


def _check_model(path):
    try:
        model = chef.load(path)
        written = bytes(model)
    except chef.ChefError:
        return False
    assert bytes(chef.load(written)) == written
    assert chef.diff(model, written, strict=True) == []
    for suffix, options in (".yaml", {}), (".recipe", {}), (".yaml", {"brief": True}), (".pb", {"weights": "random"}):
        try:
            chef.recover(model, **options).save(recipe := path.with_suffix(suffix))
        except chef.ChefError:
            continue
        if "weights" not in options:
            assert bytes(chef.build(recipe)) == written
    for form in "table", "json", "mermaid", "dot":
        render(model, form).encode()
    for use in chef.run, lambda model: bytes(chef.optimize(model)), lambda model: bytes(chef.extract(model, op=0)):
        with suppress(chef.ChefError):
            use(model)
    with suppress(chef.ChefError):
        chef.diff(model, small_model())
    return True


def _check_container(path):
    try:
        for form in ("table", "json") if (members := contents_of(path)) else ():
            assert render_container(path, members, form, 80).replace("\n", "").isprintable()
        for member in model_paths(path):
            assert member.is_relative_to(path) and ".." not in member.parts
            chef.load(member)
    except chef.ChefError as error:
        assert str(error).startswith(str(path)), error
        return False
    return True


def _check_recipe(path):
    try:
        case = chef.cases(path)[-1]
        model = case.build()
        written = bytes(model)
    except chef.ChefError as error:
        place = re.escape(str(path)) + (": " if path.suffix == ".pb" else r":\d+:\d+: ")
        assert re.match(place, str(error)), error
        return False
    assert bytes(chef.load(written))
    with suppress(chef.ChefError):
        chef.run(case)
    return True


@cache
def recipes():
    return sorted(suite_folder("ops").glob("*.yaml"))


@cache
def seed(kind, number):
    """A good file. Past the ops' recipes come those of a model that has the rest of the format."""
    if kind == "container":
        model = bytes(small_model())
        inner = zipped(("a.tflite", model), ("labels", b"cat"), method=zipfile.ZIP_DEFLATED)
        return litertlm((MODEL, "a", model), (WEIGHTS, "a", b"w")) if number % 2 else zipped(("in", inner))
    if kind == "yaml" and number < len(recipes()):
        return recipes()[number].read_bytes()
    with _quietly():
        recipe = chef.cases(recipes()[number])[0].recipe if number < len(recipes()) else chef.recover(rich_model())
        if SUFFIXES[kind] == ".tflite":
            return bytes(chef.build(recipe))
    if kind == "binary":
        return recipe.message.SerializeToString()
    return (str(recipe) if kind == "yaml" else text_format.MessageToString(recipe.message)).encode()


def mutant(kind, random):
    if kind == "operator":
        return damaged_operators.damaged(random)
    number = min(random.randrange(len(recipes()) * 5 // 4), len(recipes()))
    if kind == "container":
        return _damaged_bytes(seed(kind, number % 2), random)
    if random.random() < 0.2:
        return _damaged_bytes(seed(kind, number), random)
    times = random.choice([1, 1, 2, 3, 5])
    if kind == "model":
        return _damaged_model(seed(kind, number), random, times)
    if kind == "yaml":
        return _damaged_yaml(seed(kind, number), random, times)
    message = messages.ModelRecipe.FromString(seed("binary", number))
    message.check, message.defaults = random.randrange(3), random.randrange(2)
    for _ in range(times):
        _damage_message(message, random)
    return message.SerializeToString() if kind == "binary" else text_format.MessageToString(message).encode()


def _damaged_bytes(data, random):
    damaged = bytearray(data)
    for _ in range(random.randint(1, 3)):
        at, other = random.randrange(len(data)), random.randrange(len(data))
        piece = random.choice([random.randbytes(1), data[other : other + 4], b"\xff\xff", b"\0", b""])
        damaged[at : at + (len(piece) or 3)] = piece
    return bytes(damaged)


def _damaged_model(data, random, times):
    for _ in range(times):
        with suppress(chef.ChefError):  # a value that its field cannot hold
            root = tables_of(data)
            _damage_table(*random.choice([entry for entry in _tables("Model", root) if TABLES[entry[0]]]), random)
            data = file_of(root)
    return data


def _tables(name, table):
    yield name, table
    for field, (_, kind, _) in TABLES[name].items():
        if value := table.get(field):
            if kind in UNIONS:
                yield from _tables(*value)
            elif kind.strip("[]") in TABLES:
                for item in value if kind[0] == "[" else [value]:
                    yield from _tables(kind.strip("[]"), item)


def _damage_table(name, table, random):
    field = random.choice([*TABLES[name], *(field for field in table if field in TABLES[name])])
    kind = TABLES[name][field][1]
    if field in table and random.random() < 0.15:
        del table[field]
    elif kind in UNIONS:
        member = random.choice(list(UNIONS[kind]))
        table[field + "_type"], table[field] = UNIONS[kind][member], (member, _flat_value(member, random))
    elif kind[0] == "[":
        items = _damaged_list(list(table.get(field, ())), lambda: _flat_value(kind[1:-1], random), random)
        table[field] = bytes(item % 256 for item in items) if kind == "[ubyte]" else items
    else:
        table[field] = _flat_value(kind, random)


def _flat_value(kind, random):
    if kind in TABLES:
        table = {}
        for _ in range(random.randint(0, len(TABLES[kind]))):
            _damage_table(kind, table, random)
        return table
    if kind in ENUMS:
        return random.choice([*ENUMS[kind].values(), 99])
    if kind == "string":
        return random.choice([*_WORDS, "\udcff"])
    return random.choice(_FLOATS if SCALARS[kind] == "f" else _INTEGERS)


def _damaged_list(items, new, random):
    at, way = random.randint(0, len(items)), random.randrange(6)
    if way == 0:
        return items[:at] + items[at + 1 :]
    if way == 1:
        return random.sample(items, len(items))
    if way == 2:
        return items * random.choice([0, 2, 40]) if len(items) < 5 else items[:at]
    return [*items[:at], new(), *items[at + (way > 3) :]]


def _damage_message(root, random):
    def parts(message):
        yield message
        for field, value in message.ListFields():
            for item in (value if is_repeated(field) else [value]) if field.message_type else ():
                yield from parts(item)

    message = random.choice([part for part in parts(root) if part.DESCRIPTOR.fields])
    fields = [field for field in message.DESCRIPTOR.fields if not is_options_field(field) or random.random() < 0.02]
    _damage_field(message, random.choice(fields + [field for field, _ in message.ListFields()] * 3), random)


def _damage_field(message, field, random):
    value = getattr(message, field.name)
    if random.random() < 0.15:
        message.ClearField(field.name)
    elif field.message_type:
        part = value.add() if is_repeated(field) else value
        part.SetInParent()
        for own in random.sample(list(part.DESCRIPTOR.fields), min(3, len(part.DESCRIPTOR.fields))):
            _damage_field(part, own, random)
    else:
        with suppress(ValueError):  # a value that its field cannot hold
            if is_repeated(field):
                value[:] = _damaged_list(list(value), lambda: _field_value(field, random), random)
            else:
                setattr(message, field.name, _field_value(field, random))


def _field_value(field, random):
    if field.enum_type:
        return random.choice(field.enum_type.values).number
    if field.full_name == "tflchef.Operation.type":
        return random.choice(recipes()).stem
    if field.type in (field.TYPE_STRING, field.TYPE_BYTES):
        return random.choice(_WORDS) if field.type == field.TYPE_STRING else random.randbytes(random.randrange(9))
    if field.type == field.TYPE_BOOL:
        return random.random() < 0.8
    return random.choice(_FLOATS if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE) else _INTEGERS)


@cache
def _yaml_keys():
    names = "ModelRecipe", "Operand", "Operation", "TensorQuantization", "Blob", "File", "Test", "SignatureDef"
    own = ["matrix", "exclude", "id", "options", *spelling.FILLERS]
    return [[*spelling.keys(getattr(messages, name).DESCRIPTOR), *own] for name in names]


def _damaged_yaml(data, random, times):
    def parts(node):
        if isinstance(node, dict | list):
            yield node
            for item in node.values() if isinstance(node, dict) else node:
                yield from parts(item)

    def value(depth=0):
        way = random.randrange(5 if depth > 2 else 8)
        if way < 4:
            others = [None, True, b"\xff", random.choice(recipes()).stem]
            return random.choice([_INTEGERS, _FLOATS, _WORDS, others][way])
        if way == 4:
            return copy.deepcopy(random.choice([*parts(tree)]))
        if way == 5:
            return {random.choice(random.choice([*_yaml_keys(), _WORDS])): value(depth + 1)}
        return [value(depth + 1) for _ in range(random.randrange(3))]

    tree = yaml.load(data, yaml.CSafeLoader) | {"check": random.choice(["error", "warn", "off"])}
    for _ in range(times):
        node = random.choice([*parts(tree)])
        if isinstance(node, list):
            node[:] = _damaged_list(node, value, random)
        elif node and random.random() < 0.15:
            del node[random.choice(list(node))]
        else:
            alike = max(_yaml_keys(), key=lambda keys: len(node.keys() & keys))
            node[random.choice(list(node) * 3 + alike)] = value()
    return yaml.dump(tree, Dumper=yaml.CSafeDumper, sort_keys=False).encode()
