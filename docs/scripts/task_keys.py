"""Prints docs/keys.md from the schema: `./run python docs/scripts/task_keys.py > docs/keys.md`."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import FieldDescriptor

PROTO = Path(__file__).resolve().parents[2] / "proto"
Field = descriptor_pb2.FieldDescriptorProto
HEAD = """# Every key of task and robot files

This page is generated from the schema by `docs/scripts/task_keys.py`. [Tasks](tasks.md) explains how the
files are written. A range is `[min, max]`, or one number for both.
`NAME` stands for a name of your choice, and `[]` for each entry of a list.
"""


class Schema:
    def __init__(self) -> None:
        with tempfile.NamedTemporaryFile() as out:
            flags = [f"-I{PROTO}", "--include_imports", "--include_source_info", f"-o{out.name}"]
            subprocess.run(
                [sys.executable, "-m", "grpc_tools.protoc", *flags, "stride/v1/task.proto"], check=True
            )
            files = descriptor_pb2.FileDescriptorSet.FromString(out.read()).file
        self.pool = descriptor_pool.DescriptorPool()
        self.comments: dict[str, str] = {}
        for file in files:
            self.pool.Add(file)
            for place in file.source_code_info.location:
                # The path of a field of a message at the top level.
                if len(place.path) == 4 and (place.path[0], place.path[2]) == (4, 2):
                    message = file.message_type[place.path[1]]
                    key = f"{file.package}.{message.name}.{message.field[place.path[3]].name}"
                    self.comments[key] = " ".join(place.leading_comments.split())
        self.options = message_factory.GetMessageClass(
            self.pool.FindMessageTypeByName("google.protobuf.FieldOptions")
        )

    def rules(self, field: FieldDescriptor) -> dict[str, Any]:
        options = self.options.FromString(field.GetOptions().SerializeToString())
        return {rule.name: value for rule, value in options.ListFields()}


def choices(field: FieldDescriptor) -> dict[int, str]:
    prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
    return {value.number: value.name.removeprefix(prefix).lower() for value in field.enum_type.values[1:]}


def rows(schema: Schema, field: FieldDescriptor, key: str) -> Iterator[list[str]]:
    """A key's own row, and then those of the keys under it."""
    value, rules = field, schema.rules(field)
    is_map = field.message_type is not None and field.message_type.GetOptions().map_entry
    if is_map:
        value, key = field.message_type.fields_by_name["value"], f"{key}.NAME"
    is_list = field.is_repeated and not is_map
    is_range = value.message_type is not None and value.message_type.name in ("Range", "Factor")
    is_section = value.message_type is not None and not is_range
    kind = {Field.TYPE_BOOL: "true or false", Field.TYPE_STRING: "text", Field.TYPE_DOUBLE: "number"}.get(
        value.type, "whole number"
    )
    default = "required" if "needed" in rules else ""
    if value.enum_type is not None:
        kind = ", ".join(choices(value).values())
        default = choices(value).get(field.default_value, default) if field.has_default_value else default
    elif is_range or is_section:
        kind = "range" if is_range else "keys"
    elif field.has_default_value:
        default = (
            str(field.default_value).lower() if value.type == Field.TYPE_BOOL else f"{field.default_value:g}"
        )
    if "min" in rules and "max" in rules:
        kind += f", {rules['min']:g} to {rules['max']:g}"
    if not schema.comments[field.full_name]:
        raise ValueError(f"{field.full_name} has no comment to say what it means")
    yield [f"`{key}`", schema.comments[field.full_name], f"list of: {kind}" if is_list else kind, default]
    for child in value.message_type.fields if is_section else []:
        yield from rows(schema, child, f"{key}{'[]' if is_list else ''}.{child.name}")


def section(title: str, table: list[list[str]]) -> str:
    lines = [["Key", "Meaning", "Values", "Default"], ["---"] * 4, *table]
    return f"\n## {title}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def main() -> None:
    schema = Schema()
    task, robot = (
        schema.pool.FindMessageTypeByName(f"stride.v1.{name}").fields for name in ("Task", "Robot")
    )
    tables = {field.name: list(rows(schema, field, field.name)) for field in task}
    extend = [
        "`extend`",
        "A shipped task's name, or a path from this file. Its keys are inherited.",
        "text",
        "",
    ]
    page = HEAD + section("The top level", [extend, *(table[0] for table in tables.values())])
    page += "".join(section(name, table[1:]) for name, table in tables.items() if len(table) > 1)
    print(
        page + section("Robot files", [row for field in robot for row in rows(schema, field, field.name)]),
        end="",
    )


if __name__ == "__main__":
    main()
