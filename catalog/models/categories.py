from django.db import models


class Category(models.Model):
    key = models.TextField(unique=True, help_text="The whole path, case-folded.")
    name = models.CharField(max_length=100)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
