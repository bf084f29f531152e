"""What both ways of asking Heat need: its settings, a database in memory, and the client's request."""
import json
import os
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any

from heat.db.sqlalchemy import api as db, models
from heatclient.common import template_utils
from oslo_config import cfg
from oslo_serialization import jsonutils

Record = dict[str, Any]  # a JSON object


def configure(**settings: object) -> None:
    """Give Heat these settings, and none from this machine's files."""
    cfg.CONF([], project="heat", default_config_files=[], default_config_dirs=[])
    for name, value in {"environment_dir": os.devnull, "plugin_dirs": [], **settings}.items():
        cfg.CONF.set_override(name, value)
    cfg.CONF.set_override("connection", "sqlite://", group="database")
    models.BASE.metadata.create_all(db.get_engine())


def request_body(folder: pathlib.Path, template: str, envs: Sequence[str], params: Mapping[str, str]) -> Record:
    """Return what `openstack stack create` would send."""
    files, root = template_utils.get_template_contents(str(folder / template))
    env_urls: list[str] = []
    env_files, env = template_utils.process_multiple_environments_and_files(
        [str(folder / name) for name in envs], env_list_tracker=env_urls)
    # Through JSON, as on the wire, so that all keys become strings.
    return json.loads(jsonutils.dumps({"template": root, "files": {**files, **env_files}, "environment": env,
                                       "environment_files": env_urls, "parameters": params}))
