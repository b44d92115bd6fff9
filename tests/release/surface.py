"""All that a release offers to programs, as one sorted list of lines. A later release may only add lines."""

import re
from pathlib import Path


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
