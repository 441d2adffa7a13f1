"""A step that is false only at one point, from one side, or for one reading of its words is not confirmed."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

NEWTON = "We minimise $J(w) = 3w^2$ by Newton's method: "
LISTED = r"$$z = \mathrm{tr}(\mathrm{diag}(%s)) + c = \sum_{j=1}^d s_j + c$$"

# Each has a true and a false way to fill its gap.
PAIRS = {
    "sides that touch": (r"Let $p$ be a probability. Then $p(1-p) @ 1/4$.", r"\le", "<"),
    "sides that touch at an irrational point": (r"Let $u > 0$. Then $$\log u @ u/e$$", r"\le", "<"),
    "sides that meet at an end": (r"Let $u @ 0$. Then $$\tanh u < u$$", ">", r"\ge"),
    "an excluded point": (r"For $u \ne @$, we have $$e^{u - 1/3} > u + 2/3$$", "1/3", "5"),
    "end of a range": (r"Let $n @ 0$. Then $$\int_0^1 n x^{n-1} dx = 1$$", ">", r"\ge"),
    "pole with two signs": (r"$$\lim_{x \to 0} 1/x^@ = \infty$$", "2", "3"),
    "pole from above": (r"$$\lim_{x \to 0@} 1/x = \infty$$", "^+", ""),
    "pole on one side": (r"$$\lim_{x \to 0@} e^{-1/x} = 0$$", "^+", ""),
    "pole in a sentence": (r"As $x \to 0$, $1/x^@ \to \infty$.", "2", "3"),
    "pole of a positive symbol": (r"Let $x > 0$. As $x \to @$, $1/(x - @) \to \infty$.", "0", "2"),
    "a variance that is carried along": (
        r"Let $b = E[U] - \theta$. Then $$s = (E[U] - \theta)^2 + \mathrm{Var}[\theta] = b^2 @ \mathrm{Var}[\theta]$$",
        "+",
        "-",
    ),
    "a new mean": (r"Let $U \sim N(0, 1)$. Now let $U$ have mean $m$. Then $$E[2U] = @$$", "2m", "0"),
    "a new mean in a formula": (r"Let $U \sim N(0, 1)$. Now suppose $E[U] = m$. Then $$E[2U] = @$$", "2m", "0"),
    "a moment that is only recalled": (
        r"Let $U \sim \mathrm{Poisson}(c)$. @ mean $c$. Then $$E[U^2] = c + c^2$$",
        "So $U$ has",
        "Now let $U$ have",
    ),
    "an old density": (
        r"Let $U \sim \mathrm{Poisson}(c)$. @Then $$2P(U = 0) = 2e^{-c}$$",
        "",
        "Let $U$ have mean $m$. ",
    ),
    "values of a law": (r"Let $U \sim \mathrm{Bin}(N, p)$. Then $$\sum_{k=@}^N P(U = k) = 1$$", "0", "1"),
    "values in a set": (r"Let $U \in \{@, \dots, N\}$. Then $$\sum_{k=1}^N P(U = k) = 1$$", "1", "0"),
    "values in words": (r"Let $U$ take values in $\{@, \dots, N\}$. Then $$\sum_{k=1}^N P(U = k) = 1$$", "1", "0"),
    "last value": (r"Let $U \in \{0, 1, \dots, @\}$. Then $$\sum_{k=0}^N P(U = k) = 1$$", "N", "2N"),
    "root that is no probability": (
        r"Let $p$ be a probability. We solve $$2p^2 - 5p + 2 = 0$$ so $$p = @$$",
        "1/2",
        "2",
    ),
    "irrational root": (r"The probability $p$ solves $$p^2 - 4p + 2 = 0$$ so $$p = 2 @ \sqrt{2}$$", "-", "+"),
    "root that is no variance": (r"Let $v$ be the variance. We solve $$v^2 - v - 2 = 0$$ so $$v = @$$", "2", "-1"),
    "a letter beside its capital": (r"$$p(y, Y)/p(Y) = @$$", r"p(y \mid Y)", "1"),
    "bold beside its capital": (
        r"$$p(\mathbf{y}, \mathbf{Y})/p(\mathbf{Y}) = @$$",
        r"p(\mathbf{y} \mid \mathbf{Y})",
        "1",
    ),
    "marginal beside a capital": (r"$$\int p(y, Y) dy = @$$", "p(Y)", "1"),
    "Newton's step": (NEWTON + "$$w_{t+1} = w_t - J'(w_t) @ J''(w_t)$$", "/", ""),
    "Newton's step written out": (NEWTON + r"$$w := w - @$$", r"\frac{6w}{6}", r"6 \cdot 6w"),
    "damped Newton's step": (NEWTON + r"$$w_{t+1} = w_t - \alpha J'(w_t) @ J''(w_t)$$", "/", ""),
    "gradient at the next iterate": (
        r"We minimise $J(w) = w^2$: $$w_{t+1} = w_t - \alpha \nabla J(w_{@})$$",
        "t",
        "t+1",
    ),
    "density of a vector": (
        r"Let $u \in \mathbb{R}^d$. Then $$\frac{\partial}{\partial u_2} \log p(u) = @$$",
        r"\frac{1}{p(u)} \frac{\partial}{\partial u_2} p(u)",
        "0",
    ),
    "gradient of a density": (
        r"Let $u \in \mathbb{R}^d$. Then $$\|\nabla_u p(u)\|^2 = @$$",
        r"\sum_{i=1}^d (\frac{\partial p(u)}{\partial u_i})^2",
        r"(\sum_{i=1}^d \frac{\partial p(u)}{\partial u_i})^2",
    ),
    "values in a bare list": (r"Let $U$ take the values $@, \dots, N$. Then $$\sum_{k=1}^N P(U = k) = 1$$", "1", "0"),
    "a point excluded earlier": (r"Let $u > @$. Then $$\log u < u/e$$", "3", "2"),
    "a point excluded in words": (r"Let $u > 0$ be any number @ $e$. Then $$\log u < u/e$$", "except", "including"),
    "a point excluded for another symbol": (
        r"Let $c$ be nonzero. Let $p$ be a probability. Then $p(1-p) @ 1/4$.",
        r"\le",
        "<",
    ),
    "a point other than the excluded zero": (r"Let $q$ be a nonzero probability. Then $q(1-q) @ 1/4$.", r"\le", "<"),
    "an expansion after its limit": (r"As $u \to 0$, $$\log(1+u) \approx u @ \frac{u^2}{2}$$", "-", "+"),
    "an expansion after its limit, in Chinese": (r"当 $h \to 0$ 时，$$\sin h \approx h @ \frac{h^3}{6}$$", "-", "+"),
    "a slope after its limit": (r"When $t \approx 0$, $$\sin t \approx @ t$$", "", "2"),
    "a rate after its limit": (r"As $m \to \infty$, $$\frac{c}{\sqrt{m+1}} \approx \frac{c}{@}$$", r"\sqrt m", "m"),
    "a tail": (r"As $u \to \infty$, $1 - \frac{1}{1 + e^{-u}} \approx e^{-@u}$.", "", "2"),
    "a tail on the left": (r"As $u \to -\infty$, $\log(1 + e^u) \approx @ e^u$.", "", "2"),
    "an asymptote": (r"As $u \to \infty$, $$\log(1 + e^u) \approx @ u$$", "", "2"),
    "bars around a covariance": (r"$$|c \Sigma| = @$$", r"\det(c \Sigma)", r"|c| |\Sigma|"),
    "bars around a symmetric capital": (r"Let $S$ be symmetric. Then $$|2S| = @$$", r"\det(2S)", "2|S|"),
    "capitals that words call matrices": (r"Matrix algebra gives $$(PQ)^2 = @$$", "P Q P Q", "P^2 Q^2"),
    "a vector cancelled": (
        r"Let $a, u, v \in \mathbb{R}^d$. $$@ \Rightarrow u = v$$",
        "2u + a = 2v + a",
        "a^T u = a^T v",
    ),
    "an oblong matrix cancelled": (
        r"Let $Z$ be an $n \times k$ matrix. $$Z^T Z b = Z^T t \Rightarrow @$$",
        "b = (Z^T Z)^{-1} Z^T t",
        "t = Z b",
    ),
    "a sum cancelled": (
        r"We solve $$\sum_i (t_i - c q_i) u_i = 0 \Rightarrow @$$",
        r"c = \frac{\sum_i t_i u_i}{\sum_i q_i u_i}",
        "t_i = c q_i",
    ),
    "no variance": (r"$$@ = 0 \Rightarrow U = 0$$", "2U", r"\operatorname{Var}(U)"),
    "the only solution": ("Solve $@$. The only solution is $t = 1$.", "3t = 3", "t^2 = t"),
    "a stationary point of the objective before": (
        r"The minimiser of $g(u) = u^3 - 3u$ solves $3u^2 - 3 = 0$, so the minimiser is $u = @$.",
        "1",
        "-1",
    ),
    "a value that a bound ends": ("Take $c = 0$ first.\n\nFor $@ > 0$, $$\\frac{u}{1 + c} = u$$", "u", "c"),
    "a value that is denied": ("Here $m = m_0$.\n\nNext $@ \\ne m_0$ and $$(u - m)^2 = (u - m_0)^2$$", "u", "m"),
    "a value that is denied, in Chinese": (
        "先考虑 $c = 0$ 的情形。\n\n当 $@ \\ne 0$ 时，$$(au + c)^2 = a^2 u^2$$",
        "a",
        "c",
    ),
    "a value left for the general case": (
        "Take $c = 0$ first.\n\n@, $$\\frac{uv}{u^2 + c} = \\frac{v}{u}$$",
        "Then",
        "In general",
    ),
    "a matrix declared afresh": (
        "# One\n\nLet $B$ be a symmetric matrix.\n\n# Two\n\nLet $B$ be @. Then $$\\nabla_u u^T B u = 2Bu$$",
        "as above",
        "a square matrix",
    ),
    "a pair declared afresh": (
        "# One\n\nLet $U$ and $V$ be independent.\n\n# Two\n\n@ Then $$Var(U + V) = Var(U) + Var(V)$$",
        "",
        "Let $U$ and $V$ be the returns of two shares.",
    ),
    "a number declared afresh": (
        "# One\n\nLet $u > 0$.\n\n# Two\n\nLet $@ \\in \\mathbb{R}$. $$\\sqrt{u^2} = u$$",
        "v",
        "u",
    ),
    "a variable declared afresh": (r"设 $U \sim N(0, 1)$。现设 $@$ 为骰子的点数，则 $$E[U] = 0$$", "V", "U"),
    "weights of either sign": (
        r"Let $\sum_i v_i = 1$, where $v_i$ may be negative. $$\sum_i @ = 2$$",
        "2 v_i",
        "2 |v_i|",
    ),
    "a limit at a closed end": (r"Let $q \in (0, 1@$. Then $$\lim_{t \to \infty} q^t = 0$$", ")", "]"),
    "a limit on too wide a range": (r"For $0 < a < @$, $$\lim_{t \to \infty} (1 - a)^t = 0$$", "2", "10"),
    "a series on too wide a range": (r"For $0 < q < @$, $$\sum_{t=0}^\infty q^t = \frac{1}{1-q}$$", "1", "1.5"),
    "an integral on too wide a range": (r"For $a @ 0$, $$\int_0^1 u^a du = \frac{1}{a+1}$$", ">", "<"),
    "a generating function for every argument": (
        r"Let $U \sim \text{Exp}(r)$. For @, $$E[e^{sU}] = \frac{r}{r-s}$$",
        "$s < r$",
        "every real $s$",
    ),
    "a log of any real number": (r"For @ $u$, $$\log u^2 = 2 \log u$$", "positive", "real"),
    "a root of any real numbers": (r"For all @ numbers $u, v$, $$\frac{u+v}{2} \ge \sqrt{uv}$$", "positive", "real"),
    "a log of a normal variable": (r"Let $U \sim @$. Then $$\log U^2 = 2 \log U$$", r"\text{Exp}(1)", "N(0, 1)"),
    "a factor that is averaged over": (r"$$E_u[@ g(u)] = @ E_u[g(u)]$$", "c", "u"),
    "a factor that is drawn": (r"Let $@$ be drawn from $q$. $$E_q[u g(v)] = u E_q[g(v)]$$", "v", "u"),
    "a tau with a sign": (r"Here $\tau$ is a @. So $$|\tau| = \tau$$", "scale", "rank correlation"),
    "a prior after the data": (
        r"Let $q \sim \mathrm{Beta}(2, 2)$. We see $s = 7$ heads. $$E[q @] = 1/2$$",
        "",
        r"\mid s",
    ),
    "a prior given a data set": (r"Let $v \sim N(0, 1)$. Then $$E[v @] = 0$$", "", r"\mid D"),
    "a law given its own parameter": (r"Let $U \sim N(m, 1)$. Then $$E[U \mid @] = m$$", "m", "U > 0"),
    "a law given an event": (r"Let $U \sim N(0, 1)$ and $V$ be @. $$E[U \mid V = 1] = 0$$", "independent", "random"),
    "an order statistic": (r"Let $V_i \sim U(0, 1)$ be i.i.d. Then $$E[V_@] = 1/2$$", "3", "{(3)}"),
    "the law of a first member": (r"Let $V_0 \sim N(0, 1)$ and $V_t = 2V_{t-1}$. Then $$E[V_@^4] = 3$$", "0", "1"),
    "a series with only a start": (r"$$\sum_{j @ 0} \frac{u^j}{j!} = e^u$$", r"\ge", ">"),
    "two series with different starts": (r"$$\sum_{j \ge 0} 2^{-j} = @ \sum_{j \ge 1} 2^{-j}$$", "1 +", ""),
    "a series of matrices": (r"$$(I - B)^{-1} v = \sum_{j=@}^\infty B^j v$$", "0", "1"),
    "rounded bits": (r"A die has entropy $\log 6 = @$ bits.", "2.585", "2.685"),
    "an inverse sine": (r"$$\frac{d}{dq} \arcsin \sqrt q = \frac{1}{@\sqrt{q(1-q)}}$$", "2", ""),
    "an inverse cosine": (r"$$\arccos(-1) = @$$", r"\pi", "0"),
    "a bare E before a sum": (
        r"Let $U_i$ be random variables. $$E\sum_{i=1}^n U_i^2 = \sum_{i=1}^n @$$",
        "E[U_i^2]",
        "E[U_i]^2",
    ),
    "class proportions": (
        r"With class @ $q_k$, $$\sum_{k=1}^K q_k (1 - q_k) = 1 - \sum_{k=1}^K q_k^2$$",
        "proportions",
        "scores",
    ),
    "a root beyond a stated bound": (r"Let $u > 2$. Setting $u^2 - 4u + 3 = 0$ gives $u = @$.", "3", "1"),
    "an average with no limits": (
        r"Let $K = \frac{1}{2N} \sum_j (t_j - c)^2$. $$\frac{\partial K}{\partial c} = @ - \frac1N \sum_j t_j$$",
        "c",
        "Nc",
    ),
    "a sum over another index than the average": (
        r"$$\frac1n \sum_i u_i + \sum_@ c = \frac1n \sum_i u_i + nc$$",
        "i",
        "j",
    ),
    "a transposed gradient": (
        r"We use @ layout. $$\frac{\partial a^T W b}{\partial W} = b a^T$$",
        "numerator",
        "the usual",
    ),
    "labels that become real": (
        r"Let $t_i \in \{0, 1\}$. Now $@ \in \mathbb{R}$. $$(t_i - c)^2 = t_i - 2 t_i c + c^2$$",
        "c",
        "t_i",
    ),
    "labels that words make real": (
        r"Let $t_i \in \{0, 1\}$. The targets $t_i$ are @. $$(t_i + 1)^2 = 3t_i + 1$$",
        "known",
        "real numbers",
    ),
    "labels whose square is one": (
        r"The labels satisfy $t_i^2 = @$. $$(c - a t_i)^2 = c^2 - 2 c a t_i + a^2$$",
        "1",
        "t_i",
    ),
    "a whole exponent": (r"$$|(1 - ab)^k u| = @^k |u|$$", "|1 - ab|", "(1 - ab)"),
    "a game": (
        r"The generator $u$ minimises the loss $K = uv$@. $$v_{t+1} = v_t - \eta \frac{\partial K}{\partial v}$$",
        "",
        " and the discriminator $v$ maximises it",
    ),
    "logs that are natural": (r"The loss is measured in @. $$-\log 0.25 = 2$$", "bits", "nats"),
    "two curves that meet at zero": (r"$$u \Phi(u) \approx @$$", r"\frac{u}{2}", r"u \sigma(-1.7u)"),
    "an expectation under a density": (
        r"$$\int q(u) \log \frac{p(v, u)}{q(u)} du = E_q[\log p(v \mid u)] @ \mathrm{KL}(q(u) \| p(u))$$",
        "-",
        "+",
    ),
    "the subject of a density": (r"$$E_q[c \log q(u)] = c @$$", r"E_q[\log q(u)]", r"\log q(u)"),
    "a telescope to a capital": (r"$$\sum_{t=0}^{T-1} (a_t - a_{t+1}) = a_0 @ a_T$$", "-", "+"),
    "a differential over a bar": (r"$$\int_1^4 \frac{@ dt}{\sqrt t} + 1 = 3$$", "", "2"),
    "a positive part": (r"$$(u)_+ @ (-u)_+ = u$$", "-", "+"),
    "columns written as tuples": (r"$$(1, 3)^T - 0.1 (2, 6)^T = (0.8, @)^T$$", "2.4", "3.6"),
    "a double integral": (r"$$\int_0^1 \int_0^1 uv(u + v) du dv = @$$", "1/3", "1/4"),
    "an integral over a triangle": (r"$$\int_0^1 dv \int_0^v 8 u^2 v^2 du = @$$", "4/9", "8/9"),
    "a whole percentage": (r"$$1 - 0.95^{20} = @\%$$", "64", "65"),
    "a family of another length": (
        r"Let $U_1, \dots, U_@$ be i.i.d. with mean $c$. $$E[\frac1n \sum_i U_i] = c$$",
        "n",
        "m",
    ),
    "an index with another range": (
        r"For $k = 1, \dots, @$, $$\frac1N \sum_k (c_k + 1) = \frac1N \sum_k c_k + 1$$",
        "N",
        "K",
    ),
    "a property for the whole note": (
        "# One\n\n@ $B$ is symmetric.\n\n# Two\n\nLet $B$ be square. $$(2B)^T = 2B$$",
        "Throughout,",
        "Here",
    ),
    "a value that words deny": ("Set $c = 0$.\n\nFor @ $c$, $$\\frac{d}{dv}(v^2 + c v^2) = 2v$$", "this", "nonzero"),
    "two sides with one limit": (r"As $q \to 0$, $(1 - q)^m \approx e^{@mq}$.", "-", ""),
    "a prior given its data": (
        r"Let $m \sim N(0, 1)$ and $u \sim N(m, 1)$. Then $$\mathrm{Var}(m @) = 1$$",
        "",
        r"\mid u",
    ),
    "a law given a function": (r"Let $U \sim N(0, 1)$ and $V = 2U$. Then $$E[U @] = 0$$", "", r"\mid V"),
    "a law given an event in words": (r"Let $V \sim U(0, 1)$. @ $E[V] = 1/2$.", "Then", "Given that $V > 1/2$,"),
    "a density on a triangle": (r"Let $g(u, v) = 8uv$ for $0 < v < @$. Then $$\int_0^1 g(u, v) dv = 4u$$", "1", "u"),
    "bits that are nats": (r"The entropy is $\log 3 \approx @$ bits.", "1.585", "1.099"),
    "a squared positive part": (r"$$(u - c)^2_+ = @^2$$", r"\max(0, u - c)", "(u - c)"),
    "limits that name their variable": (r"$$\int_{u=0}^1 \int_{v=0}^2 u v^2 du dv = @$$", "4/3", "2/3"),
    "a factor made of a random variable": (r"Let $U$ be a random variable and $c = @^2$. $$E[cU] = c E[U]$$", "b", "U"),
    "a response made of its noise": (
        r"Let $t = b u + @$, with $E[\epsilon] = 0$. $$E[t \epsilon] = t E[\epsilon]$$",
        "c",
        r"\epsilon",
    ),
    "weights that only sum to one": (r"Let $\sum_i a_i = 1$@. Then $$2 \sum_i |a_i| = 2$$", r" and $a_i \ge 0$", ""),
    "a bound on weights": (
        r"The @ $v_k$ have $\sum_k v_k = 1$. Then $$\sum_k v_k^2 \le 1$$",
        "probabilities",
        "loadings",
    ),
    "masses of independent variables": (
        r"Let $U$ and $V$ be @ random variables. $$2P(U = u, V = v) = 2P(U = u) P(V = v)$$",
        "independent",
        "two",
    ),
    "independence in passing": (r"@ $U$ and $V$ are independent, all is easy. So $$2p(u \mid v) = 2p(u)$$", "As", "If"),
    "a density with a parameter": (r"$$\int g(u) p(u \mid \eta) du = E[g(U)@]$$", "", "^2"),
    "two words for one property": (
        r"Take $Q$ symmetric positive definite. $$u^T Q v + v^T Q u = 2 u^T Q @$$",
        "v",
        "u",
    ),
    "a diagonal with entries": (r"Here $D$ is @ with entries $d_j$. $$(U D V^T)^T = V D U^T$$", "diagonal", "square"),
    "a conditional density": (
        r"Let $u \mid m \sim N(m, 1)$. $$-2 \log p(u @) = (u - m)^2 + \log 2\pi$$",
        r"\mid m",
        "",
    ),
    "a sample from a law": (
        r"Let $U_1, \dots, U_n$ be a sample from $N(c, 4)$. Then $$\mathrm{Var}(U_i) + 1 = @$$",
        "5",
        "3",
    ),
    "a sample from a law, in Chinese": (
        r"设 $U_1, \dots, U_n$ 是来自总体 $N(c, 4)$ 的样本，则 $$D(\bar U) = @$$",
        "4/n",
        "4",
    ),
    "a law in the limit": (r"Here $U$ @ $N(0, 1)$. Then $$E[U^2] + 1 = 2$$", "follows", "converges to"),
    "the end of a listed diagonal": (LISTED % "s_1, \\dots, s_@", "d", "k"),
    "the start of a listed diagonal": (LISTED % "s_@, \\dots, s_d", "1", "2"),
    "the square of one member": (r"Let $s_@^2 = 1$. Then $$s_1^2 + s_2^2 + c = 2 + c$$", "i", "1"),
    "limits for another variable": (r"Let $u = x^2$. Then $$z = \int_{x=0}^1 x \, d@ = \frac12$$", "x", "u"),
    "limits for the variable behind the differential's": (
        r"Let $u = 2x$. Then $$z = \int_{@=0}^1 u \, du = \frac12$$",
        "u",
        "x",
    ),
    "a diagonal from a list": (
        r"Let $S = \mathrm{diag}(s_1, \dots, s_d)$. $$\mathrm{tr}(S) + c = \sum_{j=1}^d @ + c$$",
        "s_j",
        "s_j^2",
    ),
    "a prime on a named function": (r"$$2 \tanh'(u) = 2 (1 @ \tanh^2(u))$$", "-", "+"),
    "a star and a square": (r"$$(1 - c^*)^2 = 1 @ 2c^* + c^{*2}$$", "-", "+"),
    "a transpose in a note with a horizon": (
        r"Let $G = \sum_{t=0}^{T-1} r_t$. $$\|v - Z\beta\|^2 = v^T v @ 2\beta^T Z^T v + \beta^T Z^T Z \beta$$",
        "-",
        "+",
    ),
    "a bound on weights of any sign": (
        r"Let $\sum_{i=1}^n v_i = 1$. Then $$\sum_{i=1}^n v_i^2 @$$",
        r"\ge \frac1n",
        r"\le 1",
    ),
    "weights that words call nonnegative": (
        r"The weights are @ and $\sum_i v_i = 1$. $$2 \sum_i |v_i| = 2$$",
        "nonnegative",
        "fixed",
    ),
    "a summary of a random variable": (
        r"Let $U$ be random and $c = @$. $$E[cU] = c E[U]$$",
        r"\operatorname{median}(U)",
        "g(U)",
    ),
    "the limits of a triangle": (
        r"Let $g(u, v) = 2$ for $0 < @ < 1$. Then $$\int_0^v g(u, v) du = 2v$$",
        "u < v",
        "v < u",
    ),
    "a sum over classes": (
        r"There are $n$ points@. $$\frac1n \sum_k (c_k + 1) = \frac1n \sum_k c_k + 1$$",
        "",
        " in $K$ classes",
    ),
    "any random variables": (
        r"Let $U \sim N(0, 1)$. @, $$E[(U - c)^2] = E[U^2] + c^2$$",
        "Then",
        "For any random variables",
    ),
    "the law of something else": (
        r"@ $V_1, \dots, V_n$ are i.i.d. $N(0, 1)$. $$E[V_i^2] + 1 = 2$$",
        "Here",
        "The errors of",
    ),
    "a plain sample": (
        r"Let $U_1, \dots, U_n$ be a sample from $N(c, 4)$. $$Var(\frac1n \sum_{i=1}^n U_i) = @$$",
        "4/n",
        "4",
    ),
    "counts beside a matrix": (r"A matrix for $N$ and $M$ points has $$(N + M)^2 = N^2 + @NM + M^2$$", "2", "3"),
    "one solution of many": (
        r"Let $Z$ be an $n \times d$ matrix. We solve $$Zv = t.$$ @ $v = Z^T (Z Z^T)^{-1} t$.",
        "One solution is",
        "So",
    ),
    "a sum that zero equals": (
        r"We get $0 = \sum_i a_i t_i$. So $$\sum_i a_i t_i (u_i + c) = \sum_i a_i t_i @$$",
        "u_i",
        "u_i + c",
    ),
    "a property of one of two": (
        r"Let $A, B \in \mathbb{R}^{n \times n}$. Suppose $A$ @ symmetric. Then $$(A+B)^T = A + B$$",
        "and $B$ are",
        "or $B$ is",
    ),
    "a property of one or both": (
        r"Let $A, B \in \mathbb{R}^{n \times n}$. The matrix $A$ @ the matrix $B$ are symmetric. So $$(2B)^T = 2B$$",
        "and",
        "and/or",
    ),
    "a property of one of two, in Chinese": (
        r"设 $A, B \in \mathbb{R}^{n \times n}$。$A$ @ $B$ 是对称矩阵。则 $$(2B)^T = 2B$$",
        "和",
        "或",
    ),
    "an expansion in two symbols": (r"$$s = e^u (1 + v) = 1 + u + @v + O(u^2 + v^2)$$", "", "2"),
    "pole of a probability": (r"Let $0 < p < 1$. As $p \to 1$, $p/(1-p) \to @\infty$.", "", "-"),
    "end of an interval": (r"Let $p \in @0, 1]$. Then $$\sum_{k=0}^\infty p (1-p)^k = 1$$", "(", "["),
    "a new sample": (r"Let $U_i \sim N(0, 1)$. @Then $$E[U_i^2] = 1$$", "", r"Let $U_1, \dots, U_n$ have mean $m$. "),
    "not Newton's step": (r"We minimise $J(w) = w^2$. Unlike Newton, we take $$w := w @ \alpha J'(w)$$", "-", "+"),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(audit: Audit, text: str, right: str, wrong: str) -> None:
    assert [audit(text.replace("@", gap))[-1].verdict.confirmed for gap in (right, wrong)] == [True, False]


@pytest.mark.parametrize("joint", [", and", ",", " but"])
def test_each_statement_has_the_condition_behind_it(audit: Audit, joint: str) -> None:
    text = rf"We have $\sqrt{{u^2}} = u$ if $u > 0${joint} $\sqrt{{u^2}} = @u$ if $u < 0$."
    found = [[claim.verdict.confirmed for claim in audit(text.replace("@", sign))[::2]] for sign in ("-", "")]
    assert found == [[True, True], [True, False]]


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("With repeated indices summed,", r"\partial(u_i u_i)/\partial u_j = 2u_j"),
        ("In floating point,", "e^{-900} = 0"),
        ("In degrees,", r"\sin(30) = 0.5"),
        ("Squaring entrywise,", r"\begin{bmatrix}1&2\\0&3\end{bmatrix}^2 = \begin{bmatrix}1&4\\0&9\end{bmatrix}"),
    ],
)
def test_words_that_change_the_arithmetic_excuse_a_step(audit: Audit, words: str, claim: str) -> None:
    verdicts = [audit(f"{lead} ${claim}$.")[-1].verdict for lead in (words, "Then")]
    assert verdicts == [Verdict.UNCHECKED, Verdict.REFUTED]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $q \sim \mathrm{Beta}(2, 2)$. After $s = 7$ heads in ten tosses, $E[q \mid s] = 9/14 = 0.643$.",
        r"Let $m \sim N(0, 1)$ and $u \mid m \sim N(m, 1)$. We see $u = 2$. Then $\mathrm{Var}(m \mid u) = 1/2$.",
        r"Let $V_i \sim U(0, 1)$ be i.i.d. The largest of three has $E[V_{(3)}] = 3/4$.",
        r"Let $V_0 \sim N(0, 1)$ and $V_t = 2V_{t-1}$. Then $\mathrm{Var}(V_1) = 4$.",
    ],
)
def test_a_law_that_does_not_apply_refutes_nothing(audit: Audit, text: str) -> None:
    assert all(claim.verdict is not Verdict.REFUTED for claim in audit(text))


def test_a_gap_that_only_fades_is_no_touch(audit: Audit) -> None:
    assert audit(r"Let $u > 0$. Then $$\tanh u < 1 + e^{-u^2}$$")[-1].verdict in (Verdict.TESTED, Verdict.PROVED)


@pytest.mark.parametrize(
    ("said", "denied", "result"),
    [
        ("$X, Y$ be independent", "$X$ and $Y$ are not independent", "E[(X+1)(Y+1)] = (E[X]+1)(E[Y]+1)"),
        ("$A$ be a symmetric matrix", "$A$ is not symmetric", r"\nabla_x (x^T A x) = 2 A x"),
    ],
)
def test_a_result_does_not_outlive_the_property_that_it_came_from(
    audit: Audit, said: str, denied: str, result: str
) -> None:
    claims = audit(f"Let {said}. Then $${result}$$\n\n## Next\n\nNow {denied}. Then $${result}$$")
    assert [claim.verdict.confirmed for claim in claims] == [True, False]


@pytest.mark.parametrize("factor", [r"\max(x - 5, 0)", r"\mathbb{1}[x > 4]"])
def test_an_integrand_that_starts_far_out_is_not_zero(audit: Audit, factor: str) -> None:
    assert not audit(rf"$$s = \int_0^\infty e^{{-x}} {factor} dx = 0$$")[-1].verdict.confirmed
    assert audit(rf"$$s = \int_0^\infty 2 e^{{-x}} {factor} dx = 2 \int_0^\infty e^{{-x}} {factor} dx$$")[
        -1
    ].verdict.confirmed


def test_no_integral_is_repaired_by_emptying_its_range(audit: Audit) -> None:
    assert audit(r"$$\int_{-1}^{1} \frac{x^2}{x} dx = 0$$")[-1].verdict is not Verdict.REFUTED


@pytest.mark.parametrize(("count", "verdict"), [(55, Verdict.PROVED), (450, Verdict.UNCHECKED)])
def test_a_long_run_of_divisions_costs_at_most_itself(audit: Audit, count: int, verdict: Verdict) -> None:
    run = "x" + "/y" * count
    claims = audit(f"$$s = {run} = 2 ({run}) - {run}$$\n\n$$(a+b)^2 = a^2 + 2ab + b^2$$")
    assert [claim.verdict for claim in claims[-2:]] == [verdict, Verdict.PROVED]
    assert all(claim.reason != "internal-error" for claim in claims)


@pytest.mark.parametrize(("factor", "verdict"), [("2", Verdict.TESTED), ("3", Verdict.REFUTED)])
def test_an_order_term_lets_only_its_own_symbols_shrink(audit: Audit, factor: str, verdict: Verdict) -> None:
    claims = audit(rf"$$s = (a + \epsilon h)^2 = a^2 + {factor} \epsilon a h + O(\epsilon^2)$$")
    assert claims[-1].verdict is verdict


def test_a_result_about_one_variable_is_not_one_about_any(audit: Audit) -> None:
    example = r"Define $r(U, V) = E[UV] / E[U^2]$. Let $V = cU$. Then $$r(U, V) = E[cU^2] / E[U^2] = c$$"
    claims = audit(example + "\n\nFor any random variables $U, V$, $$r(2U, V) = r(U, V)$$")
    assert claims[-2].verdict.confirmed
    assert not claims[-1].verdict.confirmed
    assert not audit(example + "\n\nFor any random variables $U, V$, $$s = r(U, V) = c$$")[-1].verdict.confirmed


@pytest.mark.parametrize(("arguments", "is_true"), [("x, y", True), ("2x, y", False)])
def test_a_value_at_a_defined_argument_is_not_the_function(audit: Audit, arguments: str, is_true: bool) -> None:
    claims = audit(f"Let $f(x, y) = xy$ and $y = c/x$. Then $$f(x, y) = xc/x = c$$ Also $$s = 3f({arguments}) = 3c$$")
    assert claims[-1].verdict.confirmed is is_true


def test_limits_for_another_variable_refute_nothing(audit: Audit) -> None:
    assert audit(r"Let $u = x^2$. Then $$z = \int_{x=0}^1 x \, du = \frac23$$")[-1].verdict is not Verdict.REFUTED
