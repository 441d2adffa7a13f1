"""Checks that the gradient in NumPy code belongs to the loss beside it, and that the update descends.

The code is read from its syntax tree and never run. A constant positive factor on the whole gradient is fine, because
the step size absorbs it. A factor on only one term is not: the code then minimises something other than what it prints.

Refuted, because the loss averages over the samples and the gradient sums:

```python
loss = np.mean((X @ w - y) ** 2) + lam * w @ w
grad = 2 * X.T @ (X @ w - y) + 2 * lam * w
```

Proved:

```python
loss = np.mean((X @ w - y) ** 2) + lam * w @ w
grad = 2 * X.T @ (X @ w - y) / len(y) + 2 * lam * w
```

Losses and gradients are found by their names, such as `loss`, `cost`, `grad` and `dw`. The subset covers arithmetic,
`@`, `dot`, `.T`, `sum`, `mean`, `norm`, `exp`, `log` and the note's own small functions, with one vector of parameters
and any scalar ones. Anything else is `unchecked`. A block that has lost its indentation is a slip, and is
still checked.
"""

import re

from verify.documents.model import Document, Span
from verify.results import Claim
lazy from verify.checks.code.review import review_block

_PYTHON = frozenset({"", "python", "python3", "py", "py3", "ipython", "ipython3", "pycon", "numpy"})
_MAY_TRAIN = re.compile(r"grad|loss|cost|likelihood|\b(d_?(w|theta)|j|n?ll)\s*=", re.IGNORECASE)


def check_code(span: Span, document: Document) -> list[Claim]:
    if span.language not in _PYTHON or not _MAY_TRAIN.search(span.text):
        return []
    earlier = [other.text for other in document.spans if other.kind == "code" and other.start < span.start]
    return review_block(span, document, [text for text in earlier if "def " in text or "lambda" in text])
