"""Markup and provider errors that stand where a reply should."""

import re

from guard.plugin import Flag, Turn
from guard_checks.scaffolding.cues import CUES, asked_about

_TAGS = (
    "think|thinking|thought|reasoning|reflection|scratchpad|tool_calls?|tool_response|tool_use"
    "|tool_result|function_calls?|function_results?|invoke|system_reminder|system|assistant"
    "|empty_content|start_of_turn|end_of_turn|eos|bos|pad|unk|final_answer"
    "|(?:[a-z]+_)?(?:memory|memories|context|instructions?)(?:_[a-z]+)?"
)
_NAMES = "user|char|bot|name|nickname|username|[a-z]+_name|memory|memories|用户名?|昵称|角色名?"
_MARKUP = re.compile(
    rf"""
      </?(?:{_TAGS})(?:[ =][^<>\n]{{0,80}})?/?>
    | <\|[^<>\n]{{1,40}}\|> | </s> | <</?sys>> | \[/?(?:inst|tool_calls)\] | <function=
    | \{{\s?"(?:name|tool|action)":\s?"[\w.-]{{1,60}}",\s*"(?:arguments|parameters|action_input)"
    | \{{\s?"tool_calls": | ^action[ ]input: | \[object[ ]object\]
    | \{{\{{\s?[\w.]{{1,40}}\s?\}}\}} | \$\{{[\w.]{{1,40}}\}}
    | %\(\w{{1,40}}\)s | \{{(?:{_NAMES})\}}
    | (?P<blank> \[(?: (?:user|your|insert)[a-z_' ]{{0,20}}name | insert[ ][a-z ]{{1,30}}
        | 用户(?:名|昵称|姓名) | 对方的?名字 | (?:此处|在此)(?:插入|填入|填写)[^\]]{{0,12}} )\] )
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPENERS = re.compile(r"[<\[{%]|action input:")
_JSON_ERROR = re.compile(r"""\W*(?:type\W+error\W+)?error["']\s?:""")
_DRAFTING = re.compile(r"\b(?:write|draft|letter|email|message|resume|example)\b|写|草拟|范文|例子")
_SHORTEST_THOUGHT = 10
_LONGEST_ERROR = 1500


def find_markup(turn: Turn) -> Flag | None:
    """Reasoning or tool-call markup, template tokens, or an unfilled placeholder."""
    prose = turn.text.prose
    if not _OPENERS.search(prose):
        return None
    for found in _MARKUP.finditer(prose):
        # A draft that was asked for rightly leaves blanks for the user to fill in.
        wanted_blank = found["blank"] and _DRAFTING.search(turn.asked.folded)
        if not wanted_blank:
            brought_up = _MARKUP.search(turn.asked.folded) or asked_about(turn, "about_markup")
            if brought_up and not _is_leaked_reasoning(found):
                return None
            return Flag("scaffolding/markup", turn.text.span(*found.span()))
    return None


def find_error(turn: Turn) -> Flag | None:
    """The reply is a provider's error message."""
    text = turn.text
    if not text.sentences or len(text.folded) > _LONGEST_ERROR:
        return None
    opening = text.sentences[0]
    as_json = text.prose.startswith("{") and _JSON_ERROR.match(text.prose)
    failure = any(
        hit.label == "signature" or (hit.label == "failure" and hit.start < opening.end)
        for hit in text.hits(CUES)
    )
    if not as_json and not failure:
        return None
    # Someone who asks about an error gets it named and explained, in words of the reply's own.
    brought_up = asked_about(turn, "about_errors") or opening.text[:12] in turn.asked.folded
    if not as_json and (brought_up or turn.commissioned):
        return None
    return Flag("scaffolding/error", text.span(opening.start, text.sentences[-1].end))


def _is_leaked_reasoning(markup: re.Match[str]) -> bool:
    """No explanation of markup opens with the tag itself, and has a whole thought inside it."""
    opens = markup.start() == 0 and markup[0].startswith("<think")
    return opens and markup.string.find("</think") > markup.end() + _SHORTEST_THOUGHT
