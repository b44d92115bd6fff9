from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0011_end_lent_links")]

    operations = [migrations.RemoveField("wayback", "lender"), migrations.RemoveField("wayback", "used_at")]
