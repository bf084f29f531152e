package userdata

// What runs on the guest. The part handler must work in Python 2 as well as 3.

const cloudConfig = `#cloud-config
output: {all: '| tee -a /var/log/cloud-init-output.log'}
`

const bootHook = `#!/bin/sh
# Templates call the tools of heat-cfntools by their paths under /opt/aws/bin.
command -v cfn-create-aws-symlinks >/dev/null && cfn-create-aws-symlinks
exit 0
`

const partHandler = `#part-handler
import os


def list_types():
    # type: () -> list[str]
    return ["text/x-cfninitdata"]


def handle_part(data, content_type, name, payload):
    # type: (object, str, str, str | bytes) -> None
    if content_type != "text/x-cfninitdata":
        return
    if not isinstance(payload, bytes):
        payload = payload.encode("utf-8")
    for folder in ("/var/lib/heat-cfntools", "/var/lib/cloud/data"):
        if not os.path.isdir(folder):
            os.makedirs(folder, 0o700)
        path = os.path.join(folder, os.path.basename(name))
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(payload)
`

// runner keeps the file name of Heat's, which is in Python, but needs only a shell.
const runner = `#!/bin/sh
folder=/var/lib/heat-cfntools
log=/var/log/heat-provision.log
(umask 077; : >>"$log")
status=0
case $(head -c 4 "$folder/cfn-userdata") in
'#!'* | ?ELF)
    chmod 700 "$folder/cfn-userdata"
    "$folder/cfn-userdata" >>"$log" 2>&1
    status=$?
    ;;
*) echo "The user data is not a program, so it was not run." >>"$log" ;;
esac
echo "Provisioning ended with status $status." >>"$log"
cat "$log"
[ "$status" = 0 ] && date >"$folder/provision-finished"
exit "$status"
`

const botoConfig = `[Boto]
debug = 0
is_secure = %d
https_validate_certificates = 1
cfn_region_name = heat
cfn_region_endpoint = %s
`
