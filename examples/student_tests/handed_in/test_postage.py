from postage import postage


def test_a_letter_and_a_parcel():
    assert postage(10) == 1
    assert postage(500) == 3
