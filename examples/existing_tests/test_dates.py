import unittest

from dates import is_leap


class LeapYears(unittest.TestCase):
    def test_ordinary_years(self):
        for year in (2021, 2022, 2023):
            self.assertEqual(is_leap(year), False)

    def test_every_fourth_year(self):
        self.assertTrue(is_leap(2024))

    def test_centuries(self):
        self.assertEqual([is_leap(1900), is_leap(2000)], [False, True])
