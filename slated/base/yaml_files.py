"""Small YAML files. The library is loaded only once there is one to read."""

from typing import Any

from slated.base.memo import Files

_LARGEST = 256 << 10


def yaml_object(files: Files, path: str) -> dict[str, Any]:
    """Empty where it is not valid, as the program that it is for then takes nothing from it either."""
    if not (text := files.text(path, _LARGEST)):
        return {}
    import yaml

    try:
        value = yaml.safe_load(text)  # the C loader can overflow the stack
    except (yaml.YAMLError, RecursionError, ValueError, LookupError, AttributeError):  # the last three: a bad `!!tag`
        return {}
    return value if isinstance(value, dict) else {}
