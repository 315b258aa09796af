"""sgfmill's grammar, and the pieces of SGF as regular expressions."""

import warnings

# A docstring of sgfmill 1.1.1 has an invalid escape. Where the installer left no bytecode, Python
# would warn the user of it, and under `-W error` refuse the import.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*invalid escape sequence")
    from sgfmill import sgf_grammar as grammar

__all__ = ["NAME", "ODD_SPACE", "SPACE", "TEXT", "grammar"]

# Web pages and word processors add no-break and zero-width spaces, and DOS ends a file with ^Z.
ODD_SPACE = rb"\xc2\xa0|\xe2\x80\x8b|\xe3\x80\x80|\xef\xbb\xbf|\x1a"
SPACE = rb"(?:\s|%b)" % ODD_SPACE
NAME = rb"[A-Za-z]{1,64}+\s*+"
# What stands between a value's brackets.
TEXT = rb"[^\\\]]*+(?:\\[\s\S][^\\\]]*+)*+"
