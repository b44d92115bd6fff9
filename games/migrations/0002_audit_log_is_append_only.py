from typing import Any

from django.db import migrations

REFUSAL = "'the audit log cannot be changed'"
TRIGGERS = {
    "postgresql": [
        f"CREATE FUNCTION games_keep_audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE {REFUSAL}; END $$",
        "CREATE TRIGGER games_keep_audit BEFORE UPDATE OR DELETE ON games_auditentry FOR EACH ROW EXECUTE FUNCTION games_keep_audit()",
    ],
    # SQLite drops these whenever a migration rebuilds the table, so such a migration must make them again.
    "sqlite": [
        f"CREATE TRIGGER games_keep_audit_{verb} BEFORE {verb} ON games_auditentry BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
        for verb in ("update", "delete")
    ],
}


def make_triggers(apps: Any, schema_editor: Any) -> None:
    for statement in TRIGGERS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]
    operations = [migrations.RunPython(make_triggers)]
