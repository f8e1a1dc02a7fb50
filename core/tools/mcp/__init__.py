"""The tools of the user's MCP servers."""
