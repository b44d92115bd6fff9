from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_keep_silent_channels_silent"),
        ("groups", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="next_game_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="next_game_id",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="series",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="series_id",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="series_number",
            field=models.PositiveIntegerField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name="game",
            name="series_winner",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="score",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("series_id__isnull", False)), fields=["series_id"], name="game_series"
            ),
        ),
    ]
