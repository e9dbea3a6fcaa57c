"""The warehouse's invented stock, routes and orders."""

from subagents import ToolError, tool

STOCK = {"H1": 14, "H2": 0, "L1": 6, "N1": 31, "P1": 9}
DAYS_BY_ROAD = {"seattle": 1, "portland": 2, "boise": 3}
DAYS_ELSEWHERE = 5
ORDERS = {
    "1041": {"status": "delivered"},
    "1042": {"status": "on its way", "arrives": "Thursday"},
}


@tool(read_only=True)
def count_stock(code: str) -> int:
    """Count how many of a product are in stock.

    Args:
        code: The product's code, such as H1.
    """
    if code.upper() not in STOCK:
        raise ToolError(f"There is no product with the code {code}.")
    return STOCK[code.upper()]


@tool(read_only=True)
def days_by_road(city: str) -> int:
    """Give the days that a parcel takes to reach a city."""
    return DAYS_BY_ROAD.get(city.lower(), DAYS_ELSEWHERE)


@tool(read_only=True)
def track_order(order: str) -> dict[str, str]:
    """Find where an order is and when it arrives.

    Args:
        order: What is the order's number?
    """
    if order not in ORDERS:
        raise ToolError(f"There is no order {order}.")
    return ORDERS[order]
