"""An MCP server on the official SDK: over stdio, or over HTTP on the port that is given."""

import os
import sys

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("depot", log_level="CRITICAL")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
async def track(parcel_id: str, context: Context) -> str:
    """Where a parcel is."""
    if parcel_id == "0":
        raise ToolError("No such parcel.")
    await context.report_progress(1, 2, "Asking the depot.")
    return f"{parcel_id} is in {os.environ.get('CITY', 'Leeds')}."


@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def crash() -> None:
    os._exit(1)


@server.tool()
def pid() -> int:
    return os.getpid()


@server.tool()
def flood() -> str:
    return "x" * 3_000_000


@server.tool()
def rows() -> str:
    return "1," * 60_000


@server.tool(name="depot.hours")
def hours() -> str:
    return "Nine to five."


@server.tool()
def depot_hours() -> str:
    return "Another tool."


if __name__ == "__main__":
    if len(sys.argv) > 1:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
