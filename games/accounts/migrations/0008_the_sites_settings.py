import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_faces"),
    ]

    operations = [
        migrations.CreateModel(
            name="ServiceState",
            fields=[
                (
                    "service",
                    models.CharField(
                        choices=[("mail", "Email"), ("push", "Push"), ("backup", "Backups")],
                        max_length=6,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_failing", models.BooleanField(default=False)),
                ("worked_at", models.DateTimeField(null=True)),
                ("failed_at", models.DateTimeField(null=True)),
                ("error", models.CharField(blank=True, max_length=500)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=40, verbose_name="the site’s name")),
                ("contact", models.EmailField(blank=True, max_length=254, verbose_name="contact address")),
                ("open_signup", models.BooleanField(default=True, verbose_name="anyone can sign up")),
                ("announcement", models.CharField(blank=True, max_length=300, verbose_name="announcement")),
                ("announcement_ends", models.DateField(blank=True, null=True, verbose_name="its last day")),
                (
                    "chat_mode",
                    models.CharField(
                        choices=[
                            ("free", "Free: players write what they like"),
                            ("phrases", "Set phrases and emoji only"),
                            ("off", "No chat"),
                        ],
                        default="free",
                        max_length=7,
                        verbose_name="chat",
                    ),
                ),
                ("barred_words", models.TextField(blank=True, max_length=15000, verbose_name="barred words")),
                (
                    "privacy_text",
                    models.TextField(blank=True, max_length=10000, verbose_name="your own words on privacy"),
                ),
                ("house_rules", models.TextField(blank=True, max_length=10000, verbose_name="rules of conduct")),
                (
                    "backups_kept",
                    models.PositiveSmallIntegerField(
                        default=7,
                        validators=[django.core.validators.MaxValueValidator(365)],
                        verbose_name="daily backups to keep",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="formername",
            name="barred",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="must_rename",
            field=models.BooleanField(
                db_default=False, default=False, editable=False, verbose_name="must choose a new name"
            ),
        ),
        migrations.AlterField(
            model_name="advisory",
            name="kind",
            field=models.CharField(
                choices=[
                    ("warned", "A moderator has warned you:"),
                    ("muted", "A moderator has muted you:"),
                    ("banned", "A moderator banned you:"),
                    ("new_name", "A moderator asks you to choose a new name:"),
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
    ]
