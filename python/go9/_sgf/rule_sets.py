"""Rules by name, for SGF's `RU` and for GTP."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from go9._errors import GoError
from go9._rules import POINTS, Rules, handicap_compensation
from go9._sgf.values import plain, short

Ko = Literal["simple", "positional", "situational"]


class RuleSet(NamedTuple):
    """Those that allow suicide are played without it."""

    name: str
    scoring: Literal["territory", "area"]
    ko: Ko
    # The handicap stones for which area scoring gives White no point.
    free_stones: int = 0
    remove_dead: bool = True
    # None where servers differ under one name.
    seki_territory: bool | None = None
    black_wins_ties: bool = False
    # A part of these rules that go9 does not count.
    uncounted: str | None = None

    def applied_to(self, rules: Rules) -> Rules:
        """With this way to count, and this ko rule. The komi stays."""
        rules = replace(rules, scoring=self.scoring, remove_dead=self.remove_dead, ko=self.ko)
        seki = self.seki_territory
        return rules if seki is None else replace(rules, seki_territory=seki)

    def tie_break(self, komi: float) -> float:
        """The points that Black gets for winning ties."""
        return 0.5 if self.black_wins_ties and komi % 1 == 0 else 0


JAPANESE = RuleSet("Japanese", "territory", "simple")
CHINESE = RuleSet("Chinese", "area", "simple")
AGA = RuleSet("AGA", "area", "situational", free_stones=1)
NEW_ZEALAND = RuleSet("NZ", "area", "situational", free_stones=POINTS)
TROMP_TAYLOR = RuleSet("Tromp-Taylor", "area", "positional", free_stones=POINTS, remove_dead=False)
# The first that fits a name counts.
_SPELLINGS = {
    r"japan|korea|nihon|territory|\b(jpn?|kr|ja)\b|^ko$": JAPANESE,
    r"日本|日[韩韓]|[韩韓][国國]|한국|일본": JAPANESE,
    r"tromp|\btt\b|\bcgos\b": TROMP_TAYLOR,
    r"\b(ing|goe)\b|[应應]氏": RuleSet("Ing", "area", "positional", black_wins_ties=True),
    r"stone.scoring|(old|ancient).(chinese|area)": CHINESE._replace(uncounted="a group tax"),
    r"chinese.(kgs|ogs)": CHINESE._replace(ko="positional"),
    r"chin[ae]|\b(cn|zh)\b|中[国國]|중국": CHINESE,
    r"\baga.button": AGA._replace(uncounted="a button"),
    r"\b(aga|bga|american|british|french)\b": AGA,
    r"\bnz\b|zealand|\barea\b": NEW_ZEALAND,
}
# KataGo spells its rules out, as in koSIMPLEscoreAREAtaxNONEsui0whbN.
_SPELLED_OUT = re.compile(r"ko([a-z]+?)score(area|territory)(?:tax(none|seki|all))?(.*)")
_KOS: dict[str, Ko] = {"positional": "positional", "situational": "situational"}
_USUAL_KOMIS = (0, 0.5, 5.5, 6.5, 7, 7.5)


def named(text: str) -> RuleSet | None:
    """The rules that a text names, in any of their spellings, unless it is unclear."""
    return _named(short(text))


@lru_cache(64)
def _named(text: str) -> RuleSet | None:
    name = plain(text).replace("_", " ")
    if spelled := _SPELLED_OUT.fullmatch(name):
        word, scoring, tax, rest = spelled.groups()
        ko = _KOS.get(word, "simple")
        extra = "a group tax" if tax == "all" else "a button" if "button1" in rest else None
        extra = extra if word == ko else "an unusual ko rule"
        if scoring == "territory":
            has_eyes = tax not in ("seki", "all")
            return JAPANESE._replace(ko=ko, seki_territory=has_eyes, uncounted=extra)
        free = 1 if "whbn-1" in rest else 0 if "whbn" in rest else POINTS
        return CHINESE._replace(ko=ko, free_stones=free, uncounted=extra)
    found = [rules for spelling, rules in _SPELLINGS.items() if re.search(spelling, name)]
    return found[0] if len({rules.scoring for rules in found}) == 1 else None


def playable(rule_set: RuleSet | None) -> RuleSet:
    """Rules that a user has named are refused unless go9 has all of them."""
    if rule_set is None:
        raise GoError("unknown rules: give japanese, chinese, aga or tromp-taylor, say")
    if rule_set.uncounted:
        raise GoError(f"go9 has no rules with {rule_set.uncounted}")
    return rule_set


def usual(rules: Rules) -> RuleSet:
    """For a record that names none."""
    return CHINESE if rules.scoring == "area" else JAPANESE


def describing(rules: Rules, handicap: int, unsure: int) -> tuple[str, float]:
    """`RU` and `KM` for a game: readers add that name's handicap points to `KM`. The name has none
    for the `unsure` stones, which only some readers take for a handicap."""
    by_area = [CHINESE, NEW_ZEALAND, AGA] if rules.remove_dead else [TROMP_TAYLOR]
    if rules.remove_dead and rules.ko == "situational":
        by_area = [AGA, NEW_ZEALAND, CHINESE]
    komis = {
        one.name: rules.komi - handicap_compensation(one.scoring, handicap, one.free_stones)
        for one in (by_area if rules.scoring == "area" else [JAPANESE])
        if not handicap_compensation(one.scoring, unsure, one.free_stones)
    }
    # The first that leaves a usual komi, or else no negative one.
    return min(komis.items(), key=lambda pair: (pair[1] not in _USUAL_KOMIS, max(-pair[1], 0)))
