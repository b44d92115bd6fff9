import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_fill_read_chat_and_stopped_mail"),
        ("groups", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="auditentry",
            name="group_id",
            field=models.BigIntegerField(null=True, verbose_name="group"),
        ),
        migrations.AddField(
            model_name="game",
            name="first_game_id",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="group",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="games",
                to="groups.group",
                verbose_name="group",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="name",
            field=models.CharField(blank=True, db_default="", max_length=60, verbose_name="name"),
        ),
        migrations.AddField(
            model_name="game",
            name="seating_order",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="game",
            name="starts_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="waiting_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="with_name_only",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="notice",
            name="letter",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="notice",
            name="topic",
            field=models.CharField(blank=True, db_default="", max_length=32),
        ),
        migrations.AddField(
            model_name="notice",
            name="true_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="report",
            name="group",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="groups.group",
                verbose_name="group",
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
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
                    ("unname", "Remove the table’s name"),
                    ("rename", "Rename the group"),
                    ("close", "Close the group"),
                ],
                max_length=10,
                verbose_name="action",
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="game",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="notices", to="games.game"
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("turn", "It is your turn"),
                    ("hurry", "Your time is running out"),
                    ("reflex", "A reflex slap awaits you"),
                    ("timeout", "You ran out of time"),
                    ("invited", "You are invited"),
                    ("over", "The game is over"),
                    ("full", "Your table is ready to start"),
                    ("cancelled", "A table was cancelled"),
                    ("reminder", "Your game starts soon"),
                    ("moved", "The time of your game has changed"),
                    ("dealt", "Your game has begun"),
                    ("season", "A season has ended"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="game",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="games.game",
                verbose_name="game",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("first_game_id__isnull", False)), fields=["first_game_id"], name="game_rematches"
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(condition=models.Q(("group__isnull", False)), fields=["group"], name="game_of_a_group"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(condition=models.Q(("annulled", True)), fields=["group"], name="game_annulled"),
        ),
    ]
