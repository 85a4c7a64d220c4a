from fastmcp import Context, FastMCP

mcp = FastMCP("Sums", instructions="Adds numbers.")


@mcp.tool
async def add(a: int, b: int, ctx: Context) -> int:
    await ctx.report_progress(1, 2, "Adding")
    return a + b


@mcp.tool
async def greet(ctx: Context) -> str:
    answer = await ctx.elicit("Who?", response_type=str)
    return f"Hello, {answer.data}."


@mcp.prompt
def explain(topic: str) -> str:
    return f"Explain {topic}."


@mcp.resource("sums://double/{number}")
def double(number: int) -> str:
    return str(2 * number)


mcp.run(show_banner=False)
