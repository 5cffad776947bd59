"""Measures the checks on labelled cases."""
