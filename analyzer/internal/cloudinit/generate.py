#!/usr/bin/python3
"""Write facts.tsv from the schema in Debian's cloud-init, which is downloaded and not installed.

cloud-init takes more than its schema does, and only logs what breaks it. So the rows are
loosened to what its modules read, and gain the keys of other releases.
"""
import json
import pathlib
import subprocess
import tempfile
from typing import Any

import facts

Schema = facts.Schema

SCHEMA = "usr/lib/python3/dist-packages/cloudinit/config/schemas/schema-cloud-config-v1.json"
SCALARS = ["string", "number", "boolean"]
# The modules convert any scalar to what they need, and take one for a list of one. But not here.
EXACT = {"runcmd", "runcmd[]", "bootcmd", "bootcmd[]", "mounts[]", "ssh_authorized_keys", "write_files[].content"}
REQUIRED = {"write_files[]", "power_state", "phone_home"}
# Keys that the schema lacks or holds too narrowly.
# They are from releases up to 26.2, older ones, distributions and cloudbase-init.
FREE = {
    "": """apt_ftp_proxy apt_http_proxy apt_https_proxy apt_mirror apt_pipelining apt_proxy apt_sources
        cloud_config_modules cloud_final_modules cloud_init_modules create_hostname_file datasource
        datasource_list debug groups launch-index merge_how merge_type network output repo_update repo_upgrade
        reporting rpi set_hostname set_timezone snappy system_info ubuntu-advantage ubuntu_pro vendor_data2
        version""",
    "ansible": "pull setup_controller",
    "chef": "config_path initial_attributes",
    "grub_dpkg": "grub-efi/install_devices",
    "ntp": "allow peers",
    "rh_subscription": """activation_key add_pool auto_attach disable_repo enable_repo release_version rhsm_baseurl
        server_hostname service_level""",
    "rsyslog": "check_exe install_rsyslog packages",
    "user": "doas ssh_authorized_keys sudo",
    "users[]": "doas ssh_authorized_keys sudo",
    "write_files[]": "source",
}
ALSO = {
    "packages[]": {"type": ["object"], "properties": {"apt": {}, "snap": {}}, "closed": True},
    "rsyslog": {"type": ["array"]},
}


def flat(schema: Schema, definitions: dict[str, Schema]) -> Schema:
    """Put a reference's keywords beside the others."""
    if "$ref" not in schema:
        return schema
    named = flat(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return named | {keyword: value for keyword, value in schema.items() if keyword != "$ref"}


def loosen(schema: Schema, path: str, definitions: dict[str, Schema]) -> Schema:
    """Keep the shapes, the keys and the words of a schema. The path has [] for a list's items."""
    schema = flat(schema, definitions)
    out: Schema = {}
    if "enum" in schema:
        out["enum"] = [*schema["enum"]]
    elif "type" in schema:
        out["type"] = types_of(schema, path, definitions)
    if path in REQUIRED:
        out["required"] = schema["required"]
    for keyword, own in (("allOf", "allOf"), ("oneOf", "anyOf"), ("anyOf", "anyOf")):
        parts = [loosen(part, path, definitions) for part in schema.get(keyword, [])]
        if any(parts):
            out[own] = parts
    if "items" in schema:
        out["items"] = loosen(schema["items"], path + "[]", definitions)
        if also := ALSO.get(path + "[]"):
            out["items"] = {"anyOf": [out["items"], also]}
    if "properties" in schema:
        out["properties"] = {key: loosen(part, f"{path}.{key}", definitions)
                             for key, part in schema["properties"].items()}
        out["properties"] |= {key: {} for key in FREE.get(path, "").split()}
    patterns = list(schema.get("patternProperties", {}).values())
    if len(patterns) == 1:
        out["additionalProperties"] = loosen(patterns[0], path + ".*", definitions)
    elif schema.get("additionalProperties") is False and not patterns:
        out["closed"] = True
    return out


def types_of(schema: Schema, path: str, definitions: dict[str, Schema]) -> list[str]:
    given = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    items = flat(schema.get("items", {}), definitions)
    holds_scalars = "array" in given and items.get("type") not in ("object", "array")
    if path not in EXACT and (holds_scalars or set(given) & {"integer", *SCALARS}):
        given = [*given, *SCALARS]
    return [*dict.fromkeys([*given, "null"])]


def rows_of(root: Schema) -> dict[str, Any]:
    definitions = root["$defs"]
    rows = {key: loosen(part, key, definitions)
            for module in root["allOf"] for key, part in flat(module, definitions)["properties"].items()}
    rows |= {key: {"anyOf": [rows[key], also]} for key, also in ALSO.items() if key in rows}
    return rows | {key: {} for key in FREE[""].split()}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        subprocess.run(["apt-get", "download", "cloud-init"], cwd=folder, check=True)
        package, = folder.glob("*.deb")
        subprocess.run(["dpkg-deb", "--extract", package, folder / "files"], check=True)
        origin = subprocess.run(["dpkg-deb", "--show", "--showformat=${Package} ${Version}", package],
                                check=True, stdout=subprocess.PIPE, text=True).stdout
        facts.write_from(__file__, [origin], rows_of(json.loads((folder / "files" / SCHEMA).read_text())))


if __name__ == "__main__":
    main()
