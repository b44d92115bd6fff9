from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("groups", "0007_member_head_start"),
    ]

    operations = [
        migrations.AddField(
            model_name="roundtable",
            name="teams",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
    ]
