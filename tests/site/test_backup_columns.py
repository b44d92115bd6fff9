from django.apps import apps

from games.site.backups.postgresql import AS_IN_SQLITE

# The drivers of both databases take each other's values of these as they are.
ALIKE = ("AutoField", "BooleanField", "CharField", "FloatField", "IntegerField", "TextField")


def test_a_backup_of_postgresql_can_copy_every_kind_of_column():
    fields = (field for model in apps.get_models(include_auto_created=True) for field in model._meta.concrete_fields)
    kinds = {(field.target_field if field.is_relation else field).get_internal_type() for field in fields}
    assert {kind for kind in kinds if not kind.endswith(ALIKE)} == set(AS_IN_SQLITE)
