import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_cancelled_tables"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="last_table",
            field=models.JSONField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="name_only",
            field=models.BooleanField(db_default=False, default=False, editable=False, verbose_name="only a name"),
        ),
        migrations.AddField(
            model_name="user",
            name="renamed_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="advisory",
            name="kind",
            field=models.CharField(
                choices=[
                    ("warned", "A moderator has warned you:"),
                    ("muted", "A moderator has muted you:"),
                    ("banned", "A moderator banned you:"),
                    ("acted", "A moderator has acted on your report. Thank you."),
                    ("dismissed", "A moderator has looked at your report, and found nothing to act on."),
                    ("gone", "A moderator has looked at your report. The account that it was about has been closed."),
                    ("unsent", "An email could not be sent. Check the address, or try again later:"),
                    ("cancelled", "A table where you sat was cancelled:"),
                    ("group", "News of your group:"),
                ],
                max_length=9,
            ),
        ),
        migrations.CreateModel(
            name="FormerName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                ("name_key", models.CharField(max_length=400, unique=True)),
                ("look_key", models.TextField(db_index=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_names",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WayBack",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lender", models.CharField(blank=True, max_length=150)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ways_back",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
