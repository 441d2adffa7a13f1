"""Each line holds for every size, and must be proved."""

# ruff: noqa: E501
from collections.abc import Callable

import pytest

SCALARS = """
(a+b)**2 == a**2 + 2*a*b + b**2
1/(a-b) - 1/(a+b) == 2*b/(a**2-b**2)
0.1 + 0.2 == 0.3
f(x/(1+x)) == f(1 - 1/(1+x))
opaque((a+b)**2) == opaque(a*a + b*(2*a+b))
1 - 1/(1+exp(-x)) == 1/(1+e**x)
exp(x/(1+x))*exp(1/(1+x)) == e
log(a+b) == log(a) + log(1+b/a)
log(1/(sqrt(2*pi)*s)*exp(-x**2/(2*s**2))) == -log(2*pi*s**2)/2 - x**2/(2*s**2)
log(8)/log(2) == 3
exp(log(x)) == x
sqrt(x**2) == abs(x)
sqrt(s**2) == s | positive s
sqrt(8) == 2*sqrt(2)
sqrt(1-p)*sqrt(1-p) == 1-p
sqrt(x**2)*log(x) == x*log(x)
(a*b)**c == a**c*b**c
p**k*(1-p)**(n-k) == (1-p)**n*(p/(1-p))**k
(-1)**(2*n) == 1
(-x)**n == (-1)**n*x**n
gamma(a+2) == a*(a+1)*gamma(a)
gamma(1/2) == sqrt(pi)
beta(a+1, b)/beta(a, b) == a/(a+b)
k*binom(n, k) == n*binom(n-1, k-1)
binom(n, k) + binom(n, k+1) == binom(n+1, k+1)
binom(5, 2) == 10
digamma(a+1) == digamma(a) + 1/a
tanh(x) == 2/(1+exp(-2*x)) - 1
sin(2*x) == 2*sin(x)*cos(x)
1 + tan(x)**2 == 1/cos(x)**2
max(a, b) + min(a, b) == a + b
max(x, 0) == cases(x, x > 0, 0)
indicator(x > a) + indicator(x <= a) == 1
indicator(i == j)*x[i] == indicator(j == i)*x[j]
(y-s)**2 == (1-y*s)**2 | sign y
(1+y)/2*log(1+exp(-s)) + (1-y)/2*log(1+exp(s)) == log(1+exp(-y*s)) | sign y
p**y*(1-p)**(1-y) == y*p + (1-y)*(1-p) | binary y; unit p
exp(log(a*b) + log(c)) == a*b*c
tan(arctan(x)) == x
"""

