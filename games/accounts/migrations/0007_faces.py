from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_names_alone"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="avatar",
            field=models.CharField(
                blank=True,
                choices=[
                    ("mico", "Golden lion tamarin"),
                    ("preguica", "Sloth"),
                    ("lobo", "Maned wolf"),
                    ("sapo", "Tree frog"),
                    ("coruja", "Burrowing owl"),
                    ("tamandua", "Anteater"),
                    ("onca", "Jaguar"),
                    ("jacare", "Caiman"),
                    ("quati", "Coati"),
                    ("boto", "River dolphin"),
                    ("sagui", "Marmoset"),
                    ("tatu", "Armadillo"),
                    ("arara", "Macaw"),
                    ("jabuti", "Tortoise"),
                    ("tucano", "Toucan"),
                    ("capivara", "Capybara"),
                ],
                db_default="",
                max_length=12,
                verbose_name="animal",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="avatar_color",
            field=models.CharField(
                blank=True,
                choices=[
                    ("sky", "Sky"),
                    ("coral", "Coral"),
                    ("lime", "Lime"),
                    ("lilac", "Lilac"),
                    ("sun", "Sun"),
                    ("sea", "Sea"),
                    ("pink", "Pink"),
                    ("mango", "Mango"),
                    ("mint", "Mint"),
                    ("sand", "Sand"),
                ],
                db_default="",
                max_length=12,
                verbose_name="colour",
            ),
        ),
    ]
