"""HTML read as its text.

A field is seldom a whole page, and often no HTML at all. An HTML parser would swallow the `<String>` of
`List<String>` and the `&copy` of a link's `&copy=1`, so tags go only from text that plainly is HTML.
"""

import html
import re
from html.entities import html5

# Elements that part their text from their neighbours'. All others, like <strong>, may stand inside a word.
_BLOCKS = (
    "address|article|aside|blockquote|body|button|caption|center|dd|details|dialog|div|dl|dt|fieldset"
    "|figcaption|figure|footer|form|h[1-6]|header|hr|html|legend|li|main|menu|nav|ol|option|p|pre|section"
    "|select|summary|table|tbody|td|textarea|tfoot|th|thead|tr|ul"
)
_INLINE = (
    "a|abbr|b|big|cite|code|del|em|font|i|iframe|img|input|ins|kbd|label|link|mark|meta|q|ruby|s|small|span"
    "|strike|strong|sub|sup|time|tt|u"
)
# Elements whose content is no part of the text. <rt> is the reading that is printed above a word.
_UNSEEN = "script|style|template|noscript|svg|title|rt|rp"
_ELEMENT = f"(?:{_BLOCKS}|{_INLINE}|{_UNSEEN}|br|wbr)"
_ATTRIBUTES = r"""(?:[\s/](?:=\s*+"[^"]*+"|=\s*+'[^'<]*+'|[^<>])*+)?"""

_PLAINLY_HTML = re.compile(
    rf"<(?:/{_ELEMENT}\s*>|(?:w?br|hr|p|li|html|body)\s*/?>|{_ELEMENT}\s+[\w:-]+=[^<>]*>|!doctype\s|!--[^<>]*-->)",
    re.IGNORECASE,
)
_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<[!?][a-z\[][^<>]*>"
    rf"|<(?:rt|rp){_ATTRIBUTES}>.*?(?=</?(?:rt|rp|rb|ruby)\b|\Z)"
    rf"|<({_UNSEEN}){_ATTRIBUTES}(?<!/)>.*?(?:</\1\s*>|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCKS}){_ATTRIBUTES}>", re.IGNORECASE)
_LINE_BREAK_TAG = re.compile(rf"</?br{_ATTRIBUTES}>\s*", re.IGNORECASE)
_TYPE_NAME = rf"(?!(?i:{_ELEMENT})>)[A-Z][a-z]\w*[>,]"  # Markdown mixes <br> with List<String>
_TAG = re.compile(rf"<(?!{_TYPE_NAME})/?[A-Za-z][A-Za-z0-9:-]*+{_ATTRIBUTES}>")
_TITLE = re.compile(rf"<title{_ATTRIBUTES}>([^<]*)</title", re.IGNORECASE)
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
_SPACES = re.compile(r"[ \t\r\f]{2,}|[\t\r\f]")
_BLANK_LINES = re.compile(r"\n{3,}")


def readable(text: str) -> str:
    """`text` without tags, and with its entities as characters. A blank line parts blocks.

    Apply it once: `&lt;br&gt;` gives `<br>`, which a second pass would take for a tag.
    """
    if "<" in text and _PLAINLY_HTML.search(text):
        text = _BLOCK_TAG.sub("\n\n", _HIDDEN.sub("", text))
        text = _SPACES.sub(" ", _TAG.sub("", _LINE_BREAK_TAG.sub("\n", text)))
        text = _BLANK_LINES.sub("\n\n", text.replace(" \n", "\n").replace("\n ", "\n")).strip()
    return _ENTITY.sub(_character, text) if "&" in text else text


def page_title(page: str) -> str:
    """What a page's <title> holds, with its entities as they are. `readable` leaves it out of the text."""
    found = _TITLE.search(page)
    return " ".join(found[1].split()) if found else ""


def _character(entity: re.Match[str]) -> str:
    known = entity[1].startswith("#") or entity[1] in html5
    return html.unescape(entity[0]).replace("\xa0", " ") if known else entity[0]
