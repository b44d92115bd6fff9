from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0010_series"),
        ("groups", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="lesson",
            field=models.BooleanField(db_default=False, default=False, verbose_name="a lesson"),
        ),
        migrations.AddField(
            model_name="game",
            name="play_now",
            field=models.BooleanField(db_default=False, default=False, verbose_name="opened by Play now"),
        ),
        migrations.AddField(
            model_name="message",
            name="phrase",
            field=models.CharField(blank=True, db_default="", max_length=20),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(condition=models.Q(("lesson", True)), fields=["host"], name="game_lesson"),
        ),
    ]
