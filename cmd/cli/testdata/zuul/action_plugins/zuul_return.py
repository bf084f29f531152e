"""Stands in for Zuul's zuul_return: it keeps the data beside the build's logs."""

import json
import pathlib
from typing import Any

from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, bool]:
        logs = pathlib.Path(task_vars["zuul"]["executor"]["log_root"])
        (logs / "returned.json").write_text(json.dumps(self._task.args["data"]))
        return {"changed": False}