SUMS = """
sum(a*x[i] + b, i, 1, n) == a*sum(x[j], j, 1, n) + n*b
sum(sum(x[i]*y[i, j], j, 1, d), i, 1, n) == sum(sum(y[k, i]*x[k], k, 1, n), i, 1, d)
sum(x[i], i, 1, n)**2 == sum(sum(x[i]*x[j], i, 1, n), j, 1, n)
sum((x[i] - sum(x[j], j, 1, n)/n)**2, i, 1, n) == sum(x[i]**2, i, 1, n) - sum(x[i], i, 1, n)**2/n
sum(sum(y[i, j] - sum(y[i, k], k, 1, m[i])/m[i], j, 1, m[i]), i, 1, n) == 0
sum(x[i], i, 0, n+1) == x[0] + sum(x[i], i, 1, n) + x[n+1]
sum(x[i-1], i, 1, n) == sum(x[i], i, 0, n-1)
sum(x[i+1] - x[i], i, 1, n) == x[n+1] - x[1]
sum(1/(k*(k+1)), k, 1, 3) == 3/4
sum(x[i], i, 1, m) + sum(x[i], i, m+1, n) == sum(x[i], i, 1, n)
sum(k**2, k, 1, n) == n*(n+1)*(2*n+1)/6
sum(k, k, 1, 10**12) == 10**12*(10**12+1)/2
sum(q**k, k, 0, n) == (1-q**(n+1))/(1-q)
sum(k*q**(k-1), k, 1, oo) == 1/(1-q)**2 | unit q
sum(k*l**k*exp(-l)/factorial(k), k, 0, oo) == l | positive l
sum(k*binom(n, k)*p**k*(1-p)**(n-k), k, 0, n) == n*p | unit p
sum(indicator(i == j)*x[i], i, 1, n) == x[j] | range j 1 n
sum(indicator(i != j)*x[i], i, 1, n) == sum(x[i], i, 1, n) - x[j] | range j 1 n
sum(x[i]/(l+x[i]), i, 1, n) + l*sum(1/(l+x[i]), i, 1, n) == n
sum(sum(x[i, j]/sum(x[i, k], k, 1, d), i, 1, n), j, 1, d) == n
prod(l**x[i]*exp(-l)/factorial(x[i]), i, 1, n) == l**sum(x[i], i, 1, n)*exp(-n*l)/prod(factorial(x[i]), i, 1, n)
prod(p**x[i]*(1-p)**(1-x[i]), i, 1, n) == p**sum(x[i], i, 1, n)*(1-p)**(n-sum(x[i], i, 1, n)) | binary x
log(prod(x[i]*y[i], i, 1, n)) == sum(log(x[i]) + log(y[i]), i, 1, n)
prod(x[i], i, 1, n+1) == x[n+1]*prod(x[i], i, 1, n)
sum(y[i]**2, i, 1, n) == sum(y[i], i, 1, n) | binary y
sum(p[i]*(x[i]+c), i, 1, n) == c + sum(p[i]*x[i], i, 1, n) | simplex p; range p 1 n
sum((a + b*x[i])**2, i, 1, n) == n*a**2 + b**2*sum(x[i]**2, i, 1, n) | centred x; range x 1 n
sum(a[i]*y[i]*b, i, 1, n) == 0 | sum(a[j]*y[j], j, 1, n) == 0
sum(sum(g[i, k]*x[i], i, 1, n), k, 1, d) == sum(x[i], i, 1, n) | sum(g[j, k], k, 1, d) == 1; range j 1 n
l == sum(x[i], i, 1, n)/n | sum(x[i], i, 1, n)/l - n == 0
x == log(3) | exp(-x) == 1/3
sum(binom(n, k)*x**k, k, 0, oo) == (1 + x)**n
sum(binom(n, k) + binom(n, k-1), k, 0, d) == sum(binom(n, k), k, 0, d) + sum(binom(n, k), k, 0, d-1)
prod(y[i]*p[i] + (1-y[i])*(1-p[i]), i, 1, n) == prod(p[i]**y[i]*(1-p[i])**(1-y[i]), i, 1, n) | binary y
sum(sum(y[i, j], j, 1, i), i, 1, n) == sum(sum(y[i, j], i, j, n), j, 1, n)
sum(sum(x[i]*x[j], j, i+1, n), i, 1, n) == (sum(x[i], i, 1, n)**2 - sum(x[i]**2, i, 1, n))/2
sum(sum(indicator(i != j)*x[i]*x[j], j, 1, n), i, 1, n) == sum(x[i], i, 1, n)**2 - sum(x[i]**2, i, 1, n)
sum(x[n-i+1], i, 1, n) == sum(x[i], i, 1, n)
prod(k, k, 1, n) == factorial(n)
prod(x[i+1]/x[i], i, 1, n) == x[n+1]/x[1]
prod(a + k, k, 0, n-1) == gamma(a+n)/gamma(a) | positive a
sum(log(k), k, 1, n) == log(factorial(n))
prod(p[k]**indicator(k == j), k, 1, n) == p[j] | range j 1 n
sum(k*(k-1)*l**k/factorial(k), k, 2, oo) == l**2*exp(l) | positive l
sum(l**(k-2)/factorial(k-2), k, 2, oo) == exp(l) | positive l
sum(binom(n-1, k-1)*p**(k-1)*(1-p)**(n-k), k, 1, n) == 1 | unit p
sum(q**k*x[k], k, 0, oo) == x[0] + q*sum(q**k*x[k+1], k, 0, oo)
sum(q**(k-t)*x[k], k, t, n) == x[t] + q*sum(q**(k-t-1)*x[k], k, t+1, n)
"""

