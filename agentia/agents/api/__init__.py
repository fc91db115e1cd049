"""The staff tools for remote callers: tokens, the JSON API with its document, and /admin/mcp."""
