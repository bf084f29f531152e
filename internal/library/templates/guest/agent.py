#!/usr/bin/python3
"""Applies software deployments. `poll` runs os-collect-config, which runs `apply` on each change.

Hooks and markers lie where Heat's own agent has them, so its hooks work here too.
"""
from __future__ import annotations

import json
import os
import subprocess
import sys
import time
import traceback
import urllib.error
import urllib.request
from pathlib import Path

SETTINGS = Path("/opt/hotc/os-collect-config.conf")
BOOT_DATA = Path("/var/lib/heat-cfntools/cfn-init-data")
DEPLOYED = Path("/var/lib/heat-config/deployed")
HOOKS = (Path("/usr/libexec/heat-config/hooks"), Path("/var/lib/heat-config/hooks"))
TRANSPORTS = ("cfn", "heat", "request")
LOG_LIMIT = 65536  # Heat refuses a signal of more than 1 MB


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)


def configure(metadata: dict) -> None:
    """os-collect-config restarts itself when this changes its file."""
    settings, lines = metadata.get("os-collect-config", {}), []
    for name in TRANSPORTS:
        if name in settings.get("collectors", TRANSPORTS):
            values = sorted((settings.get(name) or {}).items())
            lines += [f"[{name}]"] + [f"{key} = {value}".replace("$", "$$") for key, value in values if value]
    write(SETTINGS, "\n".join(lines) + "\n")


def poll() -> None:
    if not SETTINGS.exists():
        configure(json.loads(BOOT_DATA.read_bytes()))
    # With the collectors named, it never asks for a metadata service.
    os.execvp("os-collect-config", [
        "os-collect-config", "--config-file", str(SETTINGS), "--polling-interval", "15",
        "--command", "/opt/hotc/agent apply", "heat_local", *TRANSPORTS])


def apply_all() -> int:
    """After a failure os-collect-config calls again, and what was not sent is sent then."""
    metadata, status = {}, 0
    for path in map(Path, os.environ["OS_CONFIG_FILES"].split(":")):
        if path.stem in ("heat_local", *TRANSPORTS):
            metadata.update(json.loads(path.read_bytes()))
    configure(metadata)
    for deployment in metadata.get("deployments", []):
        try:
            apply(deployment)
        except Exception:
            traceback.print_exc()
            status = 1
    return status


def apply(deployment: dict) -> None:
    for entry in deployment["inputs"]:
        if entry.get("type") == "String":
            entry["value"] = str(entry.get("value"))
    inputs = {entry["name"]: entry.get("value") for entry in deployment["inputs"]}
    if deployment.get("group") == "component":
        due = [c for c in deployment["config"]["configs"] if inputs.get("deploy_action") in c["actions"]]
        if not due:
            return
        deployment = {**deployment, "group": due[0]["tool"], "config": due[0]["config"]}

    # A config runs once, whatever comes of it.
    marker, unsent = DEPLOYED / f"{deployment['id']}.json", DEPLOYED / f"{deployment['id']}.unsent"
    if not marker.exists():
        write(unsent, json.dumps(failure("the agent stopped while the config ran")))
        write(marker, json.dumps(deployment))
        write(unsent, json.dumps(run_hook(deployment)))
    if unsent.exists():
        signal(inputs, json.loads(unsent.read_bytes()))
        unsent.unlink()


def failure(message: str) -> dict:
    return {"deploy_status_code": 1, "deploy_stdout": "", "deploy_stderr": message}


def run_hook(deployment: dict) -> dict:
    group = str(deployment.get("group"))
    hook = next((path for folder in HOOKS for path in folder.glob("*") if path.name == group), None)
    if not hook:
        return failure(f"this server has no hook for group {group}")
    done = subprocess.run([hook], input=json.dumps(deployment).encode(), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        result = dict(json.loads(done.stdout))
    except (TypeError, ValueError):
        result = failure(done.stderr.decode(errors="replace"))
    for key in ("deploy_stdout", "deploy_stderr"):
        result[key] = str(result.get(key, ""))[-LOG_LIMIT:]
    return result


def signal(inputs: dict, result: dict) -> None:
    if "deploy_signal_id" in inputs:
        send(inputs.get("deploy_signal_verb", "POST"), inputs["deploy_signal_id"], result)
    elif "deploy_auth_url" in inputs:
        user = {"id": inputs["deploy_user_id"], "password": inputs["deploy_password"]}
        auth = {"identity": {"methods": ["password"], "password": {"user": user}},
                "scope": {"project": {"id": inputs["deploy_project_id"]}}}
        keystone = inputs["deploy_auth_url"].rstrip("/")
        keystone += "" if keystone.endswith("/v3") else "/v3"
        token, reply = send("POST", f"{keystone}/auth/tokens", {"auth": auth})
        heat = next(endpoint["url"] for service in json.loads(reply)["token"]["catalog"]
                    if service["type"] == "orchestration" for endpoint in service["endpoints"]
                    if endpoint["interface"] == "public"
                    and inputs.get("deploy_region_name") in (None, "None", endpoint["region"]))
        resource = urllib.request.quote(inputs["deploy_resource_name"])
        send("POST", f"{heat}/stacks/{inputs['deploy_stack_id']}/resources/{resource}/signal", result, token)


def send(verb: str, url: str, body: dict, token: str = "") -> tuple[str, bytes]:
    """Returns the token that came with the reply, and the reply."""
    headers = {"Content-Type": "application/json", **({"X-Auth-Token": token} if token else {})}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers, method=verb)
    for pause in (1, 2, 4, 8, 0):
        try:
            with urllib.request.urlopen(request, timeout=60) as reply:
                return reply.headers.get("X-Subject-Token", ""), reply.read()
        except OSError as error:
            if not pause or isinstance(error, urllib.error.HTTPError) and error.code < 500:
                raise
            time.sleep(pause)


if __name__ == "__main__":
    sys.exit({"poll": poll, "apply": apply_all}[sys.argv[1]]())
