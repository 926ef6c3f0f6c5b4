"""The API's short memory."""

import asyncio

from api.memory import Memory


def test_a_reading_is_shared_but_not_across_a_deletion():
    async def story():
        memory, readings, released = Memory(), [], asyncio.Event()

        async def read():
            readings.append(number := len(readings))
            await released.wait()
            return number

        before = [asyncio.ensure_future(memory.recall("key", read)) for _ in range(3)]
        await asyncio.sleep(0)
        memory.forget()
        after = asyncio.ensure_future(memory.recall("key", read))
        await asyncio.sleep(0)
        before.pop(0).cancel()
        released.set()
        return await asyncio.gather(*before, after), await memory.recall("key", read)

    assert asyncio.run(story()) == ([0, 0, 1], 1)
