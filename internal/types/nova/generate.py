#!/usr/bin/python3
"""Rewrite facts.tsv from Debian's python3-nova, at its newest microversion, which is the one that Heat asks for."""
from nova.api.openstack.compute.schemas import (
    aggregates, flavor_manage, flavors_extraspecs, keypairs, quota_sets, server_groups, servers, volumes)
from nova.api.validation.extra_specs import validators

import facts

# Heat makes these itself or never sends them. The user data has checks of its own.
UNCHECKED = {"user_data", "description", "trusted_image_certificates", "host", "hypervisor_hostname", "hostname",
             "accessIPv4", "accessIPv6", "min_count", "max_count", "return_reservation_id", "config_drive",
             "imageRef", "flavorRef", "adminPass", "OS-DCF:diskConfig"}


def server_rows() -> dict[str, facts.Schema]:
    """Give each field a row, so that only those which a stack uses are decoded."""
    body = servers.create_v290["properties"]
    fields = body["server"]["properties"] | {"os:scheduler_hints": body["os:scheduler_hints"]}
    parts = {name: facts.subset(schema) for name, schema in fields.items() if name not in UNCHECKED}
    for name in "block_device_mapping", "block_device_mapping_v2":
        # Zed's pattern has a slip that refuses a hyphen. Later releases have this one.
        parts[name]["items"]["properties"]["device_name"]["pattern"] = "^[a-zA-Z0-9._/-]*$"
    return {"server": {"properties": {name: {"$ref": f"server.{name}"} for name in parts}},
            **{f"server.{name}": schema for name, schema in parts.items()}}


def flavor() -> facts.Schema:
    fields = dict(flavor_manage.create["properties"]["flavor"]["properties"])
    # The subset has no exclusiveMinimum.
    fields["rxtx_factor"] = {"format": "positive", "maximum": fields["rxtx_factor"]["maximum"]}
    return facts.subset({"properties": fields | flavors_extraspecs.create["properties"]})


def extra_spec(value: facts.Schema) -> facts.Schema:
    if value["type"] is bool:
        return {"format": "boolean"}
    if value["type"] is int:
        return {"type": ["integer"], **{f"{end}imum": value[end] for end in ("min", "max") if end in value}}
    if "pattern" in value:
        return {"pattern": f"^(?:{value['pattern']})$"}
    return {"enum": list(value["enum"])} if "enum" in value else {}


def extra_spec_rows() -> dict[str, facts.Schema]:
    """Keep those of the guest's hardware and its limits, but for the names that have a variable part."""
    validators.load_validators()
    return {f"extra_spec.{name}": extra_spec(validator.value)
            for name, validator in validators.VALIDATORS.items()
            if name.startswith(("hw", "quota:")) and not validator.parameters}


def main() -> None:
    aggregate = aggregates.create["properties"]["aggregate"]["properties"]
    metadata = aggregates.set_metadata["properties"]["set_metadata"]["properties"]
    facts.write(__file__, ["python3-nova"], {
        **server_rows(),
        **extra_spec_rows(),
        "aggregate": facts.subset({"properties": aggregate | metadata}),
        "attachment": facts.subset(volumes.create_volume_attachment["properties"]["volumeAttachment"]),
        "flavor": flavor(),
        # Heat has a check of its own for a missing public key.
        "keypair": facts.subset(keypairs.create_v292["properties"]["keypair"] | {"required": ["name"]}),
        "quotas": facts.subset(quota_sets.update_v257["properties"]["quota_set"]),
        "server_group": facts.subset(server_groups.create_v264["properties"]["server_group"]),
    })


if __name__ == "__main__":
    main()
