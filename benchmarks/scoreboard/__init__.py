"""Turns the results of paraxis_bench into a page and a chart."""
