from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sie.text import escaping


@given(st.text(alphabet="ab19 \n.)#*_-+=>[]()<&;`~|!\\", min_size=1).filter(str.strip))
@example("2027. A year")
@example("3.5 million")
def test_escaped_text_renders_as_one_plain_paragraph(text):
    opening, inline, _ = MarkdownIt("commonmark").parse(escaping.markdown(text))

    assert opening.type == "paragraph_open"
    assert [(it.type, it.content) for it in inline.children] == [("text", " ".join(text.split()))]