CALCULUS = """
diff(1/(1+exp(-x)), x) == exp(-x)/(1+exp(-x))**2
diff(tanh(x), x) == 1 - tanh(x)**2
diff(x**n, x) == n*x**(n-1)
diff(log(gamma(a)), a) == digamma(a)
diff(f(x)*g(x**2), x) == diff(f(x), x)*g(x**2) + 2*x*f(x)*let(diff(g(t), t), t, x**2)
diff(diff(f(x, y), x), y) == diff(diff(f(x, y), y), x)
diff(sum((sum(t[k]*x[i, k], k, 0, d) - y[i])**2, i, 1, n), t[j]) == 2*sum((sum(t[k]*x[i, k], k, 0, d) - y[i])*x[i, j], i, 1, n) | range j 0 d
diff(sum(y[i]*log(1/(1+exp(-w.T*r[i]))) + (1-y[i])*log(1-1/(1+exp(-w.T*r[i]))), i, 1, n), w) == sum((y[i] - 1/(1+exp(-w.T*r[i])))*r[i], i, 1, n)
diff(exp(x[i])/sum(exp(x[k]), k, 1, n), x[j]) == exp(x[i])/sum(exp(x[k]), k, 1, n)*(indicator(i == j) - exp(x[j])/sum(exp(x[k]), k, 1, n)) | range j 1 n
let(diff(sum(s[k]**2, k, 1, n), s[j]), s[i], a*x[i]) == 2*a*x[j] | range j 1 n
diff(integral(f(t), t, 0, x**2), x) == 2*x*f(x**2)
integral(a*f(x) + g(x), x, 0, 1) == a*integral(f(t), t, 0, 1) + integral(g(t), t, 0, 1)
integral(f(x), x, a, b) + integral(f(x), x, b, c) == integral(f(x), x, a, c)
integral(x**2/(b-a), x, a, b) == (a**2 + a*b + b**2)/3
integral(t**2*l*exp(-l*t), t, 0, oo) == 2/l**2 | positive l
integral(l*exp(-l*t), t, 0, x) == 1 - exp(-l*x) | positive l
integral(x**(a-1)*exp(-b*x), x, 0, oo) == gamma(a)/b**a | positive a b
integral(x**a*(1-x)**(b-1), x, 0, 1) == beta(a+1, b) | positive a b
integral(x**2*exp(-(x-m)**2/(2*s**2))/sqrt(2*pi*s**2), x, -oo, oo) == m**2 + s**2 | positive s
integral(exp(-t**2/2), t, -oo, x)/sqrt(2*pi) == (1 + erf(x/sqrt(2)))/2
limit(exp(-x**2/(2*t**2)), x, oo) == 0 | positive t
limit(exp(-x**2/(2*t**2)), t, oo) == 1
limit((2*n**2 + 1)/(n**2 + n), n, oo) == 2
limit(sin(x)/x, x, 0) == 1
limit(x*log(x), x, 0) == 0 | positive x
limit(x**2/log(x), x, oo) == oo
limit((1 + x/n)**n, n, oo) == exp(x)
integral(exp(-t**2), t, (-oo - m)/s, (oo - m)/s) == sqrt(pi) | positive s
integral(log(x)*x**(a-1)*exp(-x), x, 0, oo) == diff(gamma(a), a) | positive a
integral(log(1-x)*x**(a-1)*(1-x)**(b-1), x, 0, 1) == diff(beta(a, b), b) | positive a b
integral(exp(-abs(x)), x, -oo, oo) == 2
integral(x*cases(0, x < a, 1, x <= b, 0), x, -oo, oo) == (b**2 - a**2)/2 | a < b
total(exp(-x**2), x) == sqrt(pi)
total(x**(a-1)*exp(-x), x) == gamma(a) | positive x a
diff(abs(x), x) == x/abs(x)
diff(max(x, 0)**2, x) == 2*max(x, 0)
integral(f(x), x, -oo, oo) == integral(f(s*t + m)*s, t, -oo, oo) | positive s
integral(f(x - m), x, a, b) == integral(f(x), x, a - m, b - m)
integral(f(-x), x, 0, oo) == integral(f(x), x, -oo, 0)
integral(1/(x+1), x, 0, 1) == log(2)
integral((x-m)*exp(-l*(x-m)), x, m, oo) == 1/l**2 | positive l
integral(integral(exp(-x**2-y**2), x, -oo, oo), y, -oo, oo) == pi
limit(sum(x[i]/t, i, 1, n), t, oo) == 0
limit((f(x+h) - f(x))/h, h, 0) == diff(f(x), x)
limit(q**n, n, oo) == 0 | unit q
limit(1/(1+exp(-x)), x, -oo) == 0
"""

