"""Rewrite the WSME types in which Octavia and Aodh declare their requests as schemas."""
from collections.abc import Container, Mapping
from typing import Any

from wsme import types as wtypes

from facts import Schema


def without_none(schema: Schema) -> Schema:
    return {keyword: value for keyword, value in schema.items() if value is not None}


def of_value(datatype: Any, formats: Mapping[type, str]) -> Schema:
    """Give the schema of a value that is not null. formats names the service's own types that Go code checks."""
    if type(datatype) in formats:
        return {"type": ["string"], "format": formats[type(datatype)]}
    if isinstance(datatype, wtypes.ArrayType):
        return {"type": ["array"], "items": of_value(datatype.item_type, formats)}
    if isinstance(datatype, wtypes.Enum):
        return {"enum": sorted(datatype.values)}
    if isinstance(datatype, wtypes.StringType):
        return without_none({"type": ["string"], "minLength": datatype.min_length, "maxLength": datatype.max_length,
                             "pattern": datatype.pattern and datatype.pattern.pattern})
    if isinstance(datatype, wtypes.IntegerType):
        return without_none({"type": ["number"], "minimum": datatype.minimum, "maximum": datatype.maximum})
    return {"type": ["string"]} if datatype is str else {}


def of_object(complex_type: type, formats: Mapping[type, str], but: Container[str] = ()) -> dict[str, Schema]:
    """Give the schema of each of an object's fields."""
    return {field.name: of_value(field.datatype, formats)
            for field in wtypes.list_attributes(complex_type) if field.name not in but}


def mandatory(complex_type: type) -> list[str]:
    return sorted(field.name for field in wtypes.list_attributes(complex_type) if field.mandatory)
