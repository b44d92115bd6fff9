from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0022_ordinary_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="more_settings",
            field=models.JSONField(db_default={}, default=dict, verbose_name="other settings"),
        ),
        migrations.AlterField(
            model_name="notification",
            name="channel",
            field=models.CharField(max_length=20),
        ),
        migrations.AlterField(
            model_name="notification",
            name="kind",
            field=models.CharField(max_length=20),
        ),
    ]
