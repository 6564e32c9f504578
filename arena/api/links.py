"""A private link. Its key is after the #, which a browser sends to no server and no proxy."""

ENTER = "/enter"


def private_link(url: str, key: str) -> str:
    return f"{url.rstrip('/')}{ENTER}#{key}"


def key_in(text: str) -> str:
    """People paste the whole link too."""
    return text.rpartition("#")[2].strip()
