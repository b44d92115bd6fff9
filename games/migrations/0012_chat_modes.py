from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0011_lessons_and_phrases"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="chat_limit",
            field=models.CharField(db_default="free", default="free", max_length=7),
        ),
        migrations.AddField(
            model_name="game",
            name="chat_mode",
            field=models.CharField(
                blank=True,
                choices=[
                    ("free", "Free: players write what they like"),
                    ("phrases", "Set phrases and emoji only"),
                    ("off", "No chat"),
                ],
                db_default="",
                max_length=7,
                verbose_name="chat",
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
                    ("new_name", "Make them choose a new name"),
                    ("promote", "Make a moderator"),
                    ("demote", "Unmake a moderator"),
                    ("erase", "Close the account"),
                ],
                max_length=10,
                verbose_name="action",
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
                    ("report", "A report awaits a moderator"),
                ],
                max_length=12,
            ),
        ),
    ]
