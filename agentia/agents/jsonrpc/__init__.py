"""The Model Context Protocol over HTTP, for each of the shop's MCP endpoints."""
