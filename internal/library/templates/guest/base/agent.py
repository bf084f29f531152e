#!/usr/bin/python3
"""`agent poll` applies deployments, and runs cfn-hup if the server has it. `agent watch` does only the latter."""
from __future__ import annotations

import json
import subprocess
import sys
import time

import cloud
import guest
import steps

# Heat's own agent has its markers and hooks there, so its hooks work here too.
DEPLOYED = guest.ROOT / "var/lib/heat-config/deployed"
HOOKS = (guest.ROOT / "usr/libexec/heat-config/hooks", guest.HOOKS)
LOG_LIMIT = 65536  # Heat refuses a signal of more than 1 MB
LONGEST_PAUSE = 15


class Job:
    """One action of a deployment. It runs once, whatever comes of it, and its answer is sent until it arrives."""

    def __init__(self, deployment: dict) -> None:
        entries = [{**entry, "value": str(entry.get("value"))} if entry.get("type") == "String" else entry
                   for entry in deployment["inputs"]]
        self.inputs = {entry["name"]: entry.get("value") for entry in entries}
        self.action = self.inputs.get("deploy_action")
        self.deployment = {**deployment, "inputs": entries}
        self.marker, self.unsent = (DEPLOYED / f"{deployment['id']}.{end}" for end in ("json", "unsent"))
        self.title = f"{self.action} of {self.inputs.get('deploy_resource_name')} (job {deployment['id']})"
        self.is_due = not self.marker.exists()
        if deployment.get("group") == "component":
            due = [c for c in deployment["config"]["configs"] if self.action in c["actions"]]
            self.is_due = self.is_due and bool(due)
            if due:
                self.deployment.update(group=due[0]["tool"], config=due[0]["config"])

    def run(self) -> None:
        guest.save(self.unsent, answer(1, "the agent stopped while the config ran"))
        guest.save(self.marker, self.deployment)
        guest.log(f"{self.title} starts")
        cloud.announce(self.inputs, self.deployment["id"])
        began, words = time.monotonic(), steps.failures()
        if words and self.action != "DELETE":
            steps.mark_told()
            result = answer(1, words)
        elif words and not steps.SET_UP.exists():
            result = answer(0, "this server was never set up, so there is nothing to undo")
        else:
            result = self.run_hook()
        guest.save(self.unsent, result)
        time.sleep(max(0, began + 1 - time.monotonic()))  # Heat ignores an object from the second of its request
        guest.log(f"{self.title} ended with status {result.get('deploy_status_code')}")

    def run_hook(self) -> dict:
        group = str(self.deployment.get("group"))
        hook = next((path for folder in HOOKS for path in folder.glob("*") if path.name == group), None)
        if not hook:
            return answer(1, f"this server has no hook for group {group}")
        try:
            done = subprocess.run([hook], input=json.dumps(self.deployment).encode(), capture_output=True)
            result = dict(json.loads(done.stdout))
        except OSError as error:
            result = answer(1, f"cannot run the hook: {error}")
        except (TypeError, ValueError):
            result = answer(1, done.stderr.decode(errors="replace"))
        return {**result, **{key: str(result.get(key, ""))[-LOG_LIMIT:] for key in ("deploy_stdout", "deploy_stderr")}}

    def report(self) -> None:
        if self.unsent.exists():
            cloud.signal(self.inputs, guest.load(self.unsent))
            self.unsent.unlink()
            guest.log(f"{self.title} is answered")


def answer(status: int, message: str) -> dict:
    return {"deploy_status_code": status, "deploy_stdout": "", "deploy_stderr": message}


def apply(deployments: list[dict], only_failures: bool = False) -> list[Exception]:
    """Returns what went wrong, since one job's trouble must not hold up the others."""
    errors, retried = [], False
    for deployment in deployments:
        try:
            job = Job(deployment)
            if job.is_due:
                if not retried and job.action != "DELETE":
                    steps.retry()
                    retried = True
                if only_failures and not steps.failures():
                    break
                job.run()
            job.report()
        except Exception as error:
            errors.append(error)
    return errors


def tell() -> bool:
    """Runs just before Heat's own agent, which skips what is answered here, and tries again if this fails."""
    return bool(steps.failures() and apply(cloud.fetch(guest.metadata()).get("deployments") or [], only_failures=True))


def main(deploys: bool) -> None:
    last, pause, complaints = None, 1.0, set()
    hup = guest.HOME / "cfn.py"
    guest.log("the agent polls")
    while True:
        try:
            metadata = cloud.fetch(guest.metadata())
            if metadata != last:  # more is likely to follow soon
                guest.save(guest.FETCHED, metadata)
                last, pause = metadata, 1.0
                if hup.exists():
                    subprocess.call([sys.executable, hup, "cfn-hup"])
            errors = apply(metadata.get("deployments") or []) if deploys else []
        except Exception as error:
            errors = [error]
        before, complaints = complaints, {str(e) if isinstance(e, OSError) else repr(e) for e in errors}
        for complaint in complaints - before:
            guest.log(f"{complaint}; the agent tries again")
        time.sleep(pause)
        pause = min(pause * 1.25, LONGEST_PAUSE)


if __name__ == "__main__":
    sys.exit(main({"poll": True, "watch": False}[sys.argv[1]]) if sys.argv[1:] else tell())
