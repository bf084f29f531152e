#!/usr/bin/python3
"""The cfn- commands, told apart by the name that they are called by. They read what the agent has fetched."""
from __future__ import annotations

import argparse
import configparser
import contextlib
import fcntl
import getpass
import json
import re
import socket
import ssl
import subprocess
import sys
import time
from pathlib import Path

import cfn_init
import cloud
import guest
import steps

SETTINGS = guest.ROOT / "etc/cfn"
HOOK = f"""[cfn-init]
triggers=post.update
path=Resources.server.Metadata.{cfn_init.KEY}
action=cfn-init
runas=root
"""


def parse(*options: str, **defaults: str) -> argparse.Namespace:
    """Options that name the stack, the resource and the keys are taken, and not needed."""
    parser = argparse.ArgumentParser()
    for option in options:
        parser.add_argument(*option.split())
    parser.set_defaults(**defaults)
    return parser.parse_known_args(sys.argv[2:])[0]


def own(metadata: dict) -> dict:
    return {key: value for key, value in metadata.items() if key not in ("deployments", "os-collect-config")}


def pick(value: object, path: str) -> object:
    """Follows keys that are joined by dots. One with a dot of its own is in single quotes."""
    for quoted, plain in re.findall(r"'([^']+)'|([^.]+)", path):
        value = value.get(quoted or plain) if isinstance(value, dict) else None
    return value


def init() -> None:
    sets, document = parse("-c --configsets").configsets, guest.metadata().get(cfn_init.KEY) or {}
    with steps.Step(f"cfn-init -c {sets}" if sets else "cfn-init", "cfn-init.log", public=False) as step:
        cfn_init.apply(step, document, sets)


def get_metadata() -> None:
    value = pick(guest.metadata(), parse("-k --key", key="").key)
    if value is not None:
        print(json.dumps(value))


def signal() -> None:
    parser, known = argparse.ArgumentParser(prog="cfn-signal"), guest.ROOT / "var/lib/cloud/data/instance-id"
    parser.add_argument("-s", "--success", default="true")
    parser.add_argument("-e", "--exit-code", "--exit")
    parser.add_argument("-r", "--reason", default="Configuration Complete")
    parser.add_argument("-d", "--data", default="Application has completed configuration.")
    parser.add_argument("-i", "--id", default=known.read_text().strip() if known.exists() else socket.gethostname())
    parser.add_argument("-k", "--insecure", action="store_true")
    parser.add_argument("url")
    parser.error = lambda text: sys.exit(f"cfn-signal: {guest.masked(text)}")
    given, words = parser.parse_args(sys.argv[2:]), steps.failures()
    success = not words and (given.exit_code == "0" if given.exit_code else given.success == "true")
    body = {"Status": "SUCCESS" if success else "FAILURE", "UniqueId": given.id, "Data": given.data,
            "Reason": "\n".join(words.splitlines()[-10:]) or given.reason}
    for pause in (1, 2, 4, 8, 0):
        try:
            cloud.send("PUT", given.url, body, trust=ssl._create_unverified_context() if given.insecure else None)
            return
        except OSError as error:
            if not pause:
                sys.exit(f"cfn-signal: {error}")
            time.sleep(pause)


def hup() -> None:
    """Runs each post.update hook whose part of the metadata has changed since the last call."""
    folder, seen = Path(parse("-c --config", config=f"{SETTINGS}/hooks.d").config), guest.STATE / "cfn-hup.json"
    with open(guest.STATE / "cfn-hup.lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:  # a hook may call cfn-hup
            return
        before, now = own(guest.load(seen) if seen.exists() else guest.boot_metadata()), own(guest.metadata())
        if before == now:
            return
        hooks = configparser.ConfigParser(interpolation=None)
        hooks.read([SETTINGS / "hooks.conf", *sorted(folder.glob("*"))])
        for name, hook in hooks.items():
            path = hook.get("path", "").partition(".Metadata")[2]
            if "post.update" in hook.get("triggers", "") and pick(before, path) != pick(now, path):
                user = hook.get("runas", "root")
                become = [] if user in ("root", getpass.getuser()) else ["runuser", "-u", user, "--"]
                status = subprocess.call([*become, "/bin/sh", "-c", hook["action"]])
                guest.log(f"the cfn-hup hook {name} ended with status {status}")
        guest.save(seen, now)


def setup() -> None:
    for name in COMMANDS:
        guest.link(guest.AWS / name, "cfn.py")
        with contextlib.suppress(OSError):  # /usr may be read-only
            guest.link(guest.ROOT / "usr/local/bin" / name, "cfn.py")
    (SETTINGS / "hooks.d").mkdir(parents=True, exist_ok=True)
    (SETTINGS / "hooks.d/cfn-init.conf").write_text(HOOK)
    sys.argv[1] = "cfn-init"
    init()


COMMANDS = {"cfn-init": init, "cfn-get-metadata": get_metadata, "cfn-signal": signal, "cfn-hup": hup}

if __name__ == "__main__":
    if Path(sys.argv[0]).name in COMMANDS:
        sys.argv[:1] = [str(guest.HOME / "cfn.py"), Path(sys.argv[0]).name]
    {**COMMANDS, "setup": setup}[sys.argv[1]]()
