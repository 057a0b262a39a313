from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from catalog.importing.formats.detection import FORMATS
from catalog.importing.layout import ColumnMap
from catalog.models import Upload
from catalog.uploads.meanings import meaning_label
from core.sentences import fill


def unlist_missing_field() -> forms.BooleanField:
    return forms.BooleanField(
        required=False,
        label=gettext_lazy("This is my whole catalog: hide the offers that it lacks"),
    )


class UploadForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("Catalog file"), max_length=255)
    unlist_missing = unlist_missing_field()


class PreviewForm(forms.Form):
    """The corrections that an owner can make before confirming."""

    format = forms.ChoiceField(
        choices=lambda: [(n, each.title) for n, each in FORMATS.items()],
        label=gettext_lazy("Format"),
    )
    unlist_missing = unlist_missing_field()
    despite_warnings = forms.BooleanField(required=False, label=gettext_lazy("This is what I mean"))

    def __init__(self, upload: Upload, data: Any = None) -> None:
        layout = upload.layout
        super().__init__(
            data, initial={"format": layout["format"], "unlist_missing": upload.unlist_missing}
        )
        self._upload = upload
        self._columns = {f"column_{at}": each for at, each in enumerate(layout["columns"])}
        for name, column in self._columns.items():
            meanings = dict.fromkeys([*layout["meanings"], column["meaning"]])
            self.fields[name] = forms.ChoiceField(
                choices=[(each, meaning_label(each)) for each in meanings],
                initial=column["meaning"],
                required=False,
                widget=forms.Select(
                    {
                        "aria-label": fill(
                            gettext("What %(heading)s stands for"), heading=column["heading"]
                        )
                    }
                ),
            )

    def columns(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(column, self[name]) for name, column in self._columns.items()]

    def is_corrected(self) -> bool:
        changed = {name for name in self.changed_data if self.cleaned_data[name] != ""}
        return bool(changed - {"despite_warnings"})

    def column_map(self) -> ColumnMap:
        if "format" in self.changed_data:  # the meanings shown were the other format's
            return ColumnMap(self.cleaned_data["format"])
        corrections = {
            column["heading"]: self.cleaned_data[name]
            for name, column in self._columns.items()
            if self.cleaned_data[name] not in ("", column["meaning"])
        }
        return ColumnMap(self._upload.format, self._upload.columns | corrections)
