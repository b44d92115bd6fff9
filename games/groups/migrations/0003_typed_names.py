from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("groups", "0002_login_requests"),
    ]

    operations = [
        migrations.AddField(
            model_name="group",
            name="named_by",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="group",
            name="table_named_by",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="group",
            name="name",
            field=models.CharField(blank=True, max_length=60, verbose_name="name"),
        ),
    ]
