"""Each line fails for some size or value that its setting allows, and must not be proved."""

from collections.abc import Callable

import pytest

from verify.checks.proof import goals
from verify.meaning.setting import Setting
from verify.terms import Term

NEAR_MISSES = """
(a+b)**2 == a**2 + 2*a*b + b**2 + 0.000000000001
exp(1.000000000001*x) == exp(x)
pi == 3.141592653589793
1/(x-x) == 1/(x-x)
oo - oo == 0
f(x) == g(x)
f(x, y) == f(y, x)
gamma(a+1) == gamma(a)
x**2 > 0
x**2 + y**2 >= 3*x*y
log(x) < x - 1
log(x) >= x - 1
1 - p - q > 0 | unit p q
n - 2 >= 0
sqrt(2) < 1.4
variance(Y) > 0 | random Y
sum(p[i]*log(x[i]), i, 1, n) >= log(sum(p[i]*x[i], i, 1, n)) | simplex p; range p 1 n; positive x
sum(p[i]*log(p[i]/q[i]), i, 1, n) >= 0 | positive p q
abs(a) + abs(b) <= abs(a + b)
E(Y) <= Y
"""

ONLY_FOR_POSITIVE_VALUES = """
sqrt(x**2) == x
(x**2)**(1/2) == x
exp(log(x**2)/2) == x
abs(a*b) == a*b
abs(x)**3 == x**3
sqrt(a*b)*a >= 0
(-2)**x == 2**x
let(a**x, x, n) == abs(a)**n
(x**2)**(n/2) == x**n
sign(x)**2 == 1
norm(c*v, 2) == c*norm(v, 2)
cases(log(x), x > 0, 0) == log(abs(x))
cases(sqrt(x)**2, x > 0, abs(x)) == x
cases(1/x, x != 0, 0)*x == 1
indicator(c*x > 0) == indicator(x > 0)
integral(abs(t), t, 0, x) == x**2/2
integral(t**2, t, 0, x) >= 0
integral(exp(-l*t), t, 0, oo) == 1/l
integral(1/t**2, t, -1, 1) == -2
integral(x**(a-1)*exp(-x), x, 0, oo) == gamma(a)
sum(q**k, k, 0, oo) == 1/(1-q)
limit(exp(-a*x), x, oo) == 0
limit(1/(a*x + 1), x, oo) == 0
limit(abs(x)/x, x, 0) == 1
limit(sin(x), x, oo) == 0
limit(indicator(x > 0), x, 0) == 0
prod(x[i], i, 1, n) > 0
sum(x[i], i, 1, n) >= 0
exp(log(a*b)) == abs(a)*b
integral(exp(-t**2), t, -oo/s, oo/s) == sqrt(pi)
integral(indicator(x > a), x, 0, 1) == 1 - a
total(exp(-x**2), x) == sqrt(pi) | positive x
total(exp(-x**2), x) == sqrt(pi) | count x
integral(f(x), x, -oo, oo) == integral(f(s*t)*s, t, -oo, oo)
integral(f(x + 1) - f(x), x, -oo, oo) == 0
sum(abs(k), k, m+1, n) == sum(k, k, m+1, n)
"""

ONLY_FOR_SOME_SIZES = """
sum(x[i]*y[i], i, 1, n) == sum(x[i], i, 1, n)*sum(y[i], i, 1, n)
sum(x[i]**2, i, 1, n) == sum(x[i], i, 1, n)**2
sum(log(x[i]), i, 1, n) == log(sum(x[i], i, 1, n))
sum(c, i, 1, n) == c
sum(x[i], i, 1, n) == sum(x[i], i, 1, d)
sum(x[i], i, 0, n) == sum(x[i], i, 1, n)
sum(x[i+1], i, 1, n) == sum(x[i], i, 1, n)
sum(x[k] - x[k+1], k, 1, oo) == x[1]
sum(sum(y[i, j], j, 1, i), i, 1, n) == sum(sum(y[j, i], j, 1, i), i, 1, n)
sum(sum(y[i, j]*x[i], j, 1, n), i, 1, n) == sum(sum(y[i, j]*x[j], j, 1, n), i, 1, n)
sum(x[i]*log(sum(x[j]*y[i], j, 1, n)), i, 1, n) == sum(x[i]*log(sum(x[j]*y[j], j, 1, n)), i, 1, n)
sum(indicator(i == j)*x[i], i, 1, n) == x[j] | range j 0 n
sum(indicator(i == 2)*x[i], i, 1, n) == x[2]
sum(p[i], i, 1, d) == 1 | simplex p; range p 1 n
sum(p[i]*x[i], i, 1, n) == sum(x[i], i, 1, n) | simplex p; range p 1 n
sum(p[i]**2, i, 1, n) == 1 | simplex p; range p 1 n
sum(x[i], i, 1, n) == n*x[j] | x[j] == 1; range j 1 n
sum(y**k, k, 0, n)*y == 0 | binary y
prod(c*x[i], i, 1, n) == c*prod(x[i], i, 1, n)
prod(x[i] + y[i], i, 1, n) == prod(x[i], i, 1, n) + prod(y[i], i, 1, n)
diff(x[i], x[j]) == 1
diff(x[i], x[j]) == 0
diff(y**2, y) == 1 | binary y
diff(x**2, x) == 0 | x == 3
diff(integral(indicator(t < x), t, 0, 1), x) == 0
det(c*A) == c*det(A)
det(A + B) == det(A) + det(B)
trace(A*B) == trace(A)*trace(B)
trace(I*A) == n
norm(v, 1) == norm(v, 2)
sum(binom(n, k)*x**k, k, 0, d) == (1 + x)**n
sum(sum(x[i]*y[j], j, i+1, n), i, 1, n) == sum(sum(indicator(i != j)*x[i]*y[j], j, 1, n), i, 1, n)/2
sum(sum(y[i, j], j, 1, i), i, 1, n) == sum(sum(y[i, j], i, j+1, n), j, 1, n)
sum(x[n-i], i, 1, n) == sum(x[i], i, 1, n)
sum(q**k*x[k] - q**(k+1)*x[k+1], k, 0, oo) == x[0] | unit q
prod(p[k]**indicator(k == j), k, 1, n) == p[j]
"""

