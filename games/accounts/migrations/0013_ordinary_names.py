import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """Tables and columns keep their names. It comes after every migration that uses the models' old ones."""

    dependencies = [
        ("accounts", "0012_no_lenders"),
        ("games", "0021_no_slap_switches"),
        ("groups", "0006_number_events"),
    ]

    operations = [
        migrations.AlterModelTable(name="Advisory", table="accounts_advisory"),
        migrations.RenameModel(old_name="Advisory", new_name="Banner"),
        migrations.AlterModelTable(name="WayBack", table="accounts_wayback"),
        migrations.RenameModel(old_name="WayBack", new_name="LoginLink"),
        migrations.AlterField(
            model_name="user",
            name="notices_off",
            field=models.JSONField(blank=True, db_column="notices_off", default=list),
        ),
        migrations.RenameField(model_name="user", old_name="notices_off", new_name="notifications_off"),
        migrations.AlterField(
            model_name="banner",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="banners", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AlterField(
            model_name="loginlink",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="login_links", to=settings.AUTH_USER_MODEL
            ),
        ),
    ]
