#!/bin/sh
# Installs Puppet, and points its agent at a master if there is one.
set -eu
# shellcheck source=/dev/null
. /var/lib/heat-cfntools/hotc-need.sh

need puppet puppet-agent puppet
master=$(cat /var/lib/heat-cfntools/hotc-puppet-master 2>/dev/null || true)
if [ -n "$master" ]; then
    mkdir -p "$(puppet config print confdir)"
    puppet config set --section main -- server "$master"
    if has_systemd; then
        systemctl enable puppet
        systemctl restart --no-block puppet
    fi
fi
