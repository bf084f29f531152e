#!/usr/bin/python3
"""`prepare` readies a new server for the agent. `start` starts that, now and at every boot."""
import contextlib
import os
import shutil
import subprocess
import sys

import guest

UNIT = guest.ROOT / "etc/systemd/system/hotc-agent.service"
UNIT_TEXT = """[Unit]
Description=Applies software deployments
Wants=network-online.target
After=network-online.target

[Service]
Environment=HOME=/root "PATH={path}"
ExecStart={python} {home}/agent {verb}
Restart=always
RestartSec=10
SyslogIdentifier=hotc-agent
StandardOutput=journal+console
# What a deployment has started outlives the agent.
KillMode=process

[Install]
WantedBy=multi-user.target
"""


def prepare() -> int:
    if UNIT.exists():  # the image is a snapshot of another server
        subprocess.call(["systemctl", "stop", "hotc-agent"])
    shutil.rmtree(guest.STATE, ignore_errors=True)
    guest.STATE.mkdir(0o700, parents=True)
    guest.link(guest.HOME / "agent", "agent.py")
    for hook in guest.HOME.glob("hook_*.py"):
        guest.link(guest.HOOKS / hook.stem.partition("_")[2], hook.name)
    return 0


def start() -> int:
    """An image that was built with Heat's own agent finds the hooks by itself, and only needs a failed step told."""
    if not guest.has_systemd():
        guest.log(f"there is no systemd, so '{guest.HOME}/agent poll' is not started")
        return 0
    verb = "poll"
    heats = guest.ROOT / "usr/libexec/os-refresh-config/configure.d/55-heat-config"
    if heats.exists() and subprocess.call(["systemctl", "-q", "is-enabled", "os-collect-config"]) == 0:
        verb = "watch"
        with contextlib.suppress(OSError):  # /usr may be read-only
            guest.link(heats.with_name("54-hotc"), "agent.py")
        if not (guest.HOME / "cfn.py").exists():
            return 0
    UNIT.write_text(UNIT_TEXT.format(path=os.environ["PATH"], python=sys.executable, home=guest.HOME, verb=verb))
    return subprocess.call(["systemctl", "enable", "--now", "--no-block", "hotc-agent"])


if __name__ == "__main__":
    sys.exit({"prepare": prepare, "start": start}[sys.argv[1]]())
