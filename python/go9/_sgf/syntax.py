"""sgfmill's grammar."""

import warnings

# A docstring of sgfmill 1.1.1 has an invalid escape. Where the installer left no bytecode, Python
# would warn the user of it, and under `-W error` refuse the import.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*invalid escape sequence")
    from sgfmill import sgf_grammar as grammar

__all__ = ["grammar"]