MATRICES = """
(A*B).T == B.T*A.T
trace(A*B*C) == trace(C*A*B)
v.T*A*v == trace(A*v*v.T)
u.T*v == sum(u[i]*v[i], i, 1, n)
norm(v - X*w, 2)**2 == v.T*v - 2*w.T*X.T*v + w.T*X.T*X*w
norm(X, 2)**2 == trace(X.T*X)
hadamard(u, v) == diag(u)*v
(A*B)**-1 == B**-1*A**-1
(A.T)**-1 == (A**-1).T
(A**-1)**-1 == A
trace(X*(X.T*X)**-1*X.T) == d
X.T*(v - X*(X.T*X)**-1*X.T*v) == 0
(A + B)**-1*A + (A + B)**-1*B == I
(X.T*X/s**2 + l*I)**-1*(X.T*X + s**2*l*I)*w == s**2*w | positive s l
(A**-1 + B**-1)**-1*(A**-1 + B**-1)*v == v
det(c*A*B.T) == c**n*det(A)*det(B)
log(det(A**-1)) == -log(det(A))
det(diag(v)) == prod(v[i], i, 1, n)
u.T*S*v == v.T*S*u | symmetric S
u.T*S**-1*v == v.T*S**-1*u | definite S
norm(Q*v, 2) == norm(v, 2) | orthonormal Q
X.T*X*w == w | orthonormal X
D*diag(v) == diag(v)*D | diagonal D
M**-1*M == I
det(M*N) == det(M)*det(N)
det(matrix(a, b, c, k, name=2)) == a*k - b*c
matrix(u, w, name=1).T*matrix(v, z, name=1) == u.T*v + w.T*z
matrix(A, X, name=2)*matrix(v, w, name=1) == A*v + X*w
diff(v.T*A*v, v) == (A + A.T)*v
diff(v.T*S*v, v) == 2*S*v | symmetric S
diff(trace(A*B), A) == B.T
diff(log(det(A)), A) == (A**-1).T
diff(u.T*A**-1*v, A) == -(A**-1).T*u*v.T*(A**-1).T
diff(X*w, w) == X
diff(diff(norm(X*w - v, 2)**2, w), w) == 2*X.T*X
diff(norm(w, 2), w) == w/norm(w, 2)
diff(norm(A*tanh(u) - v, 2)**2/2, u) == hadamard(A.T*(A*tanh(u) - v), 1 - hadamard(tanh(u), tanh(u)))
diff(f(A*v), v) == A.T*let(diff(f(u), u), u, A*v)
A*A*v == l**2*v | A*v == l*v
w == (X.T*X)**-1*X.T*v | X.T*X*w == X.T*v
S**(1/2)*(S**(1/2)).T == S | definite S
S**(-1/2)*S*S**(-1/2) == I | definite S
norm(S**(-1/2)*v, 2)**2 == v.T*S**-1*v | definite S
det(S**(1/2)) == sqrt(det(S)) | definite S
A*A**k == A**(k+1) | count k
Q**-1 == Q.T | orthonormal Q
(A + u*v.T)**-1 == A**-1 - A**-1*u*v.T*A**-1/(1 + v.T*A**-1*u)
det(matrix(A, B, C, S, name=2)) == det(S)*det(A - B*S**-1*C)
matrix(A, B, C, S, name=2)**-1*matrix(A*u + B*v, C*u + S*v, name=1) == matrix(u, v, name=1)
(A + X*X.T)**-1 == A**-1 - A**-1*X*(I + X.T*A**-1*X)**-1*X.T*A**-1
(X.T*X + l*I)**-1*X.T == X.T*(X*X.T + l*I)**-1 | positive l
A**-1 - B**-1 == A**-1*(B - A)*B**-1
(I + A)**-1*A == A*(I + A)**-1
(I - X*(X.T*X)**-1*X.T)*(I - X*(X.T*X)**-1*X.T) == I - X*(X.T*X)**-1*X.T
det(Q*D*Q.T) == det(D) | orthonormal Q
det(Q)**2 == 1 | orthonormal Q
log(det(D)) == sum(log(D[i, i]), i, 1, n) | diagonal D
(Q*D*Q.T)**-1 == Q*D**-1*Q.T | orthonormal Q
diff(v.T*S**-1*v + log(det(S)), S) == S**-1 - S**-1*v*v.T*S**-1 | definite S
diff(log(sum(exp(v[i]), i, 1, n)), v) == exp(v)/sum(exp(v[i]), i, 1, n)
diff(norm(w, 1), w) == sign(w)
"""

