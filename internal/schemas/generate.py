#!/usr/bin/python3
"""Rewrite the generated tables in data/ from Debian 12's python3-heat.

It takes no arguments. It introspects Heat's classes, and downloads heat-common
with apt-get for the stock environment. Heat's descriptions are left out.
"""
import importlib.metadata
import json
import logging
import pathlib
import re
import subprocess
import tempfile
import warnings
from collections.abc import Mapping, Sequence

import pytz
import yaml
from heat.common import context
from heat.engine import clients, constraints, properties, resources
from heat.engine.clients.client_plugin import ClientPlugin
from heat.engine.hot import functions as hot_functions
from heat.engine.resource import Resource
from heat.engine.resources import template_resource
from heat.engine.resources.openstack.heat.none_resource import NoneResource
from heat.engine.support import SupportStatus
from oslo_config import cfg

HERE = pathlib.Path(__file__).resolve().parent
TIMEZONES = HERE / "../conform/timezones.txt"
VERSIONS = HERE / "../versions"
HEAT_VERSION = "19.0.0"

Record = dict[str, object]
TypeNames = Mapping[type[Resource], str]


def compact(**fields: object) -> Record:
    """Drop the fields that are absent, false or empty."""
    return {key: value for key, value in fields.items() if value}


def support(status: SupportStatus, type_names: TypeNames | None = None) -> Record:
    previous = status.previous_status
    return compact(
        status=status.status != "SUPPORTED" and status.status,
        version=(status.version or "").strip(),
        substitute=(type_names or {}).get(status.substitute_class),
        previous=previous and support(previous, type_names))


def property_schema(schema: properties.Schema) -> Record:
    schema = properties.Schema.from_legacy(schema)
    out = compact(
        type=schema.type.lower(), required=schema.required,
        update_allowed=schema.update_allowed, immutable=schema.immutable,
        not_implemented=not schema.implemented,
        support=support(schema.support_status),
        constraints=[{c._name(): c._constraint()} for c in schema.constraints])
    if schema.default is not None:
        out["default"] = schema.default
    if isinstance(schema.schema, constraints.AnyIndexDict):
        out["items"] = property_schema(schema.schema.value)
    elif schema.schema is not None:
        out["properties"] = property_schemas(schema.schema)
    return out


def property_schemas(schemas: Mapping[str, properties.Schema]) -> Record:
    return {name: property_schema(schema) for name, schema in schemas.items()}


class Placeholders(dict[str, str]):
    """Stands in for property values, so that value-dependent rules appear."""

    def get(self, name: str, _default: object = None) -> str:
        return f"${name}"

    __getitem__ = get


def translation_rules(cls: type[Resource], ctx: context.RequestContext) -> Sequence[Record]:
    plugins = clients.Clients(ctx)
    services: dict[int, str] = {}

    def client_plugin(name: str | None = None) -> ClientPlugin:
        name = name or cls.default_client_name
        plugin = plugins.client_plugin(name)
        services[id(plugin)] = name
        return plugin

    resource = object.__new__(cls)
    resource.client_plugin = client_plugin
    resource.properties = Placeholders()
    return [compact(rule=rule.rule.lower(), path=rule.translation_path,
                    from_path=rule.get_value_absolute_path(full_value_name=True),
                    value=rule.value, entity=rule.entity, finder=rule.finder,
                    service=rule.client_plugin and services[id(rule.client_plugin)])
            for rule in resource.translation_rules(resource.properties) or []]


def resource_type(cls: type[Resource], type_names: TypeNames, ctx: context.RequestContext) -> Record:
    extensions = cls.required_service_extension or []
    if isinstance(extensions, str):
        extensions = re.split("[ ,]", extensions)
    attributes = {**cls.base_attributes_schema, **cls.attributes_schema}
    return {
        **compact(
            support=support(cls.support_status, type_names),
            service=cls.default_client_name, required_extensions=extensions,
            placeholder=issubclass(cls, NoneResource),
            open_attributes=cls.get_attribute is not Resource.get_attribute,
            snapshot_policy=hasattr(cls, "handle_snapshot_delete"),
            update_policy=property_schemas(cls.update_policy_schema),
            translation_rules=translation_rules(cls, ctx)),
        "properties": property_schemas(cls.properties_schema),
        "attributes": {name: compact(type=(schema.type or "").lower(),
                                     support=support(schema.support_status))
                       for name, schema in attributes.items()}}


