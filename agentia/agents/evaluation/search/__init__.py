"""Scores the search against labelled cases, on any catalogue."""
