"""The shop's tools for agents that have no browser, at /mcp."""
