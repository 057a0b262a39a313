from typing import Any

from django import forms
from django.utils.translation import gettext_lazy, pgettext_lazy

from reviews.models.moderation import Report
from reviews.writing.authoring import LONGEST_TEXT, LONGEST_TITLE
from reviews.writing.reactions import LONGEST_NOTE

_STARS = {
    5: pgettext_lazy("stars", "Excellent"),
    4: pgettext_lazy("stars", "Good"),
    3: pgettext_lazy("stars", "Middling"),
    2: pgettext_lazy("stars", "Poor"),
    1: pgettext_lazy("stars", "Very bad"),
}


class _Lines(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line break as one character, and sends two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ReviewForm(forms.Form):
    rating = forms.TypedChoiceField(
        label=gettext_lazy("Your rating"),
        choices=_STARS,
        coerce=int,
        widget=forms.RadioSelect,
        error_messages=dict.fromkeys(
            ("required", "invalid_choice"), gettext_lazy("Choose from 1 to 5 stars.")
        ),
    )
    title = forms.CharField(
        label=gettext_lazy("Headline (optional)"),
        max_length=LONGEST_TITLE,
        required=False,
        widget=forms.TextInput({"dir": "auto"}),
    )
    text = _Lines(
        label=gettext_lazy("Your review (optional)"),
        help_text=gettext_lazy("Anyone can read it. Your name and e-mail address are not shown."),
        max_length=LONGEST_TEXT,
        required=False,
        widget=forms.Textarea({"rows": 7, "dir": "auto"}),
    )


class ReportForm(forms.Form):
    reason = forms.ChoiceField(
        label=gettext_lazy("What is wrong with it?"),
        choices=Report.Reason,
        widget=forms.RadioSelect,
    )
    note = _Lines(
        label=gettext_lazy("Anything else that the operator should know"),
        max_length=LONGEST_NOTE,
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
