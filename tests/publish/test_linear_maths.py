import pytest

from rlbook.publish.html.katex import plain_text


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        (r"3^5 = 243", "3⁵ = 243"),
        (r"\hat\sigma/\sqrt{n}", "σ̂/√n"),
        (r"\frac{\hat\sigma}{\sqrt{n}}", "σ̂/√n"),
        (r"\sqrt{n+1}", "√(n + 1)"),
        (r"\frac{1-\varepsilon}{2k}", "(1 − ε)/(2k)"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"2\frac{1}{2}", "2(1/2)"),
        (r"{\frac{1}{2}}^n", "(1/2)ⁿ"),
        (r"q_*(a)", "q*(a)"),
        (r"Q_{t+1}(a)", "Qₜ₊₁(a)"),
        (r"v_\pi(s')", "v_π(s′)"),
        (r"\gamma^{k-1}", "γ^(k − 1)"),
        (r"\gamma^m r", "γ^m r"),
        (r"v^{(h)}", "v^(h)"),
        (r"10^{-3}", "10⁻³"),
        (r"x_1^2", "x₁²"),
        (r"\bar{x} = -0{,}5", "x̄ = −0,5"),
        (r"\ln t", "ln t"),
        (r"a < b", "a < b"),
        (r"\nonsense", ""),
    ],
)
def test_a_formula_on_one_line_means_the_same(tex, line):
    assert plain_text(tex) == line
