#!/bin/sh
# Installs the agent, and the hooks that came with the boot data.
set -eu
cd /var/lib/heat-cfntools
# shellcheck source=/dev/null
. ./hotc-need.sh

install -D -m 755 hotc-agent.py /opt/hotc/agent
install -D -m 644 hotc-hook.py /var/lib/heat-config/hooks/hook.py
for hook in hotc-hook-*; do
    install -m 755 "$hook" "/var/lib/heat-config/hooks/${hook#hotc-hook-}"
done
need os-collect-config python3-os-collect-config os-collect-config pypi:os-collect-config
