"""Figures, each defined once as a Vega-Lite spec with its data inside.

Users' text goes only into data values, titles and scale domains: never into a field's name or an expression.
"""
