"""Exercises are answered in the page that a teacher hands out, with no program installed."""

import shlex

import pytest


@pytest.fixture
def handout(visit, results):
    return visit(results, file="exercises.html")


def card(page, id):
    return page.locator(f"[id='tail-bounds.exercise.{id}']")


def answer(page, id, text):
    card(page, id).locator("input").fill(text)
    card(page, id).locator("input").press("Enter")
    return card(page, id).locator(".feedback")


def test_a_false_line_is_chosen_by_a_click(handout):
    lines, feedback = (card(handout, "which-line").locator(part) for part in (".choice", ".feedback"))
    lines.nth(0).click()
    assert "Wrong. Line 1 is proved" in feedback.inner_text()
    lines.nth(2).click()
    assert "Correct" in feedback.inner_text() and "F = " in feedback.inner_text()
    assert not handout.locator(".result").count()


ANSWERS = [
    ("small-square", "log(x) ≤ 0", "agrees", "Agrees at"),
    ("small-square", "x <= 2", "wrong", "your hypothesis holds and the claim fails"),
    ("small-square", "x < 0", "undecided", "No test point"),
    ("small-square", "x + 1", "undecided", "give a relation"),
    ("largest-variance", "C = 2^-2", "agrees", "Agrees at"),
    ("largest-variance", "1/5", "wrong", "the left side is"),
    ("largest-variance", "1", "wrong", "sharper"),
    ("largest-variance", "x*(1 - x)", "undecided", "cannot use x"),
    ("largest-variance", "<b>1</b>", "undecided", "“<” is not expected"),
    ("parabola-mean", "1 - μ²/(mu^2 + sigma^2)", "agrees", "Agrees at"),
    ("parabola-mean", "Var[X]/E[X^2]", "agrees", "Agrees at"),
    ("parabola-mean", "Var[X]/E[X]^2", "wrong", "probability 1/2"),
    ("parabola-mean", "sqrt(-mu)", "wrong", "no value"),
    ("parabola-mean", "X", "undecided", "only inside E"),
    ("parabola-mean", "2mu", "undecided", "write a product with *"),
]


def test_a_typed_answer_is_tested_at_points(handout):
    for id, text, outcome, words in ANSWERS:
        feedback = answer(handout, id, text)
        assert feedback.get_attribute("data-outcome") == outcome and words in feedback.inner_text(), text


def test_a_right_answer_is_typeset_and_its_command_proves_it(handout, cli, monkeypatch, lesson_path):
    command = shlex.split(answer(handout, "parabola-mean", "Var[X]/(μ^2 + σ^2)").locator("code").inner_text())
    assert card(handout, "parabola-mean").locator(".preview mfrac").count() == 1
    monkeypatch.chdir(lesson_path.parent if "/" not in command[-1] else ".")
    assert command[-2] == "--from" and "Correct" in cli(*command[1:]).out
