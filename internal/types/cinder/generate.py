#!/usr/bin/python3
"""Rewrite facts.tsv from Debian's python3-cinder."""
from cinder.api.schemas import types_extra_specs, volume_type_encryption, volume_types, volumes
from cinder.api.validation import parameter_types

import facts

FORMATS = {parameter_types.valid_description_regex: "printable"}


def main() -> None:
    volume_type = volume_types.create["properties"]["volume_type"]["properties"]
    encryption = volume_type_encryption.create["properties"]["encryption"]["properties"]
    facts.write(__file__, ["python3-cinder"], {
        "encryption": facts.subset({"properties": encryption}),
        # Later microversions add only fields that Heat does not send.
        "volume": facts.subset(volumes.create["properties"]["volume"]),
        "volume_type": facts.subset({"properties": volume_type | types_extra_specs.create["properties"]}, FORMATS),
    })


if __name__ == "__main__":
    main()
