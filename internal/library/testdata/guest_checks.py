"""Runs the guest's programs under a folder that stands for /, against a cloud on loopback.

Their PATH has only stand-ins and harmless commands, so nothing is installed on this machine.
"""
from __future__ import annotations

import base64
import hmac
import io
import json
import os
import queue
import runpy
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
import unittest
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit
from xml.sax.saxutils import escape

FILES = Path(os.environ["BOOT_FILES"])
INIT = "AWS::CloudFormation::Init"


class Cloud(BaseHTTPRequestHandler):
    """Keystone, Heat's two APIs and Swift, for the test in server.test."""

    def answer(self) -> None:
        test, url = self.server.test, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        status, reply = 200, b"{}"
        if url.path == "/identity/v3/auth/tokens":
            endpoints = [{"interface": "public", "region": r, "url": f"{test.url}/{r}"} for r in ("south", "north")]
            reply = json.dumps({"token": {"catalog": [{"type": "orchestration", "endpoints": endpoints}]}}).encode()
        elif url.path.startswith("/north/") and self.headers["X-Auth-Token"] != test.token:
            status = 401
        elif self.command == "PUT" and not body:
            test.begun.append(self.headers["X-Object-Meta-Job"])
        elif self.command != "GET":
            if test.refusals:
                status, test.refusals = 503, test.refusals - 1
            else:
                test.signals.put({"to": f"{self.command} {url.path}", **json.loads(body)})
        elif url.path == "/north/stacks/s/1/resources/server/metadata":
            reply = json.dumps({"metadata": test.document}).encode()
        elif url.path == "/cfn/v1/":
            query = dict(parse_qsl(url.query))
            given = query.pop("Signature")
            pairs = "&".join(f"{key}={quote(query[key], '')}" for key in sorted(query))
            wanted = hmac.digest(b"secret", f"GET\n{self.headers['Host']}\n/cfn/v1/\n{pairs}".encode(), "sha256")
            status = 200 if base64.b64decode(given) == wanted and query["LogicalResourceId"] == "server" else 403
            reply = f"<R><Detail><Metadata>{escape(json.dumps(test.document))}</Metadata></Detail></R>".encode()
        elif url.path == "/swift/document":
            reply = json.dumps(test.document).encode()
        else:
            status, reply = (200, test.objects[url.path]) if url.path in test.objects else (404, b"")
        self.send_response(status)
        self.send_header("X-Subject-Token", test.token)
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_PUT = do_POST = answer

    def log_message(self, *_: object) -> None:
        pass


