"""What may be assumed of a function of a number or of a vector."""

from __future__ import annotations

from typing import Any

from proofbook.language import vocabulary
from proofbook.workbook.authoring.expressions import Expression, lifted

convex, concave = lifted(vocabulary.convex), lifted(vocabulary.concave)
increasing, decreasing = lifted(vocabulary.increasing), lifted(vocabulary.decreasing)
strongly_convex, smooth = lifted(vocabulary.strongly_convex), lifted(vocabulary.smooth)
differentiable = lifted(vocabulary.differentiable)


def gradient(f: Any, *arguments: Any) -> Expression:
    """The gradient of a function variable at a point, or its derivative at a number.

    A result that mentions it has the given `differentiable(f)`. With no point, it is the function itself,
    which an `example` gives beside f.
    """
    return lifted(vocabulary.gradient)(f, *arguments)
