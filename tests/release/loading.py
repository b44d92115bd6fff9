"""Puts a release's database back as that release left it. These run inside a site, so Django is imported late."""

import json
import re
from pathlib import Path

RELEASES = {name: Path(__file__).parent / name for name in ("0.1.0", "0.2.0")}
RENAMED = {
    "games.chore": "games.pendinggameupdate",
    "games.move": "games.loggedmove",
    "games.notice": "games.notification",
    "games.pulse": "games.heartbeat",
    "games.receipt": "games.idempotencykey",
    "accounts.advisory": "accounts.banner",
    "accounts.wayback": "accounts.loginlink",
}
NO_LEDGER = r"games\.heartbeat\.ledger:"  # that row was the lock on the ratings, which has a table of its own
# What has changed on purpose since each release, as patterns for the start of a line that its tests would report.
# Each needs its line in the changelog.
ON_PURPOSE = {
    "0.1.0": [NO_LEDGER],
    "0.2.0": [
        NO_LEDGER,
        # Lent links are gone, with the logins and banners that came of them.
        r"route /api/v1/groups/<id>/way-back$",
        r"post /api/v1/groups/\{id\}/way-back |.*\.ways_back_used",
        r"groups\.(loan\.|member\.\d+\.made_by_the_link:)|accounts\.loginlink\.([789]|\d+\.(lender|used_at)):",
        r"usersessions\.usersession\.[89]:|sessions\.session\.(h54jypizh|mcv02n785)",
        r"accounts\.banner\.\d+: .*(way-back link|link de volta)",
        # Unsent news of a season names nobody.
        r"games\.notification\.\d+\.letter\.lines: .*Zuleica",
        # An annulled game leaves its series, and one that is between two games of a series counts at once.
        r"games\.player\.4[58]\.score: 1, and now 0|\.\w+\./games/2[01]\.(players\.1\.score|series\.scores\.Ivo): 1, ",
        r"\.\w+\./groups/7(/seasons/1)?\.standings\.",
        # Someone with no games has no rank.
        r".*\.standings(\.\d+\.rank: \d, and now None| items\.rank type integer)",
        # The default slap depends on the pace, and the schema no longer spells out that an id may be left null.
        r"post .* takes .*\.(slap_mode default window|id default None)",
    ],
}


def unexplained(release, losses):
    return [loss for loss in losses if not any(re.match(pattern, loss) for pattern in ON_PURPOSE[release])]


def rows_of(folder):
    return [json.loads(line) for line in (folder / "database.jsonl").read_text().splitlines()]


def in_todays_names(row):
    """A released row, as the migrations since should have left it."""
    fields = dict(row["fields"])
    if row["model"] == "games.game":
        reflex, ahead = fields.pop("reflex_slap"), fields.pop("slap_ahead", False)
        fields["slap_mode"] = "reflex" if reflex else "ahead" if ahead else "window"
    if row["model"] == "accounts.user":
        fields["notifications_off"] = fields.pop("notices_off")
    if row["model"] == "contenttypes.contenttype":
        fields["model"] = RENAMED.get("{app_label}.{model}".format(**fields), fields["model"]).rpartition(".")[2]
    return {**row, "model": RENAMED.get(row["model"], row["model"]), "fields": fields}


def load(folder):
    """Into an empty database, which is migrated only as far as that release had it."""
    from django.apps import apps as now
    from django.core.management.color import no_style
    from django.db import connection, transaction
    from django.db.migrations.executor import MigrationExecutor

    ours = json.loads((folder / "site.json").read_text())["migrations"]
    executor = MigrationExecutor(connection)
    leaves = executor.loader.graph.leaf_nodes()
    libraries = [leaf for leaf in leaves if not now.get_app_config(leaf[0]).name.startswith(("games", "unosite"))]
    apps = executor.migrate([*libraries, *ours.items()]).apps
    with transaction.atomic(), connection.cursor() as cursor:
        for row in rows_of(folder):
            _insert(apps.get_model(row["model"]), row)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(apps.get_models())):
            cursor.execute(statement)


def _insert(model, row):
    fields = {model._meta.get_field(name): value for name, value in row["fields"].items()}
    columns = {field.attname: field.to_python(value) for field, value in fields.items() if not field.many_to_many}
    stored = model(pk=row["pk"], **columns)
    stored.save_base(raw=True, force_insert=True)
    for field, value in fields.items():
        if field.many_to_many:
            getattr(stored, field.name).set(value)


def stored_rows():
    """In the form of `database.jsonl`."""
    from django.apps import apps
    from django.core import serializers

    rows = (row for model in apps.get_models() for row in model._base_manager.all())
    return json.loads(json.dumps(serializers.serialize("python", rows), default=str))


def lost(old, new, place=""):
    """Where the new JSON lacks something that the old had. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [found for key in old for found in lost(old[key], new.get(key, "is missing"), f"{place}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [found for at, pair in enumerate(zip(old, new, strict=True)) for found in lost(*pair, f"{place}.{at}")]
    return [] if old == new else [f"{place}: {old!r}, and now {new!r}"]
