"""Rules as KataGo's JSON object."""

import json
from typing import Any

from go9._rules import POINTS, Rules
from go9._sgf.rule_sets import RuleSet
from go9.gtp._syntax import Failure

# By `whiteHandicapBonus`.
_FREE_STONES = {"N": 0, "N-1": 1, "0": POINTS}
_PLAYABLE: dict[str, list[Any]] = {
    "ko": ["SIMPLE", "POSITIONAL", "SITUATIONAL"],
    "scoring": ["AREA", "TERRITORY"],
    "tax": ["NONE", "SEKI"],
    "whiteHandicapBonus": [*_FREE_STONES],
    "suicide": [False, True],
    "hasButton": [False],
    "friendlyPassOk": [False, True],
}


def write(rules: Rules, free_stones: int) -> str:
    by_area = rules.scoring == "area"
    bonuses = {stones: bonus for bonus, stones in _FREE_STONES.items()}
    fields = {
        "ko": rules.ko.upper(),
        "scoring": rules.scoring.upper(),
        "tax": "NONE" if by_area or rules.seki_territory else "SEKI",
        "whiteHandicapBonus": bonuses[free_stones] if by_area else "0",
        "suicide": False,
        "hasButton": False,
        "friendlyPassOk": rules.remove_dead,
    }
    return json.dumps(fields)


def read(text: str, current: str) -> RuleSet:
    """A key that `text` lacks stays as it is in `current`."""
    try:
        fields = json.loads(current) | json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Failure(f"syntax error: the rules are not JSON: {error}") from None
    for key, value in fields.items():
        if value not in _PLAYABLE.get(key, []):
            raise Failure(f"go9 has no rules with {json.dumps({key: value})}")
    by_area = fields["scoring"] == "AREA"
    return RuleSet(
        name="KataGo's",
        scoring="area" if by_area else "territory",
        ko=fields["ko"].lower(),
        free_stones=_FREE_STONES[fields["whiteHandicapBonus"]],
        # KataGo's Japanese rules have no friendly pass, yet they remove dead stones.
        remove_dead=fields["friendlyPassOk"] or not by_area,
        seki_territory=None if by_area else fields["tax"] == "NONE",
    )
