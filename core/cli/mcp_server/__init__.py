"""The MCP server behind `naysay mcp`, through which a researcher's own agent convenes sessions."""
