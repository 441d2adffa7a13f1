"""What the words of a note say is heard exactly: no more, and no less."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

SQUARE = r"Let $P$, $Q$, $R$ be $d \times d$ matrices. Suppose $PQ = R$. Then "
FACTORS = r"$E[UV] = E[U]E[V]$."
SERIES = r"$\sum_{j=0}^\infty q^j = \frac{1}{1-q}$."
TAIL = r"$\int_1^\infty s u^{-s} du = \frac{s}{s-1}$."
SAMPLES = (
    r"Let $U_1, \dots, U_n$ be i.i.d. with variance $a$ and $V_1, \dots, V_n$ be i.i.d. with variance $b$@. "
    r"Then $\mathrm{Var}(\sum_{i=1}^n U_i - \sum_{i=1}^n V_i) = na + nb$."
)
MOMENTUM = r"Let $m_t = c m_{t-1} + u_t$. $$m_t = c m_{t-1} + u_t = c^2 m_{t-2} @ c u_{t-1} + u_t$$"

# Each has a true and a false way to fill its gap.
PAIRS = {
    "order in a supposed product": (SQUARE + "$@ = R^T$.", "Q^T P^T", "P^T Q^T"),
    "side of an inverse": (
        r"Let $A, U, Q \in \mathbb{R}^{d \times d}$. From $AU = Q$ we get $U = @$.",
        "A^{-1} Q",
        "Q A^{-1}",
    ),
    "oblong matrix": (r"Let $Z \in \mathbb{R}^{n \times @}$. Then $(Z^T Z)^{-1} Z^T = Z^{-1}$.", "n", "p"),
    "variable named in words": (r"As a function of $@$, $p(u \mid c) = c e^{-cu} \propto e^{-cu}$.", "u", "c"),
    "variable named in Chinese": (r"看作 $@$ 的函数，$p(u \mid c) = c e^{-cu} \propto e^{-cu}$。", "u", "c"),
    "independent pairs": (r"Let @ be i.i.d. Then $E[U_i V_i] = E[U_i]E[V_i]$.", "$U_i, V_i$", "$(U_i, V_i)$"),
    "independence is not transitive": (
        r"$U$ and $W$ are independent, and $@$ and $V$ are independent. Then " + FACTORS,
        "U",
        "W",
    ),
    "independence given a variable": ("@$U$ and $V$ are independent. Then " + FACTORS, "", "Given $W$, "),
    "independence left open": ("@ $U$ and $V$ are independent, " + FACTORS, "If", "Whether or not"),
    "independence left open in Chinese": ("设 $U$ 与 $V$ @独立，则 " + FACTORS, "相互", "不论是否"),
    "pairwise independence": (
        r"Let $U$, $V$ and $W$ be @ independent. Then $E[UVW] = E[U]E[V]E[W]$.",
        "mutually",
        "pairwise",
    ),
    "independence and a condition": (
        r"Let $U$ and $V$ be independent random variables. Then $E[UV@] = E[U@]E[V@]$.",
        "",
        r"\mid W",
    ),
    "independent of": ("$U$ is @independent of $V$. Then " + FACTORS, "", "not "),
    "a sign for independence": (r"Let $U \perp V@$. Then " + FACTORS, "", r"\mid W"),
    "two samples": (SAMPLES, ", all independent", ""),
    "scale of a gamma": (r"Let $U \sim \mathrm{Gamma}(a, s)$ with @ $s$. Then $E[U] = a/s$.", "rate", "scale"),
    "density of an exponential": (
        r"设 $U \sim \mathrm{Exp}(s)$，密度为 $f(u) = @$，则 $E(U) = 1/s$。",
        "s e^{-s u}",
        r"\frac1s e^{-u/s}",
    ),
    "sigma as a variance": (
        r"Let $U \sim N(m, \sigma)$, where $\sigma$ is the variance. Then $\mathrm{Var}(U) = @$.",
        r"\sigma",
        r"\sigma^2",
    ),
    "terse Poisson": (r"设 $U \sim P(\lambda)$，则 $E(U^2) = \lambda^2 @ \lambda$。", "+", "-"),
    "mean in words": (r"The noise $u$ has mean @ and variance $s^2$. Then $E[u^2] = s^2$.", "zero", "one"),
    "base of the log": (r"All logs are to base @. Then $\frac{d}{du} \log u = \frac1u$.", "e", "two"),
    "sample mean": (r"Let $U_1, \dots, U_n$ be i.i.d. Then $E[U_i @] = @ E[U_i]$.", "c", r"\bar U"),
    "random count": (
        r"Let $M$ be a @ and $U_1, \dots, U_M$ be i.i.d. with mean $a$. Then $E[\sum_{i=1}^M U_i] = Ma$.",
        "constant",
        "random variable",
    ),
    "dependence in words": (r"Here $s$ is a function of $@$. Then $\frac{d}{dv}(vs) = s$.", "u", "v"),
    "which stationary point": (
        r"The loss is $L(v) = (v^2-4)^2$. Setting the derivative to zero, the minimum is at $v^* = @$.",
        "2",
        "0",
    ),
    "which root of the slope": (r"Let $f(u) = u^3 - 3u$. Setting $f'(u) = 0$, the minimiser is $u^* = @$.", "1", "-1"),
    "stated layout": (
        r"We use the denominator layout. For a matrix $M$ and a vector $u$, $\frac{\partial (Mu)}{\partial u} = M@$.",
        "^T",
        "",
    ),
    "prior times likelihood": (
        r"先验乘以似然：$$p(\theta \mid k) \propto \theta^k \theta^a \propto \theta^{k+@}$$",
        "a",
        "a+1",
    ),
    "direct slope of a recurrence": (
        r"Let $s_t = \tanh(v s_{t-1})$. Then $\frac{\partial s_t}{\partial v} = (1 - s_t^2) s_{@}$.",
        "t-1",
        "t",
    ),
    "square of a diagonal matrix": (
        r"Here $D$ is diagonal. Then $(D^2 + I)^{-1} (D^@ + I) = I$.",
        "2",
        "3",
    ),
    "Fisher information": (
        r"Let $U \sim \mathrm{Poisson}(c)$ and $g(c) = U \log c - c$. $$E[g''(c)] = @\frac1c$$",
        "-",
        "",
    ),
    "square matrices in Chinese": (r"设 $M,N$ 为 $k$ 阶方阵，则 $(M+N)^2 = M^2 + @ + N^2$。", "MN + NM", "2MN"),
    "inverses mark matrices": (r"$$(M N M^{-1})^2 = @$$", "M N^2 M^{-1}", "M^2 N^2 M^{-2}"),
    "dot product of a vector with itself": (
        r"For vectors $u$ and $v$, $(u \cdot u)(v \cdot v) = @$.",
        r"\|u\|^2 \|v\|^2",
        r"(u \cdot v)^2",
    ),
    "tall matrix": (r"For a @ matrix $M$, $\det(M^T M) = \det(M)^2$.", "square", "tall"),
    "conditioning on a sum": (r"Let $U$ and $V$ be independent. Then $E[UV@] = E[U@]E[V@]$.", "", r"\mid U + V"),
    "counterfactual": ("If $U$ and $V$ were independent, @" + FACTORS, "", "all would be well. They are not. "),
    "dropped assumption": (
        r"Suppose $U$ has mean zero. @Then $\mathrm{Var}(U) = E[U^2]$.",
        "",
        "Now drop that assumption. ",
    ),
    "lost root": (r"$$u^@ = 64 \implies u = 4$$", "3", "2 + 48"),
    "another norm": (r"Let $\|\cdot\|$ be the $\ell_@$ norm. Then $\|u\|^2 = u^T u$.", "2", "1"),
    "complex number": (r"For a @ number $u$, $|u|^2 = u^2$.", "real", "complex"),
    "log of any real": (r"For any @ $u$, $\log u^2 = 2 \log u$.", "positive", "real"),
    "star before a bar": (r"$$\|u - u^*\|^2 = \|u\|^2 @ 2 u^T u^* + \|u^*\|^2$$", "-", "+"),
    "Unicode root": ("$$√36 = @$$", "6", "6√3"),
    "decimal with no zero": (r"$$\frac34 = @75$$", ".", ""),
    "limit that runs into its integrand": (r"$$\int_0^12u\,du = @$$", "1", "72"),
    "ones of one size": (r"$$I_n + \mathbf 1\mathbf 1^T\mathbf 1\mathbf 1^T = I_n + @\mathbf 1\mathbf 1^T$$", "n", ""),
    "equation number": (r"$$u^2 - 1 = (u-1)(u@1) (3)$$", "+", "-"),
    "largest of three": (r"$$\max\{1, 5, 3\} = @$$", "5", "3"),
    "density on an interval": (r"设 $U$ 的密度为 $f(u) = 3u^2$，$0 < u < 1$，则 $E(U) = @$。", "3/4", "1/2"),
    "chance of an interval": (r"Let $U \sim N(1, 4)$. Then $P(1 < U \le 3) = \Phi(@) - \Phi(0)$.", "1", "2"),
    "pi as a probability": (r"$$\ln\frac{\pi}{1-\pi} = \ln\pi @ \ln(1-\pi)$$", "-", "+"),
    "which variable is given": (
        r"Let $U, V, W$ be random variables. $$E[E[V \mid U, W] \mid U] = E[V \mid @]$$",
        "U",
        "W",
    ),
    "which members are given": (
        r"Let $U_t$ be random variables. $$E[U_3 \mid U_1, U_2] = E[U_3 \mid @]$$",
        "U_2, U_1",
        "U_2",
    ),
    "a regression need not be linear": (
        r"Let $U, V$ be @ random variables. "
        r"$$E[V \mid U] = E[V] + \frac{\mathrm{Cov}(U, V)}{\mathrm{Var}(U)}(U - E[U])$$",
        "independent",
        "",
    ),
    "a law moves with its parameter": (r"Let $U \sim N(c, 1)$. $$\frac{d}{dc} E[cU] = @E[U]$$", "2", ""),
    "a measure moves with its label": (r"$$\frac{\partial}{\partial c} E_@[c U] = E_@[U]$$", "q", "c"),
    "matrices that vary": (r"Let $M(t)$ and $N(t)$ be @. Then $M(t)N(t) = N(t)M(t)$.", "numbers", "matrices"),
    "a reflection is orthogonal": (r"Let $Q$ be an orthogonal matrix. Then $\det(Q)^@ = 1$.", "2", "3"),
    "a count with a law": (
        r"Let $U_i$ be i.i.d. with mean $a$ and $M @$. Then $E[\sum_{i=1}^M U_i] = Ma$.",
        "> 0",
        r"\sim \mathrm{Poisson}(c)",
    ),
    "limit for every step size": (r"For $0 < c @$, $\lim_{t \to \infty} (1-c)^t = 0$.", "< 1", ""),
    "two norms of a matrix": (r"For a matrix $M$, $2\|M\|_@^2 = \|M\|_F^2 + \mathrm{tr}(M^T M)$.", "F", "2"),
    "moments of each": (r"Let $U$ and $V$ be independent, each with variance $a$. Then $Var(U + V) = @a$.", "2", ""),
    "a sample in Chinese": (
        r"设 $X_1,\dots,X_n$ 是来自总体 $X$ 的样本，$EX=a$，$DX=b$，则 $E(\bar X^2) = a^2 + b@$。",
        "/n",
        "",
    ),
    "a function known by its log": (r"Let $\ln L(c) = n \ln c - cs$. $$\frac{d \ln L}{dc} = \frac nc @ s$$", "-", "+"),
    "a matrix labelled by a variable": (r"Let $S_w$ be symmetric. $$\nabla_w (w^T S_w w) = @S_w w$$", "2", ""),
    "trace of a square": (r"Let $M = QDQ^T$ with $Q$ orthogonal. $$\mathrm{tr}(M^2) = @\mathrm{tr}(D^2)$$", "", "2"),
    "a sample is random": (r"Let $U_i$ be i.i.d. $$E[\sum_{i=1}^n U_i] = \sum_{i=1}^n @$$", "E[U_i]", "U_i"),
    "what is known": (r"$$E[XY \mid X] = X @$$", r"E[Y \mid X]", "Y"),
    "the parameter being estimated": (r"We estimate $@$. $$p(x \mid c) = c e^{-cx} \propto e^{-cx}$$", "x", "c"),
    "descent on a reward": (
        r"Our goal is to @ $J(v)$. Gradient descent gives $$v \leftarrow v - \alpha \nabla_v J(v)$$",
        "minimise",
        "maximise",
    ),
    "a range that moves with its index": (
        r"$$\frac{\partial}{\partial m_j} \sum_{k=1}^K \sum_{i \in S_k} m_k u_i = \sum_{i \in S_@} u_i$$",
        "j",
        "k",
    ),
    "a subset is not the whole": (r"$$\sum_{x \in \mathcal{@}} p(x) = 1$$", "X", "B"),
    "half of the line": (r"$$\int_{\mathbb{R}@} e^{-x^2} dx = \sqrt{\pi}$$", "", "_+"),
    "which symbol is small": (r"For small $@$, $$\frac{ab}{a+b} \approx b - \frac{b^2}{a}$$", "b", "a"),
    "a log in a rate": (r"As $n \to \infty$, $$1 + \frac{@}{n} = 1 + O(1/n)$$", "3", r"\log n"),
    "a small covariance": (r"Let $\Sigma$ be a covariance matrix. $$u^T \Sigma u \ge @$$", "0", "u^T u"),
    "a kink in an objective": (r"$$\arg\min_v v^2 + |v| = \arg\min_v v^2 + @$$", "|-v|", "v"),
    "a jump in an objective": (r"$$\arg\min_v (v-c)^2 + @ = \arg\min_v (v-c)^2$$", "3", r"\mathbb{1}[v \ne 0]"),
    "a root out of range": (r"Let $s > 0$. We solve $s^2 = 9$ and get $s = @$.", "3", "-3"),
    "heavy tails": (r"Let $U$ have mean $0$ and variance $s^2$. $$E[U^4] @ s^4$$", r"\ge", r"\le 3 \cdot"),
    "limit of an unknown sequence": (r"$$\lim_{n \to \infty} \frac{@}{n} = 0$$", "c", "S_n"),
    "alternating sequence": (r"$$\lim_{n \to \infty} (-1)^{@n} = 1$$", "2", ""),
    "limit from both sides": (r"As $u \to 0$, $\frac{|u|@}{u} \to 0$.", "^2", "- u"),
    "identity beside a capital": (r"$$(I - cM)^2 = I - @cM + c^2 M^2$$", "2", ""),
    "expectation under a named law": (r"Let $q(z) = N(z; m, s^2)$. $$v = E_q[(z-c)^2] = s^2 @ (m-c)^2$$", "+", "-"),
    "entropy spelled out": (r"$$s = -\sum_x \sum_y p(x, y) \log p(y \mid x) = H(@)$$", r"Y \mid X", r"X \mid Y"),
    "a lettered constant": (r"$$\log p(v) = -(v-m)^2 + C = -v^2 @ 2vm + C$$", "+", "-"),
    "a constant function and its letter": (r"If $r(k) = 0$ all is well. $$s = a + ar = a(1 @ r)$$", "+", "-"),
    "range of a series": (r"Let $0 < q @$. Then " + SERIES, "< 1", "< 3"),
    "interval of a series": (r"Let $q \in @$. Then " + SERIES, "(0, 1)", "(1, 3)"),
    "range of an integral": (r"For any $s > @$, " + TAIL, "1", "0"),
    "constant and dimension": (r"For $u \in \mathbb{R}^d$, $\|u\|_1 \le @ \|u\|_2$.", r"\sqrt{d}", "5"),
    "disclaimed sign": (r"The effect $\tau$ may be @. Then $\sqrt{\tau^2} = \tau$.", "large", "negative"),
    "unit vector": (r"For a @ vector $u$, $s = c u^T u = c$.", "unit", "long"),
    "unrolled recurrence": (MOMENTUM, "+", "-"),
    "running mean": (
        r"Let $a_n = \frac1n \sum_{i=1}^n u_i$. Then $a_{n+1} = \frac{1}{n+1}(@ a_n + u_{n+1})$.",
        "n",
        "(n-1)",
    ),
    "slope of a recurrence": (
        r"Let $s_t = c s_{t-1} + u_t$. Then $\frac{\partial s_t}{\partial s_{t-1}} = @$.",
        "c",
        "0",
    ),
    "slope in a named part": (
        r"Let $L = (ab + c)^2$ and $u = ab + c$. Then $\frac{\partial L}{\partial u} = @$.",
        "2u",
        "0",
    ),
    "finite geometric series": (r"$$1 + q + \dots + q^{@} = \frac{1-q^n}{1-q}$$", "n-1", "n"),
    "endless series": (r"$$1 + u + \frac{u^2}{2!} + \frac{u^3}{3!} + \cdots = e^{@u}$$", "", "2"),
    "C for a binomial": (r"$$\sum_{k=0}^n C_n^k a^k = (1+a)^{@}$$", "n", "n-1"),
    "sum with no index": (r"Let $k_i = u_i / c$. Then $c^2 \sum k_i^2 = \sum u_i^@$.", "2", "3"),
    "sum over unequal pairs": (
        r"$$(\sum_{b=1}^B u_b)^2 = \sum_{b=1}^B u_b^2 + @\sum_{b \ne c} u_b u_c$$",
        "",
        "2",
    ),
}
CAUGHT = {
    "Bayes' rule": (r"By Bayes' rule, $P(U \mid V) = \frac{P(V \mid U) @}$.", "P(U)}{P(V)", "P(V)}{P(U)"),
    "inverse of a definition": (r"From $v = cu + d$, solving for $u$ gives $u = \frac{v @ d}{c}$.", "-", "+"),
    "estimate outside its range": (
        r"The log-likelihood is $\ell(q) = k \ln q + (n-k) \ln(1-q)$. "
        r"Setting the derivative to zero gives $\hat q = \frac{k}{n@}$.",
        "",
        "-k",
    ),
    "factor of a product": (r"$$L = \prod_{i=1}^n c e^{-c u_i} = c@ e^{-c \sum_{i=1}^n u_i}$$", "^n", ""),
    "variance of a share": (
        r"Let $K \sim \mathrm{Bin}(n, q)$ and $\hat q = K/n$. Then $\mathrm{Var}(\hat q) = q(1-q)@$.",
        "/n",
        "",
    ),
    "worked example": (r"With $s = 6$ and $n = 9$, the error is $\frac{s}{\sqrt n} = @$.", "2", "7"),
    "numeric matrices": (
        r"$$\begin{pmatrix}1&2\\0&1\end{pmatrix}^{-1} = \begin{pmatrix}@\end{pmatrix}$$",
        r"1&-2\\0&1",
        r"1&0\\-2&1",
    ),
    "product for a sum": (r"$$L = \log\prod_{j=1}^d c_j^{u_j} = @_{j=1}^d u_j \log c_j$$", r"\sum", r"\prod"),
    "reciprocal": (r"$$I = \frac1q + \frac1{1-q} = @$$", r"\frac{1}{q(1-q)}", "q(1-q)"),
    "variance of a mean": (
        r"Let $U_1, \dots, U_n$ be i.i.d. $$Var(\frac1n \sum_{i=1}^n U_i) = \frac{1}{n@} \sum_{i=1}^n Var(U_i)$$",
        "^2",
        "",
    ),
    "square of a sum": (r"$$s = \sum_{i=1}^n u_i u_i = @$$", r"\sum_{i=1}^n u_i^2", r"(\sum_{i=1}^n u_i)^2"),
    "closed integral": (r"$$\int_0^\infty u^2 e^{-u} du = @$$", "2", r"\pi"),
    "disclaimed symmetry": (
        r"Let $M$ be a matrix, not necessarily symmetric. Then $\nabla_u (u^T M u) = @u$.",
        "(M + M^T)",
        "2M",
    ),
    "otherwise": (
        r"Let $s_k = \frac{e^{a_k}}{\sum_{c=1}^C e^{a_c}}$. "
        r"If $k = j$, $$\frac{\partial s_k}{\partial a_j} = s_k(1-s_j).$$"
        r" Otherwise, $$\frac{\partial s_k}{\partial a_j} = @s_k s_j.$$",
        "-",
        "",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(
    confirms: Callable[..., list[bool]], text: str, right: str, wrong: str
) -> None:
    assert confirms(text, right, wrong) == [True, False]


@pytest.mark.parametrize(("text", "right", "wrong"), CAUGHT.values(), ids=list(CAUGHT))
def test_the_false_version_is_refuted(audit: Audit, text: str, right: str, wrong: str) -> None:
    assert audit(text.replace("@", right))[-1].verdict.confirmed
    assert audit(text.replace("@", wrong))[-1].verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    "text",
    [
        r"Let $t = c + v u$ and $L = (t - v s)^2$. With $t$ frozen, $$\frac{\partial L}{\partial v} = -2(t - v s)s$$",
        r"Let $f(u, v) = u^2 v$ with $v = 1 - u$. Then $\frac{\partial f}{\partial u} = 2uv$.",
        r"Let $J(v) = v^2 + c|v|$. On the left half-line, $$J'(v) = 2v - c.$$",
        r"$$s = (1 + c e^{-iu})(1 + c e^{iu}) = 1 + c^2 + 2c\cos u$$",
        r"The layer has $2048 \times 2048 = 4.2$ million weights.",
        r"We test $\mu = \mu_0$ against $\mu = \mu_1 > \mu_0$.",
        r"The last row reads $0 = 1$, so there is no solution.",
        r"$$\frac23 = 0.\overline{6}$$",
        r"$$\frac{1}{1 + e^{-12}} = 1$$",
        r"Step $2 8 \times 3 = 24$.",
        r"True or false: $\sqrt{a + b} = \sqrt a + \sqrt b$.",
        r"Let $L = u^2 + v^2 - c(u + v - 2)$. $$\frac{\partial L}{\partial v} = 2v - c = 0$$ "
        r"Solving gives $v = 1$, $c = 2$.",
        r"Let $I(\mu) = 1/\sigma^2$. Then $I(\sigma) = \frac{4}{2\sigma^2} = \frac{2}{\sigma^2}$.",
        r"Let $s_k = e^{u_k} / \sum_{j=1}^K e^{u_j}$. Elsewhere, $$\frac{\partial s_k}{\partial u_l} = -s_k s_l$$",
        "Let $y \\in \\{0, 1\\}$.\n\n## Margins\n\n$$s = y^2 e^{-yf} = e^{-yf}$$",
        "Let $g(u) = u^3$.\n\n## Another unit\n\n$$g'(u) = e^u + \\cos u$$",
        r"Let $L = u^2$. From now on $L$ is its negative. $$\frac{dL}{du} = -2u$$",
        "Let $U \\sim \\mathrm{Bin}(n, q)$.\n\n## The Bernoulli distribution\n\n$$D(U) = E(U^2) - E(U)^2 = q - q^2$$",
        r"For bounded $u_i$, $$P(\frac1m \sum_{i=1}^m (u_i - E[u_i]) \ge \epsilon) \le e^{-2m\epsilon^2}$$",
        r"Let $p$ be the chance of a win and $q$ that of a loss. $$\frac{d}{dp}(p^2 q) = 2pq - p^2$$",
        r"In bits, $$H = -\log\frac14 = \log 4 = 2$$",
        r"The target is frozen. $$\frac{\partial}{\partial v} (c + vu - vs)^2 = -2(c + vu - vs)s$$",
        r"参数量为 $1000 \times 300 = 30$ 万。",
        r"The rate is $\frac{3}{4} \times 100 = 75\%$.",
        r"We use the summation convention. Let $f = c_{ij} u_i u_j$. "
        r"$$\frac{\partial f}{\partial u_k} = c_{kj} u_j + c_{ik} u_i$$",
        r"Let $L = \sum_i (t_i - v u_i)^2$. For a single example, "
        r"$$\frac{\partial L}{\partial v} = -2(t_i - v u_i) u_i$$",
    ],
)
def test_a_step_that_its_words_explain_raises_no_alarm(audit: Audit, text: str) -> None:
    assert not {claim.verdict for claim in audit(text)} & {Verdict.REFUTED, Verdict.SLIP}


@pytest.mark.parametrize(
    "words",
    [
        "The analog meter counts in base ten.",
        "Logic gates work in base two.",
        "A logistic unit is stored in 8 bits.",
        "我们对数据按 8 比特量化。",
    ],
)
def test_a_word_that_only_contains_log_sets_no_base(audit: Audit, words: str) -> None:
    assert audit(words + r" Then $\log e^u = u$.")[-1].verdict.confirmed
    assert audit(words + r" Then $\log e^u = 2u$.")[-1].verdict is Verdict.REFUTED


@pytest.mark.parametrize("words", ["Logs are", "The log-likelihood is", "The loglikelihood is", "这里的log是"])
def test_any_word_for_a_logarithm_can_set_its_base(audit: Audit, words: str) -> None:
    assert audit(words + r" in base ten. Then $\log 8 = 3$.")[-1].verdict is Verdict.REFUTED


def test_a_repair_never_cancels_a_term_against_itself(audit: Audit) -> None:
    claim = audit(r"$$p(s \mid u) \propto \frac{1}{s} e^{-u/s} \propto e^{-u/s}$$")[-1]
    assert not claim.verdict.confirmed
    assert claim.repair is None


def test_a_repair_to_the_limits_has_a_rival_in_the_result(audit: Audit) -> None:
    repair = audit(r"$$\sum_{t=1}^T (u_t - u_{t+1}) = u_1 - u_T$$")[-1].repair
    assert repair
    assert not repair.safe


def test_a_defining_row_is_not_rewritten_unasked(audit: Audit) -> None:
    repair = audit(r"$$q = (3-c)^2 - 1 = c^2 - 6c + 10$$")[-1].repair
    assert repair
    assert not repair.safe


def test_a_repair_must_hold_at_other_sizes(audit: Audit) -> None:
    text = r"Let $Z \in \mathbb{R}^{n \times d}$. $$\mathrm{tr}(Z(Z^TZ)^{-1}Z^T) = \mathrm{tr}((Z^TZ)^{-1}Z^TZ) = n$$"
    assert "1/2" not in str(audit(text)[-1].repair)


def test_a_repair_never_adds_a_row_to_a_column(audit: Audit) -> None:
    repair = audit(r"$$(w^Tu - w^Tv)^2 = w^T(u - v)^T(u - v)w$$")[-1].repair
    assert repair is None or repair.description != "add a transpose"


def test_a_dimension_does_not_take_the_moments_of_its_vector(audit: Audit) -> None:
    text = r"Let $u$ be an $n$-dimensional vector with mean $m$. Then $\sum_{i=1}^n c = nc$."
    assert audit(text)[-1].verdict is Verdict.PROVED


def test_rounding_at_a_flat_point_is_no_counterexample(audit: Audit) -> None:
    assert audit(r"$$\left.\frac{d}{du} (u - c)^2\right|_{u=c} = c - c$$")[-1].verdict.confirmed


@pytest.mark.parametrize("bound", ["> 1", "< 1"])
def test_a_series_is_not_confirmed_on_a_range_where_it_diverges(audit: Audit, bound: str) -> None:
    assert not audit(f"Let $q {bound}$. Then {SERIES}")[-1].verdict.confirmed
