"""Product cards and a bag for hosts that have MCP Apps."""
