"""Django forms as WebMCP tools. This package knows nothing about the site that mounts it."""
