import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("groups", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveField(
            model_name="member",
            name="made_by_the_link",
        ),
        migrations.CreateModel(
            name="LoginRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=6)),
                ("created_at", models.DateTimeField()),
                ("by_owner", models.BooleanField(default=False)),
                ("refused", models.BooleanField(default=False)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="login_requests", to="groups.group"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="login_requests",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("vouchers", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.DeleteModel(
            name="Loan",
        ),
        migrations.AddConstraint(
            model_name="loginrequest",
            constraint=models.UniqueConstraint(fields=("user", "code"), name="one_request_for_a_code"),
        ),
    ]
