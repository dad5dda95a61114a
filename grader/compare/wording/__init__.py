"""Tells what a program computes from how it presents that.

`learn` finds out from the reference which text is fixed, and keeps that as a `model.Wording`.
`align` then pairs the lines of a run with the golden ones. `restate` judges one pair, `meaning`
its fixed words, `layout` its place among the others, and `extras` the lines that have no partner.
In doubt, a difference is substance.
"""