ONLY_FOR_SPECIAL_MATRICES = """
A*B == B*A
M*N == N*M
(A*B).T == A.T*B.T
(A*B)**-1 == A**-1*B**-1
(A + B)**-1 == A**-1 + B**-1
A**-1 == (A**-1).T
A**-1*A.T == I
A**-1*B*A == B
trace(A*B*C) == trace(A*C*B)
trace(A*B) == trace(A*B.T)
u.T*A*v == v.T*A*u
u*v.T == v*u.T
S*D == D*S | symmetric S D
X*(X.T*X)**-1*X.T == I
X*X.T == I | orthonormal X
diff(v.T*A*v, v) == 2*A*v
diff(trace(A*B), A) == B
diff(log(det(A)), A) == A**-1
v.T*S*v >= 0 | symmetric S
v.T*S*u >= 0 | definite S
v.T*S*v > 0 | definite S
A.T*v == l*v | A*v == l*v
A*u == l*u | A*v == l*v
w == z | X*w == X*z
a == 0 | a*b == 0
x == 1 | x**2 == 1
A**(1/2)*(A**(1/2)).T == A
(A*B)**k == A**k*B**k | count k
(S*S*A)**(1/2) == S*A**(1/2) | definite S A
det(matrix(A, B, C, S, name=2)) == det(A*S - B*C)
det(Q) == 1 | orthonormal Q
(A + B)**-1*C == C*(A + B)**-1
"""

ONLY_UNDER_INDEPENDENCE = """
E(Y*Z) == E(Y)*E(Z) | random Y Z
E(Y**2) == E(Y)**2 | random Y; independent Y
E(Y[i]*Y[j]) == E(Y[i])*E(Y[j]) | random Y; independent Y
E(v[1]*v[2])*v.T*v == E(v[1])*E(v[2])*v.T*v | random v; independent v
E(Y*Z, W) == E(Y, W)*E(Z, W) | random Y Z W; independent Y Z
E(f(Y)) == f(E(Y)) | random Y
E(Y) == Y | random Y; binary Y
E(Y, Z) == E(Y) | random Y Z
E(Y*E(Y, Z)) == E(Y**2) | random Y Z
E(E(Y, Z == 1)) == E(Y) | random Y Z
E(Y, name='q') == E(Y) | random Y
E(Y[1]) == E(Y[2]) | random Y; independent Y
E(Y[1]*Y[2]) == E(Y[1]**2) | random Y; identical Y
E(sum(Y[i], i, 1, K)) == sum(E(Y[i]), i, 1, K) | random Y K
variance(sum(Y[i], i, 1, n)) == sum(variance(Y[i]), i, 1, n) | random Y
diff(E(Y**3), m) == 0 | random Y; moments Y m s
density([x, y], []) == density([x], [])*density([y], [])
density([x], [y]) == density([y], [x])
density([x], [], name='p') == density([x], [], name='q')
total(density([x], [y]), y) == 1
total(density([x], []), x, name='A') == 1
total(density([h[i]], [])*f(h[j]), h[i]) == f(h[j])
total(f(x), x) == total(f(y), y)
total(f(x), x) == total(f(1), x) | x == 1
total(f(abs(x)), x) == total(f(x), x) | x > 0
density([y == 0], [x]) == 1 - density([y == 1], [x])
"""

# Only the part that changes is read in a long step, and equal values at a point are no equal slopes.
_LONG = "(a + b + c)**2 * exp(a*b + c) * (a*a + b*b + c*c + 1)"
EQUAL_ONLY_IN_PART = f"""
{_LONG} * (x + y)**2 == {_LONG} * (x**2 + y**2)
{_LONG} + x + y == {_LONG} + y
{_LONG} / (x - y) == {_LONG} / (y - x)
diff({_LONG} * y**2, y) == diff({_LONG} * y, y) | binary y
diff({_LONG} * x**2, x) == diff({_LONG} * x, x) | x == 1
diff({_LONG} * u.T*S*v, S) == diff({_LONG} * v.T*S*u, S) | symmetric S
diff({_LONG} * x*y, x) == diff({_LONG} * y*x, y)
"""

_KINDS = (
    EQUAL_ONLY_IN_PART,
    NEAR_MISSES,
    ONLY_FOR_POSITIVE_VALUES,
    ONLY_FOR_SOME_SIZES,
    ONLY_FOR_SPECIAL_MATRICES,
    ONLY_UNDER_INDEPENDENCE,
)


@pytest.mark.parametrize("step", [line for kind in _KINDS for line in kind.strip().splitlines()])
def test_is_not_proved(
    step: str, proves: Callable[[str], bool], situation: Callable[[str], tuple[list[Term], Setting]]
) -> None:
    assert not proves(step)
    (relation,), setting = situation(step)
    assert not (relation.name == "=" and goals.holds_in_words(relation, setting))
