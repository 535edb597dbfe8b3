"""Runs of whole statements, short enough to show as one snippet."""

from dataclasses import dataclass

from sie.text.outline import MAX_STATEMENT_CHARS, Form, Statement, statements

# A shorter section shares a passage with the next one, as it says too little to be found alone.
_MIN_SECTION_CHARS = 400


@dataclass(frozen=True, slots=True)
class Passage:
    statements: tuple[Statement, ...]

    @property
    def start(self) -> int:
        return self.statements[0].start

    @property
    def end(self) -> int:
        return self.statements[-1].end

    @property
    def section(self) -> str:
        return " > ".join(self.statements[0].headings[-2:])

    @property
    def wording(self) -> str:
        """What the passage says, with the headings and table header that give it meaning."""
        first = self.statements[0]
        lines = [self.section, first.lead if first.form is Form.ROW else ""]
        headings = first.headings
        for statement in self.statements:
            if statement.headings != headings:
                headings = statement.headings
                lines.extend(headings[-1:])
            lines.append(statement.text)
        return "\n".join(filter(None, lines))


def split(text: str) -> list[Passage]:
    runs: list[list[Statement]] = []
    for statement in statements(text):
        if runs and _belongs(statement, runs[-1]):
            runs[-1].append(statement)
        else:
            runs.append([statement])
    return [Passage(tuple(run)) for run in runs]


def _belongs(statement: Statement, run: list[Statement]) -> bool:
    if statement.end - run[0].start > MAX_STATEMENT_CHARS:
        return False
    is_short = run[-1].end - run[0].start < _MIN_SECTION_CHARS
    return is_short or statement.headings == run[-1].headings
