"""The shop's invented products, as an MCP server over stdio."""

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

PRODUCTS = {
    "H1": ("commuter helmet", 59),
    "H2": ("children's helmet", 35),
    "L1": ("folding lock", 48),
    "N1": ("front and rear lights", 27),
    "P1": ("floor pump", 32),
}

server = MCPServer("products", log_level="WARNING")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def search_products(words: str) -> str:
    """Find products by a few words of their name. Gives each one's code and price."""
    wanted = {word.removesuffix("s") for word in words.lower().split()}
    found = [
        f"{code}: {name}, ${dollars}"
        for code, (name, dollars) in PRODUCTS.items()
        if wanted & {word.removesuffix("s") for word in name.split()}
    ]
    return "\n".join(found) or "The shop sells nothing by that name."


if __name__ == "__main__":
    server.run()
