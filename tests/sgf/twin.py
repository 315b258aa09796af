"""SGF as sgfmill reads it."""

import warnings

# A docstring of sgfmill 1.1.1 has an invalid escape, which warns where there is no bytecode.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*invalid escape sequence")
    from sgfmill import sgf_grammar as grammar


def properties(data):
    """Each value of the first game, with its name and the moves that lead to it."""
    found, trees = set(), [(grammar.parse_sgf_game(data), ())]
    for tree, before in trees:
        for node in tree.sequence:
            before += tuple((name, node[name][0]) for name in node if name in ("B", "W"))
            for name, values in node.items():
                found.update((before, name, grammar.text_value(value)) for value in values)
        trees += [(child, before) for child in tree.children]
    return found
