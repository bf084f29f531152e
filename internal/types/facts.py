"""What the generators of the services' facts share. README.md says how to write one."""
import json
import pathlib
import subprocess
from collections.abc import Mapping
from typing import Any

Schema = dict[str, Any]

KEPT = {"$ref", "enum", "minimum", "maximum", "minLength", "maxLength", "pattern", "format",
        "minItems", "maxItems", "uniqueItems", "required", "maxProperties"}
# These say nothing of what is valid.
ANNOTATIONS = {"$schema", "id", "name", "title", "description", "default", "readOnly", "is_base", "links"}


def subset(schema: Mapping[str, Any], formats: Mapping[str, str] | None = None) -> Schema:
    """Rewrite a JSON Schema in the keywords that internal/jsonschema reads.

    The result accepts all that the schema does. formats gives a format's name for each
    pattern that is too long to keep or to show. An unknown keyword is an error.
    """
    formats = formats or {}
    out: Schema = {}
    for keyword, value in schema.items():
        if keyword == "pattern" and value in formats:
            out["format"] = formats[value]
        elif keyword in KEPT:
            out[keyword] = value
        elif keyword == "type":
            out["type"] = [value] if isinstance(value, str) else list(value)
        elif keyword in ("oneOf", "anyOf"):
            out["anyOf"] = [subset(part, formats) for part in value]
        elif keyword == "allOf":
            out["allOf"] = [subset(part, formats) for part in value]
        elif keyword == "properties":
            out["properties"] = {name: subset(part, formats) for name, part in value.items()}
        elif keyword == "items" and isinstance(value, Mapping):
            out["items"] = subset(value, formats)
        elif keyword == "items":
            # A list of schemas is for the first items only.
            continue
        elif keyword not in ANNOTATIONS | {"patternProperties", "additionalProperties"}:
            raise ValueError(f"the keyword {keyword} is not supported")
    return out | other_keys(schema, formats)


def other_keys(schema: Mapping[str, Any], formats: Mapping[str, str]) -> Schema:
    """Give the rules for the keys that are not among a schema's properties."""
    patterns, others = schema.get("patternProperties", {}), schema.get("additionalProperties", True)
    if not patterns:
        return {"closed": True} if others is False else {} if others is True else {
            "additionalProperties": subset(others, formats)}
    if others is not False:
        return {}  # which rule holds would hang on the key
    return {"propertyNames": any_of([subset({"pattern": pattern}, formats) for pattern in patterns]),
            "additionalProperties": any_of([subset(part, formats) for part in patterns.values()])}


def any_of(schemas: list[Schema]) -> Schema:
    return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}


def write(generator: str, packages: list[str], rows: Mapping[str, object]) -> None:
    """Write facts.tsv beside a generator, given by its __file__, with the Debian packages that the rows come from."""
    origin = subprocess.run(["dpkg-query", "--show", "--showformat=${Package} ${Version}\n", *packages],
                            check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    write_from(generator, origin, rows)


def write_from(generator: str, origin: list[str], rows: Mapping[str, object]) -> None:
    """Like write, for packages that are not installed, each given by its name and version."""
    rows = {"#origin": {"$comment": "generated from " + ", ".join(origin)}, **rows}
    lines = (f"{key}\t{json.dumps(rows[key], sort_keys=True, separators=(',', ':'))}\n" for key in sorted(rows))
    pathlib.Path(generator).resolve().with_name("facts.tsv").write_text("".join(lines))
