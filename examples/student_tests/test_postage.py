import pytest
from postage import postage


def test_each_side_of_each_edge():
    assert [postage(1), postage(20), postage(21)] == [1, 1, 3]


def test_no_weight():
    with pytest.raises(ValueError):
        postage(0)
