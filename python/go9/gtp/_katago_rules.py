"""Rules as KataGo's JSON object."""

import json
from contextlib import suppress
from typing import Any

from go9._errors import GoError
from go9._rules import POINTS, Rules
from go9._sgf.rule_sets import RuleSet, named

# By the handicap stones that earn White no point.
_BONUSES = {0: "N", 1: "N-1", POINTS: "0"}
_PLAYABLE: dict[str, list[Any]] = {
    "ko": ["SIMPLE", "POSITIONAL", "SITUATIONAL"],
    "scoring": ["AREA", "TERRITORY"],
    "tax": ["NONE", "SEKI"],
    "whiteHandicapBonus": [*_BONUSES.values()],
    "suicide": [False, True],
    "hasButton": [False],
    "friendlyPassOk": [False, True],
}


def write(rules: Rules, free_stones: int) -> str:
    by_area = rules.scoring == "area"
    fields = {
        "ko": rules.ko.upper(),
        "scoring": rules.scoring.upper(),
        "tax": "NONE" if by_area or rules.seki_territory else "SEKI",
        "whiteHandicapBonus": _BONUSES[free_stones] if by_area else "0",
        "suicide": False,
        "hasButton": False,
        "friendlyPassOk": rules.remove_dead,
    }
    return json.dumps(fields)


def read(text: str, current: str) -> RuleSet | None:
    """A key that `text` lacks stays as it is in `current`."""
    try:
        fields = json.loads(current) | json.loads(text)
    except (ValueError, RecursionError) as error:
        raise GoError(f"syntax error: the rules are not JSON: {error}") from None
    for key, value in fields.items():
        if value not in _PLAYABLE.get(key, []):
            raise GoError(f"go9 has no rules with {json.dumps({key: value})}")
    found = named("ko{ko}score{scoring}tax{tax}whb{whiteHandicapBonus}".format_map(fields))
    # KataGo's Japanese rules have no friendly pass, yet they remove dead stones.
    remove_dead = fields["scoring"] == "TERRITORY" or bool(fields["friendlyPassOk"])
    return found and found._replace(remove_dead=remove_dead)


def free_stones(text: str) -> int:
    """The handicap stones that earn White no point by area, under another program's rules. By
    territory each earns one, as it does for a program that does not say."""
    with suppress(ValueError, LookupError, TypeError):
        if (fields := json.loads(text))["scoring"] == "AREA":
            return {bonus: free for free, bonus in _BONUSES.items()}[fields["whiteHandicapBonus"]]
    return 0
