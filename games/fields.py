from typing import Any

from django import forms


class LinesField(forms.CharField):
    """A browser sends each line break as two characters, which would count twice towards the limit."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
