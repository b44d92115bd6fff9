"""Backups on the This site page: how they are doing, and downloading one."""

import tempfile
from typing import IO, Any, cast

from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from games.accounts.models import User
from games.models import AuditEntry
from games.site import locks
from games.site.backups import BackupError, archive, local, off_site
from games.web.forms import posted

NOW = "now"


def state() -> dict[str, Any]:
    return {
        "last_made": local.last_made(),
        "folder": local.folder(),
        "url": settings.BACKUP_URL,
        "is_on_the_sites_disk": off_site.is_on_the_sites_disk(),
    }


class DownloadForm(forms.Form):
    backup = forms.ChoiceField(
        label=_("Backup"), error_messages={"invalid_choice": _("That backup is no longer kept. Choose another.")}
    )
    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user
        older = [(each.file.name, f"{each.file.name} ({filesizeformat(each.size)})") for each in local.listed()]
        cast(forms.ChoiceField, self.fields["backup"]).choices = [(NOW, _("A new one, made now")), *older]

    def clean_password(self) -> None:
        """It is asked for each time, however recent the login. Guesses count as they do at logging in."""
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise get_adapter().validation_error("incorrect_password")


@sensitive_post_parameters()
def download(request: HttpRequest) -> HttpResponseBase:
    user = cast(User, request.user)
    form = DownloadForm(user, posted(request))
    if form.is_valid():
        try:
            name, file = _open(form.cleaned_data["backup"])
        except BackupError as error:
            form.add_error("backup", _("It cannot be had: %(why)s") % {"why": error})
        else:
            action = AuditEntry.Action.DOWNLOAD
            AuditEntry.objects.create(at=timezone.now(), moderator_id=user.pk, action=action, reason=name)
            # Or it would be compressed again, and lose the length from which a browser shows progress.
            return FileResponse(file, as_attachment=True, filename=name, headers={"Content-Encoding": "identity"})
    context = {**admin.site.each_context(request), "title": _("Download a backup"), "form": form}
    return render(request, "site/admin/download_backup.html", context)


def _open(choice: str) -> tuple[str, IO[bytes]]:
    with archive.in_plain_words():
        if choice != NOW:
            return choice, (local.folder() / choice).open("rb")
        file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 (the response closes it)
        with locks.in_the_data_folder(local.LOCK), local.room_for_one() as scratch:
            archive.write(file, scratch)
    file.seek(0)
    return f"uno-{timezone.now():%Y-%m-%d-%H%M%S}.zip", file
