#!/bin/sh
# Starts the agent, now and at every boot.
set -eu
# shellcheck source=/dev/null
. /var/lib/heat-cfntools/hotc-need.sh

if ! has_systemd; then
    echo "hotc: there is no systemd, so '/opt/hotc/agent poll' is not started" >&2
    exit 0
fi
# An image that was built with Heat's own agent finds the hooks by itself.
if systemctl -q is-enabled os-collect-config 2>/dev/null && [ -e /usr/libexec/os-refresh-config/configure.d/55-heat-config ]; then
    exit 0
fi

cat >/etc/systemd/system/hotc-agent.service <<UNIT
[Unit]
Description=Applies software deployments
Wants=network-online.target
After=network-online.target

[Service]
Environment=HOME=/root "PATH=$PATH"
ExecStart=/opt/hotc/agent poll
Restart=always
RestartSec=10
# What a deployment has started outlives the agent.
KillMode=process

[Install]
WantedBy=multi-user.target
UNIT
systemctl daemon-reload
systemctl enable --now --no-block hotc-agent