def provider_type(name: str, url: str, etc: pathlib.Path) -> Record:
    text = (etc / "templates" / url.rpartition("/")[2]).read_text()
    cls = template_resource.generate_class_from_template(name, text, {})
    return {"properties": property_schemas(cls.properties_schema),
            "attributes": {name: {} for name in cls.attributes_schema}}


def template_versions() -> dict[str, Record]:
    """Return the versions by their date and code name."""
    names: dict[type, list[list[str]]] = {}
    for point in importlib.metadata.entry_points(group="heat.templates"):
        names.setdefault(point.load(), []).append(point.name.split("."))
    versions: dict[str, Record] = {}
    for cls, found in names.items():
        (key, date), *code_names = sorted(found)
        removed = {n for n, f in cls.functions.items() if f is hot_functions.Removed}
        parameter = getattr(cls, "param_schema_class", None)
        code_name = code_names[0][1] if code_names else ""
        versions[f"{date} {code_name}".strip()] = compact(
            key=key, date=date, code_name=code_name,
            sections=[s for s in cls.SECTIONS if s != "__undefined__"],
            resource_keys=cls._RESOURCE_KEYS, output_keys=cls.OUTPUT_KEYS,
            parameter_keys=(parameter or properties.parameters.Schema).PARAMETER_KEYS,
            deletion_policies=list(cls.deletion_policies),
            functions={n: f.__name__ for n, f in cls.functions.items() if n not in removed},
            rejected_functions=sorted(removed),
            condition_functions=sorted(cls.condition_functions))
    return versions


def unpack_etc(folder: str) -> pathlib.Path:
    """Return /etc/heat of heat-common, whose installation would set up a service."""
    subprocess.run(["apt-get", "-qq", "download", "heat-common"], cwd=folder, check=True)
    package = next(pathlib.Path(folder).glob("*.deb"))
    subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
    return pathlib.Path(folder, "etc/heat")


def write_table(name: str, rows: Mapping[str, object], folder: pathlib.Path = HERE / "data") -> None:
    lines = (f"{key}\t{json.dumps(rows[key], sort_keys=True, separators=(',', ':'))}\n" for key in sorted(rows))
    (folder / f"{name}.tsv").write_text("".join(lines))


def write_tables(etc: pathlib.Path) -> None:
    cfg.CONF([], project="heat", default_config_files=[], default_config_dirs=[])
    cfg.CONF.set_override("environment_dir", "/dev/null")
    cfg.CONF.set_override("plugin_dirs", [])
    env = resources.global_env()
    ctx = context.get_admin_context()
    classes = {name: info.value for name, info in env.registry._registry.items()
               if name != "resources"}
    type_names = {cls: name for name, cls in sorted(classes.items())}
    registry = yaml.safe_load((etc / "environment.d/default.yaml").read_text())["resource_registry"]
    providers = {name: provider_type(name, url, etc) for name, url in registry.items() if url.endswith(".yaml")}
    write_table("types", {name: resource_type(cls, type_names, ctx) for name, cls in classes.items()} | providers)
    write_table("aliases", {name: target for name, target in registry.items() if name not in providers})
    write_table("versions", template_versions(), VERSIONS)
    write_table("constraints", {
        name: "offline" if cls.__module__.endswith("common_constraints") else "cloud-lookup"
        for name, cls in env.constraints.items()})


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    found = importlib.metadata.version("openstack-heat")
    if found != HEAT_VERSION:
        raise SystemExit(f"this is Heat {found}, but the tables of changes start from {HEAT_VERSION}: use Debian 12")
    with tempfile.TemporaryDirectory() as folder:
        write_tables(unpack_etc(folder))
    TIMEZONES.write_text("".join(f"{name}\n" for name in sorted(pytz.all_timezones)))


if __name__ == "__main__":
    main()
