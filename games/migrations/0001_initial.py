from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import games.models.game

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
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(verbose_name="time")),
                ("moderator_id", models.BigIntegerField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("pause", "Pause"),
                            ("resume", "Resume"),
                            ("more_time", "Give more time"),
                            ("time_out", "Time out the turn"),
                            ("replace", "Replace with a bot"),
                            ("remove", "Remove from the game"),
                            ("end", "End without a result"),
                            ("annul", "Annul"),
                            ("hide", "Hide the message"),
                            ("warn", "Warn"),
                            ("mute", "Mute in chat"),
                            ("ban", "Ban"),
                            ("unwarn", "Withdraw warnings"),
                            ("unmute", "Lift the mute"),
                            ("unban", "Lift the ban"),
                            ("dismiss", "Dismiss the report"),
                            ("reset_link", "Make a password-reset link"),
                        ],
                        max_length=10,
                        verbose_name="action",
                    ),
                ),
                ("game_id", models.BigIntegerField(db_index=True, null=True, verbose_name="game")),
                ("player_id", models.BigIntegerField(db_index=True, null=True)),
                ("message_id", models.BigIntegerField(null=True, verbose_name="message")),
                ("report_id", models.BigIntegerField(null=True, verbose_name="report")),
                ("until", models.DateTimeField(null=True, verbose_name="until")),
                ("reason", models.CharField(max_length=1000, verbose_name="reason")),
            ],
            options={
                "verbose_name": "audit entry",
                "verbose_name_plural": "audit log",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("started_at", models.DateTimeField(unique=True)),
                ("ended_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "ordering": ["started_at"],
            },
        ),
        migrations.CreateModel(
            name="Pulse",
            fields=[
                ("kind", models.CharField(max_length=10, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting for players"),
                            ("playing", "Playing"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("abandoned", "Abandoned"),
                        ],
                        default="waiting",
                        max_length=9,
                        verbose_name="status",
                    ),
                ),
                (
                    "pace",
                    models.CharField(
                        choices=[("live", "Live"), ("days", "Over days")], max_length=4, verbose_name="pace"
                    ),
                ),
                ("public", models.BooleanField(verbose_name="public")),
                ("seats", models.PositiveSmallIntegerField(verbose_name="seats")),
                ("invite", models.CharField(default=games.models.game.new_invite, max_length=32)),
                ("start_when_full", models.BooleanField(default=False)),
                ("rules", models.JSONField(verbose_name="house rules")),
                ("rules_version", models.PositiveSmallIntegerField(default=1)),
                ("turn_seconds", models.FloatField(verbose_name="seconds for a turn")),
                ("slap_seconds", models.FloatField(verbose_name="seconds for a slap")),
                ("cut_seconds", models.FloatField(verbose_name="seconds for a cut")),
                ("abandon_seconds", models.FloatField()),
                ("reflex_slap", models.BooleanField(default=False, verbose_name="reflex slap")),
                ("seed", models.CharField(blank=True, max_length=64)),
                ("dealer", models.PositiveSmallIntegerField(default=0)),
                ("version", models.PositiveIntegerField(default=0)),
                ("snapshot", models.TextField(blank=True)),
                ("has_chat", models.BooleanField(default=False)),
                ("annulled", models.BooleanField(default=False, verbose_name="annulled")),
                ("notes", models.JSONField(default=list)),
                ("awaited", models.JSONField(default=list)),
                ("awaited_until", models.DateTimeField(null=True)),
                ("winner", models.PositiveSmallIntegerField(null=True)),
                ("deadline", models.DateTimeField(null=True)),
                ("woken", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(verbose_name="opened")),
                ("started_at", models.DateTimeField(null=True, verbose_name="started")),
                ("ended_at", models.DateTimeField(null=True, verbose_name="ended")),
                ("to_enter", models.BooleanField(default=False)),
                ("entered_at", models.DateTimeField(null=True)),
                (
                    "host",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="host",
                    ),
                ),
                (
                    "rematch",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rematch_of",
                        to="games.game",
                    ),
                ),
                ("removed", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "verbose_name": "game",
                "verbose_name_plural": "games",
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="games.game",
                    ),
                ),
                (
                    "guest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("text", models.CharField(max_length=500, verbose_name="text")),
                ("talk", models.BooleanField(default=False, verbose_name="broke the silence")),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden")),
                ("client_id", models.CharField(max_length=64, null=True)),
                ("at", models.DateTimeField(verbose_name="time")),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="author",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="games.game",
                    ),
                ),
            ],
            options={
                "verbose_name": "message",
                "verbose_name_plural": "messages",
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(verbose_name="number")),
                ("version", models.PositiveIntegerField()),
                ("seat", models.PositiveSmallIntegerField(null=True, verbose_name="seat")),
                ("body", models.JSONField(verbose_name="move")),
                ("events", models.JSONField()),
                ("own", models.BooleanField(default=False)),
                ("client_id", models.CharField(max_length=64, null=True)),
                ("at", models.DateTimeField(verbose_name="time")),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="games.game",
                    ),
                ),
            ],
            options={
                "verbose_name": "move",
                "verbose_name_plural": "moves",
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("turn", "It is your turn"),
                            ("hurry", "Your time is running out"),
                            ("reflex", "A reflex slap awaits you"),
                            ("timeout", "You ran out of time"),
                            ("invited", "You are invited"),
                            ("over", "The game is over"),
                        ],
                        max_length=8,
                    ),
                ),
                ("channel", models.CharField(choices=[("email", "Email"), ("push", "Push")], max_length=5)),
                ("due_at", models.DateTimeField()),
                ("leased_until", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notices", to="games.game"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notices", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.PositiveSmallIntegerField(verbose_name="seat")),
                ("person", models.BigIntegerField(null=True)),
                ("ended", models.BooleanField(default=False)),
                ("name", models.CharField(max_length=150, verbose_name="name")),
                (
                    "bot",
                    models.CharField(
                        blank=True,
                        choices=[("easy", "Easy"), ("normal", "Normal"), ("hard", "Hard")],
                        max_length=6,
                        verbose_name="bot",
                    ),
                ),
                ("seen_move", models.PositiveIntegerField(default=0)),
                ("timeouts", models.PositiveSmallIntegerField(default=0)),
                ("away", models.BooleanField(default=False, verbose_name="away")),
                ("replaced", models.BooleanField(default=False)),
                ("order_cut", models.BooleanField(default=False)),
                ("order_forced", models.BooleanField(default=True)),
                ("order_uno", models.BooleanField(default=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="players",
                        to="games.game",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "player",
                "verbose_name_plural": "players",
                "ordering": ["seat"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("acted", "Acted on"), ("dismissed", "Dismissed")],
                        db_index=True,
                        default="open",
                        max_length=9,
                        verbose_name="status",
                    ),
                ),
                ("reason", models.CharField(max_length=1000, verbose_name="complaint")),
                ("created_at", models.DateTimeField(verbose_name="time")),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="games.game",
                        verbose_name="game",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="games.message",
                        verbose_name="message",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reports_received",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="player",
                    ),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports_made",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="reporter",
                    ),
                ),
            ],
            options={
                "verbose_name": "report",
                "verbose_name_plural": "reports",
                "permissions": [("moderate", "Can moderate games, chat and players")],
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cuts", models.PositiveIntegerField(default=0)),
                ("cuts_suffered", models.PositiveIntegerField(default=0)),
                ("catches", models.PositiveIntegerField(default=0)),
                ("catches_suffered", models.PositiveIntegerField(default=0)),
                ("pace", models.CharField(choices=[("live", "Live"), ("days", "Over days")], max_length=4)),
                ("ended_at", models.DateTimeField()),
                (
                    "outcome",
                    models.CharField(choices=[("won", "Won"), ("lost", "Lost"), ("none", "No result")], max_length=4),
                ),
                ("place", models.PositiveSmallIntegerField()),
                ("slaps", models.JSONField(default=list)),
                ("rated", models.BooleanField()),
                ("rating", models.IntegerField(null=True)),
                ("rating_change", models.IntegerField(null=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="games.game",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="results",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rivalry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("games", models.PositiveIntegerField(default=0)),
                ("ahead", models.PositiveIntegerField(default=0)),
                ("behind", models.PositiveIntegerField(default=0)),
                (
                    "rival",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="rivalries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cuts", models.PositiveIntegerField(default=0)),
                ("cuts_suffered", models.PositiveIntegerField(default=0)),
                ("catches", models.PositiveIntegerField(default=0)),
                ("catches_suffered", models.PositiveIntegerField(default=0)),
                ("pace", models.CharField(choices=[("live", "Live"), ("days", "Over days")], max_length=4)),
                ("games", models.PositiveIntegerField(default=0)),
                ("wins", models.PositiveIntegerField(default=0)),
                ("streak", models.PositiveIntegerField(default=0)),
                ("best_streak", models.PositiveIntegerField(default=0)),
                ("best_slap", models.PositiveIntegerField(null=True)),
                ("slaps", models.JSONField(default=dict)),
                ("rated_games", models.PositiveIntegerField(default=0)),
                ("mu", models.FloatField(null=True)),
                ("sigma", models.FloatField(null=True)),
                ("rating", models.IntegerField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="standings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("deadline__isnull", False)), fields=["deadline"], name="game_deadline"
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["status", "public", "-id"], name="game_lobby"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(condition=models.Q(("to_enter", True)), fields=["ended_at"], name="game_to_enter"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(fields=("invite",), name="one_game_for_an_invite"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(condition=models.Q(("seats__range", (2, 10))), name="game_seat_count"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "playing"), _negated=True), ("deadline__isnull", False), _connector="OR"
                ),
                name="game_in_play_has_a_deadline",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "finished"), ("winner__isnull", False)),
                    models.Q(models.Q(("status", "finished"), _negated=True), ("winner", None)),
                    _connector="OR",
                ),
                name="game_has_a_winner_when_finished",
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("game", "guest"), name="one_invitation_for_a_guest"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="one_message_for_a_number"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(
                condition=models.Q(("client_id__isnull", False)),
                fields=("game", "author", "client_id"),
                name="one_message_for_a_client_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="move",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="one_move_for_a_number"),
        ),
        migrations.AddConstraint(
            model_name="move",
            constraint=models.UniqueConstraint(
                condition=models.Q(("client_id__isnull", False)),
                fields=("game", "seat", "client_id"),
                name="one_move_for_a_client_id",
            ),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(fields=["channel", "due_at"], name="notice_due"),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(condition=models.Q(("ended", False)), fields=["user"], name="player_current"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("game", "seat"), name="one_player_in_a_seat"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("game", "user"), name="one_seat_for_a_user"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(condition=models.Q(("seat__lt", 10)), name="seat_is_at_the_table"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(
                condition=models.Q(("user", None), ("bot", ""), _connector="OR"), name="player_is_user_or_bot"
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["user", "-id"], name="result_history"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("rated", True)), fields=["user", "pace", "-id"], name="result_chart"
            ),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("game", "user"), name="one_result_for_a_game"),
        ),
        migrations.AddConstraint(
            model_name="rivalry",
            constraint=models.UniqueConstraint(fields=("user", "rival"), name="one_rivalry_for_a_pair"),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                condition=models.Q(("rating__isnull", False)), fields=["pace", "-rating", "id"], name="leaderboard"
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("user", "pace"), name="one_standing_for_a_pace"),
        ),
        migrations.RunPython(make_triggers),
    ]
