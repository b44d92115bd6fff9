from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0009_tell_a_new_moderator")]

    operations = [
        migrations.AddField("user", "last_visit_at", models.DateTimeField(editable=False, null=True)),
        migrations.AddField("user", "limited_until", models.DateTimeField(editable=False, null=True)),
    ]
