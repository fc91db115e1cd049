"""Signed messages to other systems, written with a change and sent after its commit."""
