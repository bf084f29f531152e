#!/bin/sh
# Installs Ansible.
set -eu
# shellcheck source=/dev/null
. /var/lib/heat-cfntools/hotc-need.sh

need ansible-playbook ansible-core ansible pypi:ansible-core
