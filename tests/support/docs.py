import re

from tests.support.servers import ROOT


def blocks(page, language):
    """The code blocks of a page of the docs. `language` is a pattern."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```(?:{language})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
