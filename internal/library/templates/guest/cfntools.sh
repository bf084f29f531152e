#!/bin/sh
# Installs heat-cfntools, sets up cfn-hup, and runs cfn-init.
set -eu
cd /var/lib/heat-cfntools
# shellcheck source=/dev/null
. ./hotc-need.sh

need cfn-init heat-cfntools pypi:heat-cfntools
python3 hotc-cfn-hup.py
if grep -q '"AWS::CloudFormation::Init"' cfn-init-data; then
    cfn-init
fi
