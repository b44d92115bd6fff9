from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0018_seats_by_play_now")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="slap_mode",
            field=models.CharField(
                choices=[("window", "A short window"), ("reflex", "Reflex slap"), ("ahead", "Slap taken ahead")],
                default="window",
                max_length=6,
                verbose_name="the slap",
            ),
        ),
    ]
