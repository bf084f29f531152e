"""A step sets the server up. One that fails leaves a note, with which the agent answers deployments."""
from __future__ import annotations

import os
import subprocess
import sys
from urllib.parse import quote

import guest

FAILED = guest.STATE / "failed"
SET_UP = guest.STATE / "set-up"


class Failure(Exception):
    pass


class Step:
    """Ends the program if its block fails. To run the program again is to retry the step."""

    def __init__(self, title: str, log_name: str, public: bool = True) -> None:
        """The log of a step that is not public may hold secrets, so it stays off the console."""
        self.title, self.public, self.note = title, public, FAILED / f"{quote(title, '')}.json"
        self.path = guest.ROOT / "var/log" / log_name
        self.file = open(os.open(self.path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "a+b", 0)
        self.start = self.file.seek(0, os.SEEK_END)

    def __enter__(self) -> Step:
        guest.log(f"{self.title} starts")
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            guest.save(SET_UP, {})
            self.note.unlink(missing_ok=True)
            guest.log(f"{self.title} is done")
            return
        self.say(f"{self.title} failed: {error if isinstance(error, (Failure, OSError)) else repr(error)}")
        words = guest.masked("\n".join(self.since(self.start).splitlines()[-30:])[-8000:])
        guest.save(self.note, {"command": [os.path.abspath(sys.argv[0]), *sys.argv[1:]], "words": words})
        guest.log(f"the end of {self.path}:\n{words}" if self.public else f"{self.title} failed: see {self.path}")
        sys.exit(1)

    def say(self, text: str) -> None:
        self.file.write(f"{guest.masked(text)}\n".encode())

    def since(self, offset: int) -> str:
        self.file.seek(offset)
        return self.file.read().decode(errors="replace")

    def call(self, command: str | list[str], env: dict | None = None, cwd: str | None = None) -> tuple[int, str]:
        """Returns the status and the output. That goes to a file, since a daemon would hold a pipe open."""
        offset = self.file.seek(0, os.SEEK_END)
        status = subprocess.call(command, shell=isinstance(command, str), env={**os.environ, **(env or {})}, cwd=cwd,
                                 stdin=subprocess.DEVNULL, stdout=self.file, stderr=self.file)
        return status, self.since(offset)

    def run(self, *command: str, allow: int = 0) -> None:
        status, _ = self.call(list(command))
        if status not in (0, allow):
            raise Failure(f"{command[0]} exited with status {status}")


def failures() -> str:
    """Returns the words of each step that has failed."""
    return "\n".join(guest.load(path)["words"] for path in sorted(FAILED.glob("*.json")))


def retry() -> None:
    """Runs the steps whose failure has been told, since their cause may be mended by now."""
    for path in sorted(FAILED.glob("*.json")):
        note = guest.load(path)
        if note.get("told"):
            subprocess.call([sys.executable, *note["command"]])


def mark_told() -> None:
    for path in FAILED.glob("*.json"):
        guest.save(path, {**guest.load(path), "told": True})
