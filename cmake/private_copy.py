"""Copies a 64-bit shared library, with its "unique" symbols made ordinary. Usage: FROM TO

The loader shares unique symbols across a whole process, so two versions of a library that has them
crash each other. A Python often has another version of protobuf loaded, by PyTorch or ONNX.
"""

import struct
import sys
from pathlib import Path

SHT_DYNSYM, STB_WEAK, STB_GNU_UNIQUE = 11, 2, 10

image = bytearray(Path(sys.argv[1]).read_bytes())
sections, section_size, section_count = struct.unpack_from("<Q10xHH", image, 40)
for header in range(sections, sections + section_count * section_size, section_size):
    kind, start, size, symbol_size = struct.unpack_from("<4xI16xQQ16xQ", image, header)
    for info in range(start + 4, start + size, symbol_size) if kind == SHT_DYNSYM else ():
        if image[info] >> 4 == STB_GNU_UNIQUE:
            image[info] = STB_WEAK << 4 | image[info] & 15
Path(sys.argv[2]).write_bytes(image)
