"""Random problems of every shape and rank."""

from hypothesis import strategies as st
from sympy import Matrix, Rational

integers = st.integers(-6, 6)
rationals = st.one_of(integers, st.builds(Rational, st.integers(-30, 30), st.integers(1, 12)))


@st.composite
def matrices(draw, largest=5, entries=rationals, square=False):
    """A product of two factors, so that low ranks are as common as full ones."""
    n = draw(st.integers(1, largest))
    p = n if square else draw(st.integers(1, largest))
    inner = draw(st.integers(1, largest + 1))
    left = Matrix(n, inner, draw(st.lists(entries, min_size=n * inner, max_size=n * inner)))
    return left * Matrix(inner, p, draw(st.lists(integers, min_size=inner * p, max_size=inner * p)))


@st.composite
def systems(draw, largest=5, entries=rationals):
    X = draw(matrices(largest, entries))
    size = X.cols if draw(st.booleans()) else X.rows
    vector = Matrix(draw(st.lists(entries, min_size=size, max_size=size)))
    return X, X * vector if size == X.cols and (X.rows != X.cols or draw(st.booleans())) else vector
