"""What has become of the rules and the spellings of format 1.

An upgrade takes a stored step and its goal, and gives the step as today's kernel wants it. The last subgoals
of the new step keep the stored children, which are upgraded in their turn. Whatever the kernel still refuses
is proved again by search, so an upgrade is needed only where search would fail or be slow. A fact that has
become a toolbox lemma of the same name needs no entry.
"""

from __future__ import annotations

from collections.abc import Callable

from proofbook.kernel import Goal, Proof

Upgrade = Callable[[Goal, Proof], Proof]

# By the name of the rule in format 1.
RULES: dict[str, Upgrade] = {}

# A pattern in a formula's plain text, and how that is spelt now.
SPELLINGS = {r" ?\bmid\b ?| ?\| ?": "|", r"\bdots\b": "..."}
