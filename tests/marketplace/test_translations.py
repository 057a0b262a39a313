"""The shipped translations keep up with the source."""

import shutil
from gettext import GNUTranslations

import pytest
from babel.messages.pofile import read_po
from django.conf import settings as project
from django.core.management import call_command

from tests.needs import need

ARABIC = project.ROOT / "locale/ar/LC_MESSAGES/django.po"


def messages(path):
    with path.open("rb") as file:
        return {(each.context, each.id): each for each in read_po(file) if each.id}


def test_every_string_in_the_source_is_in_arabic(tmp_path, settings, monkeypatch):
    need(shutil.which("xgettext"), "GNU gettext")
    for name in (*project.INSTALLED_APPS, "templates"):
        if (project.ROOT / name).is_dir():  # copied, as extraction writes beside each template
            shutil.copytree(project.ROOT / name, tmp_path / name)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["ar"], verbosity=0)
    wanted = messages(tmp_path / ARABIC.relative_to(project.ROOT))
    done = {
        key
        for key, each in messages(ARABIC).items()
        if not each.fuzzy and all(each.string if each.pluralizable else [each.string])
    }
    assert len(wanted) > 1000
    assert wanted.keys() - done == set(), "Run `make messages`, and translate these."


@pytest.mark.parametrize(
    "path",
    sorted(project.ROOT.glob("locale/*/LC_MESSAGES/django.po")),
    ids=lambda path: path.parts[-3],
)
def test_the_compiled_translation_is_up_to_date(path):
    with path.with_suffix(".mo").open("rb") as file:
        compiled = GNUTranslations(file)
    for (context, text), each in messages(path).items():
        if each.pluralizable:
            found = (
                compiled.npgettext(context, *text, 100)
                if context
                else compiled.ngettext(*text, 100)
            )
            assert found == each.string[compiled.plural(100)]
        elif each.string and not each.fuzzy:
            assert (
                compiled.pgettext(context, text) if context else compiled.gettext(text)
            ) == each.string


def test_the_store_reads_right_to_left_in_arabic(operator, client):
    operator.catalog("a", "sku,title,price\n1,Mug,1234.5\n")
    client.post("/language/", {"language": "ar"})
    page = client.get("/search/?q=mug").text
    assert '<html lang="ar" dir="rtl"' in page
    assert "منتج واحد" in page
    assert "1,234.50\N{NO-BREAK SPACE}US$" in page


def test_a_model_translated_language_says_so(operator, client):
    for language, has_notice in (("ar", True), ("en", False)):
        client.cookies["django_language"] = language
        switch = client.get("/").text.partition("footer-language")[2].partition("footer-theme")[0]
        assert ('<p class="quiet">' in switch) is has_notice
