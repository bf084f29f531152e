#!/usr/bin/python3
"""Rewrite facts.tsv from Debian's python3-glance."""
from glance.api.v2 import images

import facts

# The operator chooses the formats, and Heat does not send locations.
UNCHECKED = {"container_format", "disk_format", "locations"}


def main() -> None:
    deserializer = images.RequestDeserializer
    closed = {*deserializer._disallowed_properties, *deserializer._readonly_properties,
              *deserializer._reserved_properties}
    fields = {name: {} if name in UNCHECKED else schema for name, schema in images.get_base_properties().items()
              if name == "id" or name not in closed}
    facts.write(__file__, ["python3-glance"], {
        "id": facts.subset(fields["id"]),
        "image": facts.subset({"properties": fields, "additionalProperties": {"type": "string"}}),
        "reserved": {"enum": sorted(closed)},
    })


if __name__ == "__main__":
    main()
