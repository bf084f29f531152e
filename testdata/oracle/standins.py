"""Stand-in values for parameters that have neither default nor value.

`stack create` wants a value for every parameter. A stand-in must never be the
reason for a rejection, so it is exempt from whatever depends on its content.
"""
from collections.abc import Iterator, Mapping

from heat.engine import constraints, function, parameters, resources
from heat.engine.hot import functions

_MARK = "standin"
_NUMBER = 43
_ADDRESS = "192.0.2.43"


def _is_standin(value: object) -> bool:
    if isinstance(value, list):
        return any(map(_is_standin, value))
    return value in (_NUMBER, str(_NUMBER), _ADDRESS) or (isinstance(value, str) and _MARK in value)


def _reads_standin(snippet: object) -> bool:
    if isinstance(snippet, functions.GetParam):
        name = function.resolve(snippet.args)
        name = name[0] if isinstance(name, list) else name
        return _MARK in repr(snippet.parameters.get(name))
    if isinstance(snippet, function.Function):
        return _reads_standin(snippet.args)
    if isinstance(snippet, dict):
        snippet = list(snippet.values())
    return isinstance(snippet, list) and any(map(_reads_standin, snippet))


def _unknown_on_failure(cls: type[function.Function]) -> None:
    result = cls.result

    def lenient(self: function.Function) -> object:
        try:
            return result(self)
        except Exception:
            if _reads_standin(self):
                return None  # Heat's own "not known yet"
            raise

    cls.result = lenient


def install() -> None:
    """Make Heat pass over stand-ins where it would judge their content."""
    check = constraints.Constraint.validate
    get_param = functions.GetParam.result

    def validate(self: constraints.Constraint, value: object, *args: object, **kwargs: object) -> None:
        if not _is_standin(value):
            check(self, value, *args, **kwargs)

    def get_param_path(self: functions.GetParam) -> object:
        value = get_param(self)  # "" stands for a path that leads nowhere
        return None if value == "" and _reads_standin(self) else value

    constraints.Constraint.validate = validate
    functions.GetParam.result = get_param_path
    _unknown_on_failure(functions.StrSplit)
    _unknown_on_failure(functions.Yaql)
    resources.global_env().load({"resource_registry": {_MARK + "*": "OS::Heat::None"}})


def _word(index: int) -> str:
    return f'{_MARK}{index}x'


def _choices(word: str, schema: parameters.Schema) -> list[object]:
    for constraint in schema.constraints:
        if isinstance(constraint, constraints.AllowedValues):
            return [[value] if schema.type == schema.LIST else value for value in constraint.allowed] or [word]
    return {
        schema.NUMBER: [_NUMBER, 1],
        schema.BOOLEAN: [True, False],
        schema.LIST: [[f'{word}{i}' for i in range(12)], [word]],
        schema.MAP: [{word: word}, [word], []],
    }.get(schema.type, [word])


def value_sets(schemata: Mapping[str, parameters.Schema]) -> Iterator[dict[str, object]]:
    """Yield up to three different sets of values for the parameters."""
    choices = {name: _choices(_word(i), schema) for i, (name, schema) in enumerate(schemata.items())}
    most = max(map(len, choices.values()), default=1)
    for n in range(min(most, 3)):
        yield {name: values[n % len(values)] for name, values in choices.items()}


def retype(values: dict[str, object], error: str) -> bool:
    """Replace a stand-in that the error blames for its type; True if done."""
    for i, (name, value) in enumerate(values.items()):
        if _word(i) not in error or _word(i) not in repr(value):
            continue
        if isinstance(value, str) and "boolean" in error:
            values[name] = "true"
        elif isinstance(value, str) and ("integer" in error or "float" in error):
            values[name] = str(_NUMBER)
        elif isinstance(value, str) and "IP address" in error:
            values[name] = _ADDRESS
        elif isinstance(value, dict) and "is not a list" in error:
            values[name] = []
        else:
            continue
        return True
    return False
