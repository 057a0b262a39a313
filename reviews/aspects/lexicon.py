"""The phrases of `words/*.toml`, and finding them in a sentence. english.toml explains the form."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from reviews.aspects.kinds import Aspect
from reviews.aspects.wording import TOKEN, plain, without_prefix

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SET = re.compile(r"<(\w+)>")
_SIGNS = {"good": 1, "bad": -1}


class Role(Enum):
    NEGATION = auto()
    CONTRAST = auto()
    PAUSE = auto()
    ASIDE = auto()


@dataclass(slots=True, eq=False)
class Meaning:
    """All that the lists say of one phrase. An idiom means nothing, and so hides its words."""

    role: Role | None = None
    topics: set[Aspect] = field(default_factory=set)
    hints: set[Aspect] = field(default_factory=set)  # topics, if an opinion stands beside it
    clues: set[Aspect] = field(default_factory=set)  # topics, if another is in the sentence
    rules_out: set[Aspect] = field(default_factory=set)  # in its whole sentence
    opinion: int = 0  # of whatever is being spoken of
    opinion_of: dict[Aspect, int] = field(default_factory=dict)


class Term(NamedTuple):
    first: int  # the positions of its tokens in the sentence
    last: int
    meaning: Meaning


@dataclass(slots=True)
class _Node:
    meaning: Meaning | None = None
    following: dict[str, "_Node"] = field(default_factory=dict)


class Lexicon:
    def __init__(self, languages: Iterable[Mapping[str, Any]]) -> None:
        self._root = _Node()
        self._same: dict[str, str] = {}
        self._known: set[str] = set()
        for language in languages:
            self._learn(language)
        self._word = lru_cache(maxsize=100_000)(self._as_listed)

    def terms(self, sentence: str) -> list[Term]:
        """From left to right, the longest phrase at each place."""
        tokens = map(self._word, TOKEN.findall(sentence))
        words = [(at, word) for at, word in enumerate(tokens) if word]
        found, free, starts = [], 0, self._root.following
        for start in [index for index, (_, word) in enumerate(words) if word in starts]:
            if start < free:
                continue
            node, meaning = self._root, None
            for index in range(start, len(words)):
                if (following := node.following.get(words[index][1])) is None:
                    break
                node = following
                if node.meaning:
                    meaning, free = node.meaning, index + 1
            if meaning:
                found.append(Term(words[start][0], words[free - 1][0], meaning))
        return found

    def _as_listed(self, token: str) -> str:
        word = without_prefix(plain(token), self._known)
        return self._same.get(word, word)

    def _learn(self, language: Mapping[str, Any]) -> None:
        def meanings(table: Mapping[str, Any], name: str) -> Iterator[Meaning]:
            return map(self._meaning, _phrases(table.get(name, ""), language["sets"]))

        for word, others in {"": language["skipped"], **language["same"]}.items():
            self._same |= dict.fromkeys(map(plain, others.split()), word)
        self._known.update(self._same)
        list(meanings(language, "idioms"))
        for role in Role:
            for meaning in meanings(language, role.name.lower()):
                meaning.role = role
        for name, sign in _SIGNS.items():
            for meaning in meanings(language, name):
                meaning.opinion = sign
        for aspect in Aspect:
            lists = language[aspect.name.lower()]
            for meaning in meanings(lists, "topics"):
                meaning.topics.add(aspect)
            for meaning in meanings(lists, "hints"):
                meaning.hints.add(aspect)
            for meaning in meanings(lists, "clues"):
                meaning.clues.add(aspect)
            for meaning in meanings(lists, "unless"):
                meaning.rules_out.add(aspect)
            for name, sign in _SIGNS.items():
                for meaning in meanings(lists, name):
                    meaning.topics.add(aspect)
                    meaning.opinion_of[aspect] = sign
                for meaning in meanings(lists, f"{name}_here"):
                    meaning.opinion_of[aspect] = sign

    def _meaning(self, phrase: str) -> Meaning:
        node = self._root
        for word in map(plain, TOKEN.findall(phrase)):
            if word := self._same.get(word, word):
                self._known.add(word)
                node = node.following.get(word) or node.following.setdefault(word, _Node())
        node.meaning = node.meaning or Meaning()
        return node.meaning


def _phrases(listed: str, sets: Mapping[str, str]) -> Iterator[str]:
    """ "ship{,ped} | late" stands for "ship", "shipped" and "late"."""
    for pattern in re.split(r"[|\n]", listed):
        filled = _SET.sub(lambda name: "{" + sets[name[1]] + "}", pattern)
        parts = _CHOICE.split(filled)
        choices = [part.split(",") if at % 2 else [part] for at, part in enumerate(parts)]
        yield from filter(str.strip, map("".join, product(*choices)))


@cache
def lexicon() -> Lexicon:
    files = sorted(Path(__file__).with_name("words").glob("*.toml"))
    return Lexicon(tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
