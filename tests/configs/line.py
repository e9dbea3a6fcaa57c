"""A typed call to a bundled service."""

from benchmarks.understanding.line import InstantLine


class Line(InstantLine):
    async def says(self, *turns):
        """Returns the answer to the last turn."""
        for turn in turns:
            await self.type(turn)
            heard = await self.answer()
        return heard
