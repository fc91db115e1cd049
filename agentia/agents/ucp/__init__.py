"""The Universal Commerce Protocol, over REST and MCP. docs/ucp.md describes it."""
