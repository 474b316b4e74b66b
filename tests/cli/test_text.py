from proofbook.cli.text import answer_text


def test_a_breaking_point_is_shown_though_the_kernel_has_not_confirmed_it():
    shown = answer_text({"verdict": "undecided", "claim": "x > 0", "method": "", "suspect": {"x": "-1"}})
    assert "at x = -1" in shown and "could not confirm" in shown


def test_a_proof_says_when_it_takes_the_word_of_z3():
    answer = {"verdict": "proved", "claim": "x^2 >= 0", "method": ""}
    assert "z3" in answer_text(answer | {"on_z3": True}) and "z3" not in answer_text(answer)
