from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0020_fill_slap_modes_and_places"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="game",
            name="reflex_slap",
        ),
        migrations.RemoveField(
            model_name="game",
            name="slap_ahead",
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
                    ("remove_2fa", "Remove two-factor login"),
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
    ]
