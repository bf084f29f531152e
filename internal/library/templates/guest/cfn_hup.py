"""Sets up cfn-hup to run cfn-init when the server's metadata changes.

cfn-hup can poll only Heat's CloudFormation API, so it is scheduled only where the
transport is POLL_SERVER_CFN, whose keys it borrows.
"""
import json
import os
from pathlib import Path
from urllib.parse import urlsplit

DATA = Path("/var/lib/heat-cfntools")


def write(name: str, *lines: str) -> None:
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n")


def main() -> None:
    os.umask(0o077)
    cfn = json.loads((DATA / "cfn-init-data").read_bytes()).get("os-collect-config", {}).get("cfn") or {}
    resource = cfn.get("path", "server.Metadata").split(".")[0]
    write("/etc/cfn/cfn-hup.conf", "[main]", f"stack={cfn.get('stack_name', '')}",
          "credential-file=/etc/cfn/cfn-credentials")
    write("/etc/cfn/hooks.d/cfn-init.conf", "[cfn-init]", "triggers=post.update",
          f"path=Resources.{resource}.Metadata", "action=cfn-init", "runas=root")
    if not cfn:
        return
    url = urlsplit(cfn["metadata_url"])
    write("/etc/cfn/cfn-credentials", f"AWSAccessKeyId={cfn['access_key_id']}",
          f"AWSSecretKey={cfn['secret_access_key']}")
    write(f"{DATA}/cfn-metadata-server", f"{url.scheme}://{url.hostname}:{url.port or 80}")
    write(f"{DATA}/cfn-boto-cfg", "[Boto]", "cfn_region_name = heat", f"cfn_region_endpoint = {url.hostname}")
    if Path("/run/systemd/system").is_dir():
        os.umask(0o022)
        # cfn-hup polls once and exits. The wait keeps it from racing the first cfn-init.
        write("/etc/systemd/system/cfn-hup.service", "[Service]", f'Environment="PATH={os.environ["PATH"]}"',
              "ExecStart=/bin/sh -c 'cloud-init status --wait >/dev/null; exec cfn-hup --no-daemon'",
              "Restart=always", "RestartSec=60", "KillMode=process", "[Install]", "WantedBy=multi-user.target")
        os.execvp("systemctl", ["systemctl", "enable", "--now", "--no-block", "cfn-hup"])


if __name__ == "__main__":
    main()
