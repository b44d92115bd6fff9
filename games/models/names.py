"""The names that players type for tables, groups and tournaments."""

from typing import Any

from django.db import models


class Named(models.Model):
    """A table or a group. Whoever has blocked the player who named it sees the name that the site made for it."""

    name: Any
    made_name: Any
    named_by = models.BigIntegerField(null=True, editable=False)  # a user's id

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.name or self.made_name)

    def typed_name_for(self, reader: Any) -> str:
        return "" if self.named_by and reader.is_authenticated and reader.has_blocked(self.named_by) else self.name

    def name_for(self, reader: Any) -> str:
        return str(self.typed_name_for(reader) or self.made_name_for(reader))

    def made_name_for(self, reader: Any) -> str:
        return str(self.made_name)


class RemovedName(models.Model):
    """One that a moderator took from a table or a group. Only a hash is kept, since it may name a person."""

    digest = models.CharField(max_length=64, primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest
