from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0017_strike_annulled_scores"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="by_play_now",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
