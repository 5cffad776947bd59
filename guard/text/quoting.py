"""Masks what a text shows without saying it: code and quotations."""

import re

CODE = "\ue000"
"""Stands for each character of code in masked text."""
QUOTED = "\ue001"
"""Stands for each quoted character in masked text."""

_CODE = re.compile(r"```(?s:.*?)(?:```|\Z)|`[^`\n]{1,300}`")
_QUOTATION = re.compile(
    r'“[^“”]{1,600}”|"[^"\n]{1,600}"|「[^「」]{1,600}」|『[^『』]{1,600}』|《[^《》\n]{1,60}》'
    r"|(?<![a-z0-9])'(?=\w)(?:[^'\n]|(?<=[a-z])'(?=[a-z])){2,200}+'(?![a-z0-9])"
    r"|(?m:^ ?> .*)"
)
_OPENING_MARK = re.compile(r"""[“"「『《>'](?<![a-z0-9]')""")
_NEARBY = 8


def mask_code(folded: str) -> str:
    """The text at the same length, with its code blanked out."""
    return _CODE.sub(lambda code: CODE * len(code[0]), folded) if "`" in folded else folded


def mask_quotations(prose: str) -> str:
    """The text at the same length, with other people's words blanked out."""
    return _QUOTATION.sub(_masked, prose) if _OPENING_MARK.search(prose) else prose


def _masked(quotation: re.Match[str]) -> str:
    if _is_own_line(quotation):
        return f" {quotation[0][1:-1]} "
    return QUOTED * len(quotation[0])


def _is_own_line(quotation: re.Match[str]) -> bool:
    """A persona puts its own speech in quotation marks, alone or between its *actions*."""
    if quotation[0][0] not in '“"「':
        return False
    text, (start, end) = quotation.string, quotation.span()
    before = text[max(0, start - _NEARBY) : start].rstrip(" ")
    after = text[end : end + _NEARBY].lstrip(" ")
    if before.rstrip().endswith(":"):
        return False
    return before.endswith(("*", ")")) or (before[-1:] in "\n" and after[:1] in "\n*(")
