from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("groups", "0004_fill_namers"),
    ]

    operations = [
        migrations.AddField(
            model_name="group",
            name="event_number",
            field=models.PositiveIntegerField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name="group",
            name="event_revision",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="season",
            name="time_zone",
            field=models.CharField(blank=True, db_default="", max_length=64),
        ),
    ]