class Guest(unittest.TestCase):
    def setUp(self) -> None:
        server = ThreadingHTTPServer(("127.0.0.1", 0), Cloud)
        server.test, self.url = self, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.signals, self.token, self.refusals, self.objects, self.jobs = queue.Queue(), "first", 0, {}, 0
        self.begun = []
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.root)
        for folder in "bin", "var/log", "var/lib/heat-cfntools", "etc/systemd/system":
            (self.root / folder).mkdir(parents=True)
        for command in "cat", "cp", "tar", "gzip":
            (self.root / "bin" / command).symlink_to(shutil.which(command))
        self.env = {"PATH": str(self.root / "bin"), "ROOT": str(self.root)}
        self.login = {"auth_url": f"{self.url}/identity/v3/", "user_id": "u", "password": "p", "project_id": "j",
                      "stack_id": "s/1", "resource_name": "server", "region_name": "north"}

    def stand_in(self, name: str, script: str = "") -> None:
        path = self.root / "bin" / name
        path.write_text(f'#!/bin/sh\necho {name} "$@" >>$ROOT/calls\n{script}\n')
        path.chmod(0o755)

    def read(self, name: str) -> str:
        return (self.root / name).read_text()

    def boot(self, tool: str, section: dict | None = None, transport: dict | None = None) -> None:
        transport = transport or {"request": {"metadata_url": f"{self.url}/swift/document?temp_url_sig=canary"}}
        self.document = {**(section or {}), "deployments": [], "os-collect-config": transport}
        (self.root / "var/lib/heat-cfntools/cfn-init-data").write_text(json.dumps(self.document))
        shutil.copy(FILES / f"{tool}.pack", self.root / "var/lib/heat-cfntools/hotc.pack")
        subprocess.run([sys.executable, FILES / "install.py", self.root], env=self.env, check=True)
        for path in self.root.glob("opt/hotc/*.py"):
            path.write_text(path.read_text().replace("#!/usr/bin/python3", f"#!{sys.executable}"))

    def call(self, program: str, *arguments: str) -> subprocess.CompletedProcess:
        return subprocess.run([self.root / program, *arguments], env=self.env, capture_output=True, text=True)

    def start_agent(self) -> None:
        with open(self.root / "journal", "a") as journal:
            self.agent = subprocess.Popen([self.root / "opt/hotc/agent", "poll"], env=self.env, stderr=journal)
        self.addCleanup(self.agent.wait)
        self.addCleanup(self.agent.kill)

    def offer(self, script: str, action: str = "CREATE", **inputs: str) -> None:
        self.jobs += 1
        inputs = inputs or {"signal_id": f"{self.url}/swift/answer?temp_url_sig=canary", "signal_verb": "PUT"}
        self.document = {**self.document, "deployments": [*self.document["deployments"], {
            "id": str(self.jobs), "group": "script", "config": f"#!/bin/sh\n{script}\n", "outputs": [{"name": "o"}],
            "inputs": [{"name": f"deploy_{name}", "type": "String", "value": value}
                       for name, value in {"action": action, "resource_name": "d", **inputs}.items()]}]}

    def deploy(self, script: str, action: str = "CREATE", **inputs: str) -> dict:
        self.offer(script, action, **inputs)
        return self.signals.get(timeout=120)

    def test_a_job_runs_once_and_is_answered_in_the_end(self) -> None:
        self.boot("puppet")
        self.start_agent()
        self.refusals = 1
        answer = self.deploy("echo ran >>$ROOT/runs; echo é >$heat_outputs_path.o; echo no >&2; exit 3")
        self.assertEqual(answer, {"to": "PUT /swift/answer", "o": "é\n", "deploy_status_code": 3,
                                  "deploy_stdout": "", "deploy_stderr": "no\n"})
        self.assertEqual(self.deploy("cat $ROOT/runs")["deploy_stdout"], "ran\n")
        self.assertEqual(self.begun, ["1", "2"])
        journal = self.read("journal")
        self.assertIn("CREATE of d (job 1) ended with status 3", journal)
        self.assertIn("/swift/answer: HTTP Error 503", journal)
        self.assertNotIn("canary", journal)

    def test_the_agent_follows_heat_from_one_transport_to_another(self) -> None:
        cfn = {"metadata_url": f"{self.url}/cfn/v1/", "access_key_id": "k", "secret_access_key": "secret",
               "stack_name": "a stack", "path": "server.Metadata"}
        self.boot("puppet", transport={"cfn": cfn})
        self.start_agent()
        self.assertEqual(self.deploy("echo '<&>'", signal_id=f"{self.url}/cfn/signal")["to"], "POST /cfn/signal")
        self.document = {**self.document, "os-collect-config": {"cfn": dict.fromkeys(cfn), "heat": self.login}}
        for self.token in "first", "after the first has expired":
            self.assertEqual(self.deploy("", **self.login)["to"], "POST /north/stacks/s/1/resources/server/signal")

    def test_a_failed_install_is_told_and_then_tried_again(self) -> None:
        self.stand_in("apt-get", '''case $* in *update) exit;; esac
            [ -e $ROOT/mended ] && exec cp $ROOT/bin/apt-get $ROOT/bin/puppet
            echo E: Failed to fetch http://me:canary@mirror/puppet.deb; exit 100''')
        self.boot("puppet")
        self.assertIn("E: Failed to fetch", self.call("opt/hotc/setup_puppet.py").stderr)
        self.start_agent()
        answer = self.deploy("echo ran")
        self.assertEqual((answer["deploy_status_code"], answer["deploy_stderr"].splitlines()), (1, [
            "E: Failed to fetch http://me:******@mirror/puppet.deb",
            "the install of Puppet failed: apt-get exited with status 100"]))
        self.assertEqual(len(self.read("calls").splitlines()), 2)
        self.assertEqual(self.deploy("exit 1", "DELETE")["deploy_status_code"], 0)
        (self.root / "mended").touch()
        self.assertEqual(self.deploy("echo ran")["deploy_stdout"], "ran\n")

    def test_other_names_are_tried(self) -> None:
        self.stand_in("dnf", '''case $* in *epel-release) exec cp $ROOT/calls $ROOT/epel;;
            *puppet) [ -e $ROOT/epel ] && exec cp $ROOT/bin/dnf $ROOT/bin/puppet;; esac
            echo Error: Unable to find a match; exit 1''')
        self.boot("puppet")
        self.assertEqual(self.call("opt/hotc/setup_puppet.py").returncode, 0)
        self.boot("ansible")
        self.assertIn("no package gives the command ansible-playbook", self.call("opt/hotc/setup_ansible.py").stderr)

    def test_cfn_init_does_each_section_in_order(self) -> None:
        for name in "apt-get", "groupadd", "useradd", "systemctl":
            self.stand_in(name)
        tar, zipped = io.BytesIO(), io.BytesIO()
        with tarfile.open(fileobj=tar, mode="w:gz") as archive:
            archive.addfile(tarfile.TarInfo("from-tar"))
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr("from-zip", "z")
        self.objects = {"/a": tar.getvalue(), "/b": zipped.getvalue(), "/c": b"fetched"}
        self.boot("cfn", {INIT: {
            "configSets": {"default": [{"ConfigSet": "inner"}, "last"], "inner": ["first"]},
            "first": {
                "services": {"sysvinit": {"web": {"enabled": "true", "ensureRunning": False},
                                          "cfn-hup": {"enabled": 1}}},
                "commands": {"2": {"command": "echo two $A >>calls; exit 1", "cwd": str(self.root), "env": {"A": 1},
                                   "ignoreErrors": "true"},
                             "1": {"command": ["useradd", "one"]}, "3": {"command": "exit 1", "test": "exit 1"}},
                "users": {"app": {"groups": ["a", "b"], "uid": 50}}, "groups": {"a": {}},
                "packages": {"yum": {"httpd": []}, "apt": {"apache2": [], "jq": ["1.6"]}},
                "sources": {f"{self.root}/a": f"{self.url}/a", f"{self.root}/b": f"{self.url}/b"}},
            "last": {"files": {f"{self.root}/x/json": {"content": {"a": 1}, "mode": "000400"},
                               f"{self.root}/x/far": {"source": f"{self.url}/c"},
                               f"{self.root}/x/coded": {"content": "w6k=", "encoding": "base64"}}}}})
        done = self.call("opt/hotc/cfn.py", "setup")
        self.assertEqual(done.returncode, 0, done.stderr)
        calls = [" ".join(word for word in line.split() if not word.startswith("-o")) for line in
                 self.read("calls").splitlines()]
        self.assertEqual(calls, ["apt-get -qq update", "apt-get -qq install apache2 jq=1.6", "groupadd -- a",
                                 "useradd --shell=/sbin/nologin --uid=50 --groups=a,b -- app", "useradd one", "two 1",
                                 "systemctl enable -- web", "systemctl stop -- web"])
        self.assertEqual([self.read(name) for name in ("a/from-tar", "b/from-zip", "x/json", "x/far", "x/coded")],
                         ["", "z", '{\n    "a": 1\n}', "fetched", "é"])
        self.assertEqual((self.root / "x/json").stat().st_mode & 0o777, 0o400)
        self.assertEqual(self.call("opt/aws/bin/cfn-get-metadata", "-s", "s", "-k", f"{INIT}.configSets.inner").stdout,
                         '["first"]\n')

    def test_cfn_init_runs_again_only_for_its_own_metadata(self) -> None:
        def saying(text: str) -> dict:
            return {INIT: {"config": {"commands": {"say": {"command": text}}}}}

        self.boot("cfn", saying("echo one >>$ROOT/words"))
        self.call("opt/hotc/cfn.py", "setup")
        self.start_agent()
        self.assertEqual(self.deploy("cat $ROOT/words")["deploy_stdout"], "one\n")
        self.document = {**self.document, "other": 1}
        self.assertEqual(self.deploy("cat $ROOT/words")["deploy_stdout"], "one\n")
        self.document = {**self.document, **saying("echo no disk; exit 4")}
        self.assertIn("no disk\ncfn-init failed: the command say exited with", self.deploy("")["deploy_stderr"])
        self.assertIn("cfn-init failed: see ", self.read("journal"))
        self.assertNotIn("no disk", self.read("journal"))  # which goes to the console too
        self.document = {**self.document, **saying("echo two >>$ROOT/words")}
        self.assertEqual(self.deploy("cat $ROOT/words")["deploy_stdout"], "one\ntwo\n")

    def test_a_failed_update_does_not_skip_a_delete_action(self) -> None:
        self.boot("cfn")
        self.call("opt/hotc/cfn.py", "setup")
        self.document = {**self.document, INIT: {"config": {"commands": {"say": {"command": "exit 4"}}}}}
        self.start_agent()
        self.assertEqual(self.deploy("echo saved", "DELETE")["deploy_stdout"], "saved\n")
        self.assertIn("cfn-init failed", self.read("journal"))

    def test_cfn_signal_tells_of_a_failed_cfn_init(self) -> None:
        self.boot("cfn", {INIT: {"configSets": {"mine": ["c"]}, "c": {"files": {"/x": {}}}}})
        self.assertEqual(self.call("opt/hotc/cfn.py", "setup").returncode, 0)
        signal = "opt/aws/bin/cfn-signal", "-e", "0", "-i", "web", "-d", "data", f"{self.url}/wait"
        self.call(*signal)
        self.assertEqual(self.signals.get_nowait(), {"to": "PUT /wait", "Status": "SUCCESS", "UniqueId": "web",
                                                     "Data": "data", "Reason": "Configuration Complete"})
        self.assertEqual(self.call("usr/local/bin/cfn-init", "-s", "stack", "-c", "mine").returncode, 1)
        self.call(*signal)
        sent = self.signals.get_nowait()
        self.assertEqual(sent["Status"], "FAILURE")
        self.assertIn("a file needs content or a source", sent["Reason"])
        misused = self.call("opt/aws/bin/cfn-signal", "-r", "two", "words", f"{self.url}/wait?Signature=canary")
        self.assertEqual(misused.stderr, f"cfn-signal: unrecognized arguments: {self.url}/wait?Signature=******\n")

    def test_heats_own_agent_keeps_the_deployments(self) -> None:
        self.stand_in("systemctl")
        self.boot("cfn")
        (self.root / "run/systemd/system").mkdir(parents=True)
        self.call("opt/hotc/service.py", "start")
        self.assertIn("/agent poll", self.read("etc/systemd/system/hotc-agent.service"))
        (self.root / "usr/libexec/os-refresh-config/configure.d/55-heat-config").mkdir(parents=True)
        self.call("opt/hotc/service.py", "start")
        self.assertIn("/agent watch", self.read("etc/systemd/system/hotc-agent.service"))

    def test_a_failed_install_is_told_in_place_of_heats_own_agent(self) -> None:
        self.stand_in("systemctl")
        self.stand_in("dnf", "[ -e $ROOT/mended ] && exec cp $ROOT/bin/dnf $ROOT/bin/puppet; echo no mirror; exit 1")
        self.boot("puppet")
        scripts = "usr/libexec/os-refresh-config/configure.d"
        for folder in "run/systemd/system", f"{scripts}/55-heat-config":
            (self.root / folder).mkdir(parents=True)
        self.call("opt/hotc/setup_puppet.py")
        self.call("opt/hotc/service.py", "start")
        self.offer("echo ran")
        self.refusals = 1
        self.assertEqual([self.call(f"{scripts}/54-hotc").returncode for _ in range(2)], [1, 0])
        self.assertIn("no mirror\nthe install of Puppet failed", self.signals.get_nowait()["deploy_stderr"])
        (self.root / "mended").touch()
        self.offer("echo ran")
        self.assertEqual(self.call(f"{scripts}/54-hotc").returncode, 0)
        self.assertTrue((self.root / "bin/puppet").exists() and self.signals.empty())
        self.assertEqual(os.listdir(self.root / "var/lib/heat-config/deployed"), ["1.json"])  # the second is Heat's

    def test_only_text_that_cloud_init_cannot_use_gets_a_warning(self) -> None:
        handle = runpy.run_path(str(FILES / "parts.py"))["handle_part"]
        with self.assertLogs() as logs:
            handle(None, "text/plain", "whole", 'Content-Type: multipart/mixed; boundary="b"\n')
            handle(None, "text/plain", "stray", "echo with no first line")
        self.assertEqual([record.args for record in logs.records], [("stray",)])


if __name__ == "__main__":
    unittest.main()
