"""Forwards TCP with a fixed delay each way. Usage: delay_proxy.py LISTEN TARGET ROUND_TRIP_MS"""

import asyncio
import contextlib
import sys


async def carry(reader, writer, delay_s):
    loop = asyncio.get_running_loop()
    chunks = asyncio.Queue()

    async def deliver():
        while True:
            due_s, data = await chunks.get()
            await asyncio.sleep(due_s - loop.time())
            if not data:
                return writer.close()
            writer.write(data)

    delivery = asyncio.create_task(deliver())
    with contextlib.suppress(OSError):
        while data := await reader.read(1 << 22):
            chunks.put_nowait((loop.time() + delay_s, data))
    chunks.put_nowait((loop.time() + delay_s, b""))
    await delivery


async def main(listen, target, round_trip_ms):
    async def connect(reader, writer):
        try:
            far_reader, far_writer = await asyncio.open_connection(*target.split(":"), limit=1 << 22)
        except OSError:
            return writer.close()
        delay_s = float(round_trip_ms) / 2000
        await asyncio.gather(carry(reader, far_writer, delay_s), carry(far_reader, writer, delay_s))

    server = await asyncio.start_server(connect, *listen.split(":"), limit=1 << 22, backlog=512)
    print("listening on {}:{}".format(*server.sockets[0].getsockname()), flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
