"""The cache trusts that values have the same hash if, and only if, they are equal."""

from dataclasses import dataclass

import numpy as np
import pytest

from catreport.publish.digests import of_value


@dataclass
class Box:
    content: object


def test_equal_values_have_one_hash_however_they_are_held():
    name, table = "level one", np.arange(6.0).reshape(2, 3)
    assert of_value([name, name]) == of_value([name, " ".join(name.split())])
    assert of_value(Box(table)) == of_value(Box(np.asfortranarray(table)))
    assert of_value(table[:, 0]) == of_value(np.array([0.0, 3.0]))
    assert of_value({0, 8}) == of_value({8, 0})


def test_other_values_have_other_hashes():
    zeros = np.zeros(4)
    values = [
        *(None, "None", "", 1, "1", 1.0, True, 0.1 + 0.2, 0.3, "\udcff", "é"),
        *([], ["a", "b"], ["a,b"], ["a','b"], [["a"], "b"], [["a", "b"]], Box(1), Box(2), {1}, {2}),
        *({"a": 1, "b": 2}, {"b": 2, "a": 1}, {"a": 2, "b": 1}),  # the order of factors is that of a table's rows
        *(zeros, zeros.reshape(2, 2), zeros.astype(np.int64), zeros[:0], zeros + np.eye(4)[3], np.int8(1)),
    ]
    assert len(set(map(of_value, values))) == len(values)


@pytest.mark.parametrize("value", [object(), np.array([object()])])
def test_what_is_not_plain_data_is_never_hashed_by_its_address(value):
    with pytest.raises(TypeError, match="not plain data"):
        of_value(Box(value))
