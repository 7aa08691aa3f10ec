"""The wire types as TypeScript declarations, for the web page and the VS Code extension."""

import json
from pathlib import Path

from msgspec import UNSET, inspect, structs

from slated.api.table import ROUTES

DECLARATIONS = Path(__file__).parents[1] / "clients/wire.d.ts"
_HEAD = "// The daemon's JSON. `python -m tests.compatibility` writes this file from slated/views/wire.py.\n"
_PLAIN = {
    inspect.StrType: "string",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
    inspect.AnyType: "unknown",
}


def declarations():
    interfaces = {}
    for answer in inspect.multi_type_info([route.answer for route in ROUTES]):
        _written(answer, interfaces)
    return "\n".join([_HEAD, *(interfaces[name] for name in sorted(interfaces))])


def _written(shape, interfaces):
    """A type as TypeScript writes it. The structs that it names are added to `interfaces`."""
    match shape:
        case inspect.LiteralType():
            return " | ".join(map(json.dumps, shape.values))
        case inspect.UnionType():
            return " | ".join(dict.fromkeys(_written(one, interfaces) for one in shape.types))
        case inspect.ListType():
            item = _written(shape.item_type, interfaces)
            return f"({item})[]" if " | " in item else f"{item}[]"
        case inspect.DictType():
            return f"Record<string, {_written(shape.value_type, interfaces)}>"
        case inspect.StructType():
            name = shape.cls.__name__
            optional = {one.name for one in structs.fields(shape.cls) if one.default is UNSET}
            fields = [
                f"  {one.encode_name}{'?' if one.name in optional else ''}: {_written(one.type, interfaces)};\n"
                for one in shape.fields
            ]
            interfaces[name] = f"export interface {name} {{\n{''.join(fields)}}}\n"
            return name
    return _PLAIN[type(shape)]
