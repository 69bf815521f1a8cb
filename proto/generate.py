"""Write the SDK's generated files. Run it after changing a .proto file or the asyncio client.

python proto/generate.py
"""

import re
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import unasync
from grpc_tools import protoc

PROTO = Path(__file__).resolve().parent
SDK = PROTO.parent / "client" / "meshdex_client"
STUBS = SDK / "_proto"

# Beyond `async`, `await` and the iterator types, which unasync knows.
_BLOCKING_NAMES = {
    "AsyncClient": "Client",
    "AsyncConnection": "Connection",
    "aclosing": "closing",
    "async_batches": "batches",
}


def compile_api(*outputs: str) -> None:
    includes = [f"-I{PROTO}", f"-I{files('grpc_tools') / '_proto'}"]
    if protoc.main(["protoc", *includes, *outputs, *map(str, sorted(PROTO.rglob("*.proto")))]):
        sys.exit("The .proto files don't compile.")


def stubs() -> dict[str, str]:
    """Each file's name and text."""
    with tempfile.TemporaryDirectory() as folder:
        compile_api(*(f"--{kind}_out={folder}" for kind in ("python", "pyi", "grpc_python")))
        return {
            # The SDK installs without the engine, so its stubs can't live in meshdex.v1.
            path.name: re.sub(
                r"(?<=from )meshdex\.v1(?= import)|(?<=')meshdex\.v1(?=\.\w+_pb2')",
                "meshdex_client._proto",
                path.read_text("utf-8"),
            )
            for path in Path(folder).rglob("*.py*")
            if not path.stem.endswith("_grpc") or path.stem.startswith("service")
        }


def blocking_client() -> str:
    """The text of _blocking.py."""
    with tempfile.TemporaryDirectory() as folder:
        rule = unasync.Rule(str(SDK), folder, _BLOCKING_NAMES)
        unasync.unasync_files([str(SDK / "_asyncio.py")], [rule])
        text = Path(folder, "_asyncio.py").read_text("utf-8")
    # unasync leaves the examples in docstrings as they are.
    text = re.sub(r"\b(?:async |await |Async(?=Client\())", "", text.partition("\n")[2])
    text = text.replace("Iterable[Record] | Iterable[Record]", "Iterable[Record]")
    text = f'"""The blocking client. Generated from _asyncio.py: don\'t edit it."""\n{text}'
    for step in (["check", "--fix-only", "--unsafe-fixes", "--quiet"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--stdin-filename", SDK / "_blocking.py"]
        text = subprocess.run(
            command, input=text, capture_output=True, text=True, check=True
        ).stdout
    return text


if __name__ == "__main__":
    (SDK / "_blocking.py").write_text(blocking_client(), "utf-8")
    for name, text in stubs().items():
        (STUBS / name).write_text(text, "utf-8")
