"""Heat's verdict on one stack: a root template, environments and parameters."""
import copy
import inspect
import json
import pathlib
import re
import time
from collections.abc import Callable, Iterable

import offline
from heat.api.openstack.v1.stacks import InstantiationData
from heat.common import environment_util
from heat.engine import environment, parameters, template

import cloudless
import standins
from heat_setup import Record, request_body

_UNKNOWN_TYPE = re.compile(r"The Resource Type \((.+?)\) could not be found")


def _arguments(body: Record, ignored_types: Iterable[str] = ()) -> tuple[Record, Record, Record, list[str]]:
    """Return the template, the environment, the files and the environments' URLs, as the engine gets them."""
    data = InstantiationData(copy.deepcopy(body))
    env = data.environment()
    env["resource_registry"].update(dict.fromkeys(ignored_types, "OS::Heat::None"))
    return data.template(), env, data.files(), data.environment_files()


def _error_of(function: Callable[..., object], *args: object) -> str:
    try:
        function(*args)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


def _unset_parameters(body: Record) -> dict[str, parameters.Schema]:
    root, env, files, env_urls = _arguments(body)
    try:
        parsed = template.Template(root, files=files)
        environment_util.merge_environments(env_urls, files, env, parsed.all_param_schemata(files))
        merged = environment.Environment(env)
        schemata = parsed.param_schemata(merged.param_defaults)
    except Exception:
        return {}  # the checks before a create meet the same error, and report it
    return {name: schema for name, schema in schemata.items()
            if schema.default is None and merged.params.get(name) is None}


def _shorten(message: str, folder: pathlib.Path, width: int) -> str:
    message = message.replace(f"{folder.as_uri()}/", "").replace(f"{folder}/", "")
    message = re.sub(r"file://\S*/", ".../", " ".join(message.split()))
    if len(message) <= width:
        return message
    return message[:width // 4] + "..." + message[width // 4 + 3 - width:]  # the cause is at the end


class Judge:
    """Runs the checks that Heat makes before it creates a stack. A process can have only one."""

    def __init__(self, providers: pathlib.Path) -> None:
        self._engine, self._context = cloudless.start(providers)
        standins.install()

    def verdict(self, case: Record, folder: pathlib.Path, width: int) -> Record:
        """Return the fields heat, pass, message and seconds for a stack."""
        folder = folder.resolve()
        offline.reached.clear()
        started = time.process_time()
        heat, stage, message = self._judge(case, folder)
        seconds = time.process_time() - started
        if heat != "accept" and offline.reached:
            heat = "remote"
        return {"heat": heat, "pass": stage, "message": _shorten(message, folder, width), "seconds": round(seconds, 4)}

    def _judge(self, case: Record, folder: pathlib.Path) -> tuple[str, str, str]:
        try:
            body = request_body(folder, case["template"], case["envs"], case["params"])
        except Exception as error:
            return "reject", "load", f"{type(error).__name__}: {error}"

        unknown: dict[str, str] = {}  # the error for each type that Heat lacks
        while message := self._create_with_standins(body, unknown):
            match = _UNKNOWN_TYPE.search(message)
            if not match or match[1] in unknown:
                return "reject", self._first_pass(message, body, unknown), message
            unknown[match[1]] = message
        if unknown:
            message = next(iter(unknown.values()))
            return "unknown-type", self._first_pass(message, body, ()), message
        return "accept", "create", ""

    def _create_with_standins(self, body: Record, ignored_types: Iterable[str]) -> str:
        """Return the first error, or "" if some set of stand-ins passes."""
        errors = []
        for values in standins.value_sets(_unset_parameters(body)):
            while error := _error_of(self._create, body, values, ignored_types):
                if not standins.retype(values, error):
                    break
            else:
                return ""
            errors.append(error)
        return errors[0]

    def _create(self, body: Record, values: Record, ignored_types: Iterable[str]) -> None:
        root, env, files, env_urls = _arguments(body, ignored_types)
        if values:  # as a last environment, so that the others still merge
            files["standins"] = json.dumps({"parameters": values})
            env_urls = [*env_urls, "standins"]
        self._engine._parse_template_and_validate_stack(self._context, "stack", root, env, files, env_urls, None, {})

    def _first_pass(self, error: str, body: Record, ignored_types: Iterable[str]) -> str:
        """Say whether `template validate` already reports the same cause."""
        early = _error_of(self._validate, body, ignored_types)
        return "validate" if error.rsplit(": ", 1)[-1] in early else "create"

    def _validate(self, body: Record, ignored_types: Iterable[str]) -> None:
        validate = inspect.unwrap(type(self._engine).validate_template)  # without the RPC wrapper
        result = validate(self._engine, self._context, *_arguments(body, ignored_types), show_nested=True)
        if "Error" in result:
            raise ValueError(result["Error"])