PROBABILITY = """
variance(a*Y + b) == a**2*variance(Y) | random Y
E((Y - t)**2) == variance(Y) + (E(Y) - t)**2 | random Y
E(Y*Z) == E(Y)*E(Z) | random Y Z; independent Y
variance(sum(Y[i], i, 1, n)) == sum(variance(Y[i]), i, 1, n) | random Y; independent Y
E(sum((Y[i] - sum(Y[j], j, 1, n)/n)**2, i, 1, n)) == (n-1)*s | random Y; independent Y; moments Y[k] m s
E(sum(f(Y[i]), i, 1, n)) == n*E(f(Y[1])) | random Y; identical Y
E(E(Y, Z)) == E(Y) | random Y Z
E(Y*f(Z), Z) == f(Z)*E(Y, Z) | random Y Z
variance(Y) == E(variance(Y, Z)) + variance(E(Y, Z)) | random Y Z
variance(A*v) == A*variance(v)*A.T | random v
E(v.T*A*v) == trace(A*S) + u.T*A*u | random v; moments v u S; symmetric S
E(Y**2) == E(Y) | random Y; binary Y
density([x], [y])*density([y], []) == density([y], [x])*density([x], [])
total(density([x], [y])*density([y], []), y) == density([x], [])
total(total(density([x, y], [])*f(x), x), y) == total(density([x], [])*f(x), x)
total(density([h[t]], [h[t-1]]), h[t]) == 1
total(density([v], [])*c, v) == c
total(log(prod(f(h[i]), i, 1, n)), h[1]) == total(sum(log(f(h[i])), i, 1, n), h[1])
variance(A*v) == A*A.T | random v; moments v 0 1
total(density([y], [])*y, y) == total(density([Y == t], [])*t, t)
density([y == 0], [x]) == 1 - density([y == 1], [x]) | binary y
E(a*Z + b*Y, Z) == a*Z + b*E(Y) | random Y Z; independent Y
E(indicator(Y > a)) == 1 - E(indicator(Y <= a)) | random Y
E(indicator(a*Y + b <= x)) == E(indicator(Y <= (x-b)/a)) | random Y; positive a
E(exp(t*(Y+Z))) == E(exp(t*Y))*E(exp(t*Z)) | random Y Z; independent Y Z
diff(total(density([x], [t])*f(x), x), t) == total(density([x], [t])*f(x)*diff(log(density([x], [t])), t), x)
total(total(density([x, y], [])*log(density([x], [y])), x), y) == total(total(density([x, y], [])*log(density([x, y], [])), x), y) - total(density([y], [])*log(density([y], [])), y)
"""

INEQUALITIES = """
x**2 + y**2 >= 2*x*y
x**2 + x + 1 > 0
sum((x[i] - a*y[i])**2, i, 1, n) >= 0
w.T*X.T*X*w >= 0
sum(p[i]*(1-p[i])*(w.T*r[i])**2, i, 1, n) >= 0 | unit p
v.T*S*v >= 0 | definite S
exp(x)/(1+exp(x))**2 > 0
1/(1+exp(-x)) < 1
p*(1-p) <= 1/4
1 - p*q > 0 | unit p q
(n-1)/n >= 0
a + b - 2 > 0 | a > 1; b > 1
log(x) <= x - 1
exp(x) >= 1 + x
-sum(p[i]*log(q[i]/p[i]), i, 1, n) >= -sum(p[i]*(q[i]/p[i] - 1), i, 1, n) | positive p q
sqrt(2) < 1.5
variance(Y) >= 0 | random Y
E(Y**2) >= E(Y)**2 | random Y
E(indicator(Y > a)) <= 1 | random Y
sum(p[i]*log(x[i]), i, 1, n) <= log(sum(p[i]*x[i], i, 1, n)) | simplex p; range p 1 n; positive x
sum(p[i]*log(p[i]/q[i]), i, 1, n) >= 0 | simplex p q; range p 1 n; range q 1 n
-sum(p[i]*log(p[i]), i, 1, n) <= log(n) | simplex p; range p 1 n
sqrt(a*b) <= (a + b)/2 | positive a b
max(a, b) >= a
1 - x <= exp(-x)
w.T*(X.T*X + l*I)*w >= 0 | positive l
total(density([x], [])*log(density([x], [])/density([x], [], name='q')), x) >= 0
"""

# Multiplied out, these would exhaust the budget.
LONG_ROWS = """
(a+b+c+g+h)**40 * (a-b+c)**30 * (x+y)**2 == (a+b+c+g+h)**40 * (a-b+c)**30 * (x*x + 2*x*y + y*y)
diff((a+b+c+x)**40 * (a-b+x)**30 * (x+y)**2, x) == diff((a+b+c+x)**40 * (a-b+x)**30 * (x*x + 2*x*y + y*y), x)
"""

_TOPICS = (LONG_ROWS, SCALARS, SUMS, CALCULUS, MATRICES, PROBABILITY, INEQUALITIES)
STEPS = [line for topic in _TOPICS for line in topic.strip().splitlines()]


@pytest.mark.parametrize("step", STEPS)
def test_is_proved(step: str, proves: Callable[[str], bool]) -> None:
    assert proves(step)
