"""All that a release offers to programs, as one sorted list of lines. A later release may only add lines."""

import re
from pathlib import Path

# The addresses that the docs name, and the links that people pass on or are sent.
DOCUMENTED = re.compile(
    r"api/v1/.+|ws/.+|admin/|admin/site/thissite/|healthz|readyz|metrics|privacy/|rules/"
    r"|(groups/)?join/<invite>/|back/<secret>/|u/<token>/|games/<game_id>/|groups/<group_id>/"
)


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
    from games.engine.refusals import REFUSALS
    from games.tables.consumers import ACTIONS
    from games.urls import socket_patterns

    every_route = (*routes(get_resolver().url_patterns), *routes(socket_patterns))
    lines = {f"route /{route}" for route in every_route if DOCUMENTED.fullmatch(route)}
    lines |= {f"refusal {code} {int(status)}" for code, (status, _) in REFUSALS.items()}
    lines |= {f"frame {kind}" for kind in ACTIONS}
    source = "".join(file.read_text() for file in Path(unosite.__file__).parent.glob("*.py"))
    lines |= {f"variable {name}" for name in re.findall(r'\("(UNO_\w+|[A-Z]+_URL)"', source)}
    for name, owner in get_commands().items():
        if owner.startswith(("games", "unosite")):
            usage = load_command_class(owner, name).create_parser("unosite", name).format_usage()
            lines |= {f"command {name} {flag}".strip() for flag in ["", *re.findall(r"--[\w-]+", usage)]}
    return sorted(lines)
