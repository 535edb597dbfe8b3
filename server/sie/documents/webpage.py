"""HTML as Markdown."""

from lxml import etree  # type: ignore[import-untyped]

from sie.documents.conversion import DEEPEST_HTML, HTML, convert
from sie.errors import LimitExceededError


def read_webpage(source: str) -> tuple[str, str | None]:
    """The text and the title.

    xberg nests each unclosed <p> in the one before, and silently drops what lies too deep. So lxml
    closes the tags first, and measures the depth.
    """
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(source.encode(), parser)
    if root is None:
        return "", None
    if root.xpath("/*" * DEEPEST_HTML):
        raise LimitExceededError("The page's tags are nested too deeply to read. Print it to PDF.")
    # Text after </html>, as mail gateways append it, becomes a sibling of the root.
    closed = b"".join(
        etree.tostring(part, method="html", encoding="utf-8") for part in root.xpath("/*")
    )
    return convert(closed, HTML), root.findtext("head/title")
