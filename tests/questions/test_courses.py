import pytest

from sie.decisions.model import Brief
from sie.questions import courses, defaults, slots
from sie.questions.courses import Course
from sie.questions.patterns import PATTERNS
from tests.questions.test_pipeline import generate


@pytest.mark.parametrize(
    "title",
    [
        "Cancel the summer fair",
        "Should we stop paying for night cover?",
        "Budget 2031: wind down the glazing line",
        "Closing the Quay Street shop",
        "Cut twelve warehouse jobs",
        "Let the support contract lapse",
        "Whether to pull out of Veldmark",
        "Closure of the second site",
        "End the apprenticeship scheme to close the gap",
    ],
)
def test_an_ending_is_recognised(title):
    assert courses.of(title) is Course.END


@pytest.mark.parametrize(
    "title",
    [
        "End the hiring freeze",
        "Drop our prices by 5%",
        "Close the deal with Tessalyn",
        "Close the seed round",
        "Cut delivery times",
        "End of year bonus",
        "End-to-end testing",
        "Stop firing our own tiles and outsource them",
        "Hire two potters to stop the backlog growing",
        "Stopgap funding for the kiln",
    ],
)
def test_a_like_word_is_no_ending(title):
    assert courses.of(title) is not Course.END


@pytest.mark.parametrize(
    ("title", "option", "course"),
    [
        ("The summer fair", "Cancel it", Course.END),
        ("Hold the summer fair by the sea", "Book the pier", Course.GO_ON),
    ],
)
def test_the_option_at_stake_and_the_course_agree(title, option, course):
    brief = Brief(title, options=("Cancel it", "Book the pier"))
    assert (slots.of_decision(brief)["option"], slots.course(brief)) == (f"“{option}”", course)


def test_an_ending_that_is_the_only_change_on_offer_sets_the_course():
    brief = Brief("Keep or cancel the summer fair?", options=("Keep it", "Cancel it"))
    assert slots.course(brief) is Course.END


def test_the_defaults_for_job_cuts_do_not_speak_of_hires():
    def asks(title):
        return " ".join(it.ask for it in defaults.candidates(Brief(title), "hiring", {}))

    assert "these hires" in asks("Hire ten operators")
    assert "these hires" not in asks("Lay off ten operators")


@pytest.mark.parametrize(
    ("title", "course"),
    [("Hire ten permanent operators", Course.GO_ON), ("Stop hiring operators", Course.END)],
)
async def test_no_ask_presumes_the_other_course(demo, title, course):
    asked = {it.ask for it in (await generate(demo, Brief(title))).diagnostics}
    presumed = {
        it.course for it in PATTERNS if not it.slot_names and slots.fill(it.text, {}) in asked
    }
    assert presumed - {None} <= {course}
    assert course is Course.END or course in presumed
