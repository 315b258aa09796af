"""Text as a message may show it."""


def printable(text: str) -> str:
    """One line that cannot steer a terminal: control characters are written out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def excerpt(text: str) -> str:
    """The beginning of a text, printable."""
    return printable(text[:24]) + "..." * (len(text) > 24)


def counted(number: int, noun: str) -> str:
    """`1 game` or `2,000 games`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
