#!/usr/bin/python3
"""Write facts.tsv from Neutron's API definitions: a row COLLECTION.ATTRIBUTE for each attribute of a request."""
import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from typing import Any

import neutron.extensions
import neutron_lib.api.definitions
from neutron.extensions import securitygroup, standardattrdescription, tagging
from neutron_lib.api.definitions import extraroute
from neutron_lib.db.constants import NAME_FIELD_SIZE

import facts
from facts import Schema

Definition = Mapping[str, Any]

# Each collection, with the key of one of its objects in a request.
OBJECTS = {name + "s": name for name in """
    address_scope bandwidth_limit_rule dscp_marking_rule floatingip minimum_bandwidth_rule minimum_packet_rate_rule
    network port port_forwarding router security_group security_group_rule segment subnet subnetpool trunk
""".split()} | {"policies": "policy", "rbac_policies": "rbac_policy"}


def named(name: str) -> Schema:
    return {"format": name}


def text(limit: int | None = None) -> Schema:
    return {"type": ["string"]} | ({"maxLength": limit} if limit else {})


def listed(items: Schema) -> Schema:
    return {"type": ["array"], "items": items, "uniqueItems": True}


def record(required: list[str], **keys: Schema) -> Schema:
    return {"type": ["object"], "properties": keys, "closed": True} | ({"required": required} if required else {})


def dictionary(keys: Mapping[str, Definition] | None) -> Schema:
    if not keys:
        return {"type": ["object"]}
    return record([key for key in keys if keys[key].get("required")],
                  **{key: rules(spec.get("convert_to"), spec) for key, spec in keys.items()})


ADDRESS, UUID = named("ip_address"), named("uuid")

# By the validator's name without _or_none. Each takes the validator's argument.
VALIDATORS = {
    "allowed_address_pairs": lambda _: listed(
        record(["ip_address"], ip_address=named("ip_or_subnet"), mac_address=named("mac_address"))),
    "availability_zone_hint_list": lambda _: listed(text()),
    "boolean": lambda _: named("boolean"),
    "dict": dictionary,
    "dict_or_nodata": lambda keys: {"properties": dictionary(keys)["properties"]},
    "dns_domain_name": lambda _: named("dns_domain"),
    "dns_host_name": lambda _: named("dns_name"),
    "fip_dns_host_name": lambda _: named("relative_dns_name"),
    "fixed_ips": lambda _: {"type": ["array"], "items": {
        "type": ["object"], "properties": {"ip_address": ADDRESS, "subnet_id": UUID}}},
    "hostroutes": lambda _: listed(
        record(["destination", "nexthop"], destination=named("route_cidr"), nexthop=ADDRESS)),
    "ip_address": lambda _: ADDRESS,
    "ip_pools": lambda _: {"type": ["array"], "items": record(["start", "end"], start=ADDRESS, end=ADDRESS)},
    "list_of_any_key_specs": lambda specs: listed(facts.any_of([dictionary(keys) for keys in specs])),
    "list_of_subnet_service_types": lambda _: {"items": text()},
    "list_of_unique_strings": lambda limit: listed(text(limit)),
    "mac_address": lambda _: named("mac_address"),
    "name_not_default": lambda limit: text(limit) | named("not_default"),
    "nameservers": lambda _: {"items": ADDRESS, "uniqueItems": True},
    "network_segments": lambda _: {"items": {"type": ["object"]}},
    "non_negative": lambda _: named("integer") | {"minimum": 0},
    # The one that has no limit is a name, whose column has.
    "not_empty_string": lambda limit: text(limit or NAME_FIELD_SIZE) | named("not_blank"),
    "oneline_not_empty_string": lambda limit: text(limit) | named("not_blank"),
    "port_range": lambda _: {},
    "range": lambda bounds: named("integer") | {"minimum": bounds[0], "maximum": bounds[1]},
    "string": text,
    "subnet": lambda _: named("subnet"),
    "subnet_list": lambda _: listed(named("subnet")),
    "subnetpool_id": lambda _: {},
    "subports": lambda _: {"type": ["array"]},
    "uuid": lambda _: UUID,
    "uuid_list": lambda _: listed(UUID),
    "values": lambda values: {"enum": list(values)},
}

# The converters that can refuse a value.
CONVERTERS = {
    "convert_to_boolean": "boolean", "convert_to_boolean_if_not_none": "boolean",
    "convert_to_int": "integer", "convert_validate_port_value": "integer",
}


def rules(converter: Any, validators: Definition) -> Schema:
    """Give the schema for a converter and the validators that see its result."""
    converts = getattr(converter, "__name__", "")
    schema = named(CONVERTERS[converts]) if converts in CONVERTERS else {}
    takes_none = converts.startswith("convert_none_to")
    for key, argument in validators.items():
        if key.startswith("type:"):
            takes_none |= key.endswith("_or_none")
            schema |= VALIDATORS[key.removeprefix("type:").removesuffix("_or_none")](argument)
    if takes_none and "type" in schema:
        schema["type"] = [*schema["type"], "null"]
    if converts == "convert_to_int" and "enum" in schema:
        schema["enum"] = [*schema["enum"], *map(str, schema["enum"])]
    return schema


def attribute(spec: Definition) -> Schema:
    return rules(spec.get("convert_to"), spec.get("validate", {}))


def definitions() -> Iterator[tuple[str, Mapping[str, Definition]]]:
    """Yield an object's key and some of its attributes, for the core and for each extension."""
    for package in neutron_lib.api.definitions, neutron.extensions:
        for found in pkgutil.iter_modules(package.__path__):
            module = importlib.import_module(f"{package.__name__}.{found.name}")
            for name in "RESOURCE_ATTRIBUTE_MAP", "SUB_RESOURCE_ATTRIBUTE_MAP", "EXTENDED_ATTRIBUTES_2_0":
                for collection, attributes in (getattr(module, name, None) or {}).items():
                    if collection in OBJECTS:
                        yield OBJECTS[collection], attributes.get("parameters", attributes)
    for key in OBJECTS.values():
        yield key, standardattrdescription.DESCRIPTION_BODY


def main() -> None:
    # Extensions redefine attributes, and a cloud may have any of them.
    variants: dict[str, list[Schema]] = {}
    for key, attributes in definitions():
        for name, spec in attributes.items():
            if "allow_post" in (spec or {}):
                known = variants.setdefault(f"{key}.{name}", [])
                if spec["allow_post"] and attribute(spec) not in known:
                    known.append(attribute(spec))
    rows = {key: facts.any_of(known) if known else named("read_only") for key, known in variants.items()}
    rows["route"] = attribute(extraroute.RESOURCE_ATTRIBUTE_MAP["routers"]["routes"])["items"]
    rows["tags"] = VALIDATORS["list_of_unique_strings"](tagging.MAX_TAG_LEN)
    rows["protocol"] = {"enum": sorted(filter(None, securitygroup.sg_supported_protocols))}
    facts.write(__file__, ["python3-neutron", "python3-neutron-lib"], rows)


if __name__ == "__main__":
    main()
