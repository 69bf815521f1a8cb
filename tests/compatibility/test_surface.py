"""What programs may rely on. Lines are added to surface.txt, and never changed or removed."""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

import typer
from google.protobuf import descriptor_pb2

import meshdex
import meshdex_client
from meshdex.cli import app

PINNED = Path(__file__).with_name("surface.txt")


def signature(name, function):
    yield name
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else position
        default = parameter.default
        simple = default is None or isinstance(default, str | int | float | tuple)
        shown = " required" if default is parameter.empty else f" = {default!r}" if simple else ""
        if parameter.name != "self":
            yield f"{name}({parameter.name}: {place}{shown})"


def python_lines(package):
    for name in package.__all__:
        value, path = getattr(package, name), f"{package.__name__}.{name}"
        shared = package is meshdex_client and value is getattr(meshdex, name, None)
        if shared:
            yield path
        if inspect.isclass(value) and issubclass(value, Exception):
            yield f"{path} < {value.__base__.__name__}"
        elif not shared:
            yield from signature(path, value)
            fields = (
                {f.name for f in dataclasses.fields(value)}
                if dataclasses.is_dataclass(value)
                else ()
            )
            for member, attribute in inspect.getmembers(value) if inspect.isclass(value) else ():
                if not member.startswith("_") and member not in fields:
                    method = inspect.isfunction(attribute)
                    yield from (
                        signature(f"{path}.{member}", attribute) if method else [f"{path}.{member}"]
                    )


def command_lines(command, path):
    yield path
    for parameter in command.params:
        variable = f" ${parameter.envvar}" if parameter.envvar else ""
        yield from (f"{path} {option}{variable}" for option in parameter.opts)
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_lines(inner, f"{path} {name}")


def rpc_lines():
    stubs = Path(meshdex_client.__file__).parent
    for stub in sorted(stubs.rglob("*_pb2.py")):
        module = ".".join(stub.relative_to(stubs.parent).with_suffix("").parts)
        file = descriptor_pb2.FileDescriptorProto()
        import_module(module).DESCRIPTOR.CopyToProto(file)
        for service in file.service:
            for m in service.method:
                sides = (
                    "stream " * m.client_streaming + m.input_type,
                    "stream " * m.server_streaming + m.output_type,
                )
                yield f"rpc {file.package}.{service.name}.{m.name} {' -> '.join(sides)}"
        for message in file.message_type:
            for field in message.field:
                kind = field.type_name or field.Type.Name(field.type)
                many = "repeated " * (field.label == field.LABEL_REPEATED)
                yield f"field {message.name}.{field.name} = {field.number} {many}{kind}"
        for enum in file.enum_type:
            yield from (f"value {value.name} = {value.number}" for value in enum.value)


def surface():
    command = typer.main.get_command(app)
    return {
        *python_lines(meshdex),
        *python_lines(meshdex_client),
        *command_lines(command, "$ meshdex"),
        *rpc_lines(),
    }


def test_nothing_public_has_gone_or_changed():
    assert sorted(set(PINNED.read_text().splitlines()) - surface()) == []


def test_everything_public_is_there_on_purpose():
    assert sorted(surface() - set(PINNED.read_text().splitlines())) == []
