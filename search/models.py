from django.db import models


class SynonymGroup(models.Model):
    """Words and phrases that the operator says mean the same."""

    text = models.TextField(help_text="The phrases as typed, one a line.")

    @property
    def phrases(self) -> list[str]:
        return self.text.split("\n")
