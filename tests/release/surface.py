"""All that a release offers to programs, as one sorted list of lines. A later release may only add lines."""

import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

PUBLIC = ("rules", "timing", "bots", "simulation", "formats", "models", "refusals", "reads", "ratings", "actions")
MACHINERY = "games.actions.steps"


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = re.sub(r"\(\?P(<\w+>)[^)]*\)", r"\1", re.sub(r"<\w+:", "<", str(pattern.pattern))).strip("^$")
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + route)
        else:
            yield prefix + route


def offered():
    from django.core.management import get_commands, load_command_class
    from django.urls import get_resolver

    import unosite
    from games.consumers.table import ACTIONS
    from games.refusals import REFUSALS
    from games.urls import socket_patterns
    from unosite.celery import app

    lines = {f"route /{route}" for route in (*routes(get_resolver().url_patterns), *routes(socket_patterns))}
    lines |= {f"refusal {code} {int(status)}" for code, (status, _) in REFUSALS.items()}
    lines |= {f"frame {kind}" for kind in ACTIONS}
    app.loader.import_default_modules()
    lines |= {f"task {name}" for name in app.tasks if not name.startswith("celery.")}
    source = "".join(file.read_text() for file in Path(unosite.__file__).parent.glob("*.py"))
    lines |= {f"variable {name}" for name in re.findall(r'\("(UNO_\w+|[A-Z]+_URL)"', source)}
    for name, owner in get_commands().items():
        if owner.startswith(("games", "unosite")):
            usage = load_command_class(owner, name).create_parser("unosite", name).format_usage()
            lines |= {f"command {name} {flag}".strip() for flag in ["", *re.findall(r"--[\w-]+", usage)]}
    return sorted(lines)


def python_names():
    """Each public name, with the parameters of those that are called."""
    names = {}
    for module in _public_modules():
        source = inspect.getsource(module)
        own = re.findall(r"^(?:def |class )?([A-Za-z]\w*)(?:\(|:| =)", source, re.MULTILINE)
        for name in {*own, *getattr(module, "__all__", ())} & set(vars(module)):
            value = getattr(module, name)
            names[f"{module.__name__}:{name}"] = parameters(value)
            if inspect.isclass(value) and value.__module__ == module.__name__:
                for member in _members(value, source):
                    names[f"{module.__name__}:{name}.{member}"] = parameters(getattr(value, member, None))
    return dict(sorted(names.items()))


def parameters(value):
    """A `*` marks one that is given only by name, and a `=` one that may be left out."""
    is_ours = getattr(value, "__module__", "").startswith(("games", "unosite"))
    if not is_ours or not (inspect.isroutine(value) or inspect.isclass(value)) or hasattr(value, "__members__"):
        return []
    try:
        found = inspect.signature(value).parameters.values()
    except ValueError:
        return []
    return [
        "*" * (each.kind == each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in found
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def members(cls):
    """Attributes, and the fields that a TypedDict, a dataclass or a pydantic model only declares."""
    return {*dir(cls), *(name for base in cls.__mro__ for name in getattr(base, "__annotations__", ()))}


def _members(cls, source):
    written = set(re.findall(r"^    (?:def )?([A-Za-z]\w*)(?:\(|:| =)", source, re.MULTILINE))
    return (written & members(cls)) - {"Meta"}


def _public_modules():
    yield import_module("unosite.accounts.models")
    for name in PUBLIC:
        yield (package := import_module(f"games.{name}"))
        for found in pkgutil.walk_packages(getattr(package, "__path__", []), f"{package.__name__}."):
            if not found.name.startswith(MACHINERY):
                yield import_module(found.name)
