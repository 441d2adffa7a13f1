"""True steps, each with the edits that make it false. `steps.py` fills them in.

⟦right¦wrong¦wrong⟧ marks a place that can be spoilt. After ` if ` come the facts that the note states, split by `; `.

@a @b @c   real quantities, each onto the real line and in letters of its own, so that a false identity stays false
@x @y @z   single real letters; @x[i] is one of a sample        @i @j @n   indices and a size
@A @B      square matrices    @u @v   vectors    @X @Y   random variables    @k   an integer from 3 to 9
@T @E @V   transpose, expectation and variance
"""

_MATRICES = r" if @A \in \mathbb{R}^{@n \times @n}; @B \in \mathbb{R}^{@n \times @n}"
_FORM = r" if @A \in \mathbb{R}^{@n \times @n}; @u \in \mathbb{R}^{@n}; @v \in \mathbb{R}^{@n}"
_RANDOM = " if @X is random; @Y is random"
_SUM = r"\sum_{@i=1}^{@n}"

IDENTITIES = {
    "sign": [
        r"(@a - @b)^2 = @a^2 ⟦-¦+⟧ 2 @a @b ⟦+¦-⟧ @b^2",
        r"(@a + @b)(@a - @b) = @a^2 ⟦-¦+⟧ @b^2",
        r"@c - (@a - @b) = @c ⟦-¦+⟧ @a ⟦+¦-⟧ @b",
        r"\frac{1}{@a} - \frac{1}{@b} = \frac{⟦@b - @a¦@a - @b¦@a + @b⟧}{@a @b}",
        r"\log \frac{e^{@a}}{1 + e^{@b}} = @a ⟦-¦+⟧ \log(1 + e^{⟦¦-⟧@b})",
        r"1 - \frac{1}{1 + e^{-@a}} = \frac{1}{1 + e^{⟦¦-⟧@a}}",
        r"\frac{d}{d@x} e^{-@k @x^2} = ⟦-¦⟧2 \cdot @k @x e^{⟦-¦⟧@k @x^2}",
        r"\cos(@a + @b) = \cos(@a) \cos(@b) ⟦-¦+⟧ \sin(@a) \sin(@b)",
        rf"\frac{{\partial}}{{\partial @z}} {_SUM} (@y[i] - @z @x[i])^2 = ⟦-¦⟧2 {_SUM} (@y[i] ⟦-¦+⟧ @z @x[i]) @x[i]",
        r"@V(@X - @Y) = @V(@X) ⟦+¦-⟧ @V(@Y) ⟦-¦+⟧ 2 \operatorname{Cov}(@X, @Y)" + _RANDOM,
        r"@V(@k @X) = @k^2 (@E[@X^2] ⟦-¦+⟧ (@E[@X])^2) if @X is random",
    ],
    "factor": [
        r"(@a + @b)^3 = @a^3 + ⟦3¦2⟧ @a^2 @b + ⟦3¦¦6⟧ @a @b^2 + @b^3",
        r"\frac{@a}{@k} + \frac{@b}{@k} = \frac{@a + @b}{⟦¦2 \cdot ⟧@k}",
        r"\frac{d}{d@x} \log(1 + @k @x^2) = \frac{⟦2 \cdot @k¦@k¦2⟧ @x}{1 + @k @x^2}",
        r"\int_0^{@y} @k @x^2 \, d@x = \frac{@k @y^3}{⟦3¦2⟧}",
        r"\int_{-\infty}^{\infty} e^{-@k (@x - @y)^2} \, d@x = \sqrt{\frac{⟦¦2⟧\pi}{@k}}",
        r"\lim_{@x \to 0} \frac{1 - \cos(@k @x)}{@x^2} = \frac{@k^2}{⟦2¦4⟧}",
        r"\nabla_{@u} (@k @u^@T @u + @v^@T @u) = ⟦2 \cdot ¦⟧@k @u + ⟦¦2⟧@v" + _FORM,
        r"@V(@k @X + @x) = ⟦@k^2¦@k⟧ @V(@X) if @X is random; @x is constant",
        r"\det(@k @A) = ⟦@k^{@n}¦@k¦@k^2⟧ \det(@A)" + _MATRICES,
    ],
    "exponent": [
        r"(@a^2 @b)^3 = @a^{⟦6¦5¦8⟧} @b^{⟦3¦2⟧}",
        r"e^{@a} e^{@b} = e^{⟦@a + @b¦@a @b⟧}",
        r"\frac{d}{d@x} \frac{@a}{@x^{@k}} = -\frac{@k @a}{@x^{⟦@k + 1¦@k - 1¦@k⟧}}",
        r"\prod_{@i=1}^{@n} @k e^{@x[i]} = @k^{⟦@n¦@n - 1¦2⟧} \exp(" + _SUM + " @x[i])",
        r"\frac{d^2}{d@x^2} e^{@y @x} = @y^{⟦2¦3⟧} e^{@y @x}",
    ],
    "index": [
        rf"\frac{{\partial}}{{\partial @x[j]}} {_SUM} @y[i] (@x[i])^2 = 2 ⟦@y[j]¦@y[1]⟧ ⟦@x[j]¦@x[n]⟧",
        rf"{_SUM} \sum_{{@j=1}}^{{@n}} @x[i] @y[j] = {_SUM} @x[i] \sum_{{@j=1}}^{{@n}} ⟦@y[j]¦@y[i]¦@y[1]⟧",
        r"(@A @B)_{@i @j} = \sum_{l=1}^{@n} ⟦@A_{@i l}¦@A_{l @i}⟧ ⟦@B_{l @j}¦@B_{@j l}⟧" + _MATRICES,
    ],
    "bound": [
        rf"{_SUM} (@x[i] + @a) = @n @a + \sum_{{@i=⟦1¦2¦0⟧}}^{{⟦@n¦@n - 1¦@n + 1⟧}} @x[i]",
        r"\sum_{@i=1}^{⟦@n¦@n - 1¦@n + 1⟧} @k @i = \frac{@k @n (@n + 1)}{2}",
        r"\sum_{@i=⟦0¦1⟧}^{\infty} \frac{@x^{@i}}{@i!} = e^{@x}",
        r"\sum_{@i=⟦0¦1⟧}^{⟦@n¦@n - 1⟧} \binom{@n}{@i} @x^{@i} = (1 + @x)^{@n}",
        r"\int_{⟦0¦1¦-1⟧}^{\infty} @a e^{-@k @x} \, d@x = \frac{@a}{@k}",
    ],
    "transpose": [
        r"(@A @B)^@T = ⟦@B^@T @A^@T¦@A^@T @B^@T¦@B @A¦@B^@T @A⟧" + _MATRICES,
        r"\|@A @u\|^2 = @u^@T ⟦@A^@T @A¦@A @A^@T¦@A @A⟧ @u" + _FORM,
        r"\nabla_{@u} \|@A @u - @v\|^2 = 2 ⟦@A^@T¦@A⟧ (@A @u - @v)" + _FORM,
    ],
    "true for small sizes": [
        rf"({_SUM} @x[i])^2 = ⟦{_SUM} \sum_{{@j=1}}^{{@n}} @x[i] @x[j]¦{_SUM} (@x[i])^2⟧",
        rf"{_SUM} (@x[i] - @a) = ({_SUM} @x[i]) - ⟦@n¦¦@n^2⟧ @a",
        rf"\exp({_SUM} @x[i]) = ⟦\prod¦\sum⟧_{{@i=1}}^{{@n}} e^{{@x[i]}}",
        rf"{_SUM} @a = @n @a⟦¦ + (@n - 1)(@n - 2)¦ + (@n - 1)(@n - 2)(@n - 3)(@n - 4)⟧",
        r"\operatorname{tr}(@A @B) = ⟦\operatorname{tr}(@B @A)¦\operatorname{tr}(@A) \operatorname{tr}(@B)⟧"
        + _MATRICES,
        r"\det(-@A) = ⟦(-1)^{@n}¦-¦⟧ \det(@A)" + _MATRICES,
    ],
    "true for symmetric matrices": [
        r"\nabla_{@u} @u^@T @A @u = ⟦(@A + @A^@T)¦2 @A¦2 @A^@T⟧ @u" + _FORM,
        r"@k @u^@T @A @v = @k @v^@T ⟦@A^@T¦@A⟧ @u" + _FORM,
        r"(@A^{-1})^@T @B = ⟦(@A^@T)^{-1}¦@A^{-1}⟧ @B" + _MATRICES,
        r"\operatorname{tr}(@A^@T @B) = \operatorname{tr}(⟦@B^@T¦@B⟧ @A)" + _MATRICES,
    ],
    "true for commuting matrices": [
        r"(@A + @B)^2 = @A^2 + ⟦@A @B + @B @A¦2 @A @B⟧ + @B^2" + _MATRICES,
        r"(@A @B)^{-1} = ⟦@B^{-1} @A^{-1}¦@A^{-1} @B^{-1}⟧" + _MATRICES,
        r"\operatorname{tr}(@A @B @A @B) = \operatorname{tr}(⟦@B @A @B @A¦@A^2 @B^2⟧)" + _MATRICES,
        r"(@A @B)^@T = ⟦@B @A¦@A @B⟧" + _MATRICES + "; @A is symmetric; @B is symmetric",
    ],
    "true for positive values": [
        r"\sqrt{@a^2} + @b = ⟦|@a|¦@a⟧ + @b",
        r"|@a @b| = ⟦|@a| \cdot |@b|¦@a |@b|¦@a @b⟧",
        r"\max(@a, 0) - \max(-@a, 0) = ⟦@a¦|@a|¦\max(@a, 0)⟧",
        r"\sqrt{@a^2 @b^4} = ⟦|@a|¦@a⟧ @b^2",
        r"(@a + @b)^2 + ⟦2 |@a @b|¦@a @b⟧ \ge @a^2 + @b^2",
        r"\sqrt{@V(@x @X)} = ⟦|@x|¦@x⟧ \sqrt{@V(@X)} if @X is random",
    ],
    "true under independence": [
        r"@E[@k @X @Y] = @k @E[@X] @E[@Y]⟦ + @k \operatorname{Cov}(@X, @Y)¦⟧" + _RANDOM,
        r"@V(@X + @k @Y) = @V(@X) + @k^2 @V(@Y)⟦ + 2 \cdot @k \operatorname{Cov}(@X, @Y)¦⟧" + _RANDOM,
        r"@E[(@X + @Y)^2] = @E[@X^2] + 2 ⟦@E[@X @Y]¦@E[@X] @E[@Y]⟧ + @E[@Y^2]" + _RANDOM,
        r"\log p(@x, @y) = \log p(@x) + \log p(@y⟦ \mid @x¦⟧)",
        r"p(@x \mid @z) p(@y \mid ⟦@x, ¦⟧@z) = p(@x, @y \mid @z)",
    ],
    "true in part of the range": [
        r"\sum_{@i=0}^{\infty} ⟦(\frac{1}{@k})¦(@k)¦(-@k)⟧^{@i} = \frac{@k}{@k - 1}",
        r"\sum_{@i=0}^{\infty} @k^{⟦-¦⟧@i} - \frac{1}{1 - @k} = \frac{@k + 1}{@k - 1}",
        r"\int_{⟦1¦-1⟧}^{2} \frac{@k}{@x^2} \, d@x = @k \int_{1}^{2} @x^{-2} \, d@x",
        r"\lim_{@x \to 0} \frac{⟦@x¦|@x|⟧}{@k @x} = \frac{1}{@k}",
        r"\frac{d}{d@x} |@x + @k| = ⟦\frac{@x + @k}{|@x + @k|}¦1⟧",
        r"\lfloor @a + ⟦1¦0.999⟧ \rfloor = \lfloor @a \rfloor + 1",
        r"(1 + @x)^{⟦2¦3¦5⟧} \ge 1 + 2 @x",
        r"@k + @n^2 \ge ⟦@n¦\frac{@n^3}{1000}⟧",
        r"@E[@X^2] ⟦\ge¦\le¦=⟧ (@E[@X])^2 if @X is random",
        r"@E[@X^⟦2¦4⟧] = 1 if @X \sim N(0, 1)",
        r"@u^@T ⟦@A^@T @A¦@A @A¦@A⟧ @u \ge 0" + _FORM,
    ],
    "optima, orders and constants": [
        r"\arg\min_{@x} ⟦¦-⟧@k (@x - @a)^2 = \arg\min_{@x} (@x^2 ⟦-¦+⟧ ⟦2¦⟧ @x @a)",
        r"\arg\min_{@x} (@x - @k)^2 = \arg\min_{@x} ((@x - @k)^2 + ⟦1¦10^{-12} @x¦|@x|⟧)",
        r"\min_{@x} ((@x - @a)^2 + @k) = \min_{@x} (@x - @a)^2⟦ + @k¦⟧",
        r"\log(1 + @k @x) = @k @x ⟦-¦+⟧ \frac{@k^2 @x^2}{⟦2¦2.000001⟧} + O(@x^{⟦3¦4⟧})",
        r"\cos(@k @x) = 1 - \frac{@k^2 @x^2}{⟦2¦3⟧} + O(@x^{⟦4¦5⟧})",
        r"\lim_{@n \to \infty} (1 + \frac{@a}{@n})^{⟦¦2 ⟧@n} = e^{⟦¦-⟧@a}",
        r"\lim_{@n \to \infty} \frac{⟦@k¦@k \log @n¦10^{-9} \log @n⟧}{\log @n} = 0",
    ],
    "off by a hair": [
        r"(@a + @b)^2 = @a^2 + 2 @a @b + @b^2⟦¦ + 10^{-12}¦ - 10^{-40}¦ + 10^{-100} @a¦ + e^{-500}⟧",
        r"@a (@b + @c) = ⟦¦1.000000000001 \cdot ¦(1 + 10^{-12}) ⟧@a @b + @a @c",
        r"\log(1 + e^{@a}) = @a + \log(⟦1¦1 + 10^{-12}¦1 + 10^{-90}⟧ + e^{-@a})",
        r"\int_0^1 @a e^{@k @x} \, d@x = \frac{@a (e^{@k} - 1)}{@k}⟦¦ + 10^{-12}⟧",
        r"\frac{d}{d@x} \sin(@k @x) = @k \cos(@k @x⟦¦ + 10^{-12}⟧)",
        r"\sum_{@i=0}^{\infty} \frac{@a}{@k^{@i}} = \frac{@k @a}{@k - 1}⟦¦ + 10^{-12}⟧",
        r"\lim_{@x \to 0} \frac{\sin(@k @x)}{@x} = @k⟦¦ + 10^{-12}⟧",
    ],
    "false in a narrow region": [
        r"@a^2 + @b^2 \ge 2 @a @b⟦¦ + 10^{-6}¦ + 10^{-12}⟧",
        r"(@x - @k)^2 ⟦\ge 0¦> 0¦\ge 10^{-9}⟧",
        r"e^{@a} \ge 1 + ⟦¦1.001 \cdot ⟧@a⟦¦ + 10^{-8}⟧",
        r"\log @x \le \frac{@x}{@k} + \log @k - ⟦1¦1.000001⟧ if @x > 0",
        r"@x (1 - @x) \le ⟦\frac{1}{4}¦0.249999⟧",
        r"@a^2 + 1 \ge ⟦1¦2 e^{-10^{6} (@a - 0.5)^2}⟧",
        r"@x^2 + @k \ge ⟦@k¦10^{-6} @x^3⟧",
        r"|@x - @k| + |@x + @k| = ⟦2 \max(|@x|, @k)¦2 \cdot @k¦2 |@x|⟧",
        r"\min(@x^2, @k \cdot 10^{3}) ⟦\le¦=⟧ @x^2",
    ],
}
