import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """Tables and columns keep their names. It comes after every migration that uses the models' old ones."""

    dependencies = [
        ("games", "0021_no_slap_switches"),
        ("accounts", "0012_no_lenders"),
        ("groups", "0006_number_events"),
    ]

    operations = [
        migrations.AlterModelTable(name="Chore", table="games_chore"),
        migrations.RenameModel(old_name="Chore", new_name="PendingGameUpdate"),
        migrations.AlterModelTable(name="Move", table="games_move"),
        migrations.RenameModel(old_name="Move", new_name="LoggedMove"),
        migrations.AlterModelTable(name="Notice", table="games_notice"),
        migrations.RenameModel(old_name="Notice", new_name="Notification"),
        migrations.AlterModelTable(name="Pulse", table="games_pulse"),
        migrations.RenameModel(old_name="Pulse", new_name="Heartbeat"),
        migrations.AlterModelTable(name="Receipt", table="games_receipt"),
        migrations.RenameModel(old_name="Receipt", new_name="IdempotencyKey"),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("job", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("until", models.DateTimeField(null=True)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunSQL("DELETE FROM games_pulse WHERE kind = 'ledger'"),
        migrations.AlterField(
            model_name="notification",
            name="game",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="notifications", to="games.game"
            ),
        ),
        migrations.AlterField(
            model_name="notification",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="notifications", to=settings.AUTH_USER_MODEL
            ),
        ),
    ]
