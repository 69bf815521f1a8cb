"""Reads descriptors from a file, in whatever format they are."""

import os
from collections.abc import Callable, Iterator

from meshdex.files.json_records import json_objects
from meshdex.files.kinds import Kind, kind_of
from meshdex.files.parquet import parquet_rows
from meshdex.files.source import Source, open_source
from meshdex.files.workbooks import read_sheets
from meshdex.vocabulary.readers.keyed import read_objects, read_table_or_list
from meshdex.vocabulary.readers.nlm import read_mesh_ascii, read_mesh_xml
from meshdex.vocabulary.readers.obo import read_obo
from meshdex.vocabulary.readers.skos import read_annif_tsv, read_skos
from meshdex_client.errors import InputError
from meshdex_client.records import BadRecord, Descriptor

_READERS: dict[Kind, Callable[[Source], Iterator[Descriptor | BadRecord]]] = {
    Kind.MESH_XML: read_mesh_xml,
    Kind.MESH_ASCII: read_mesh_ascii,
    Kind.TURTLE: lambda file: read_skos(file, Kind.TURTLE),
    Kind.RDF_XML: lambda file: read_skos(file, Kind.RDF_XML),
    Kind.OBO: read_obo,
    Kind.ANNIF_TSV: read_annif_tsv,
    Kind.JSON: lambda file: read_objects(file, json_objects(file)),
    Kind.PARQUET: lambda file: read_objects(file, parquet_rows(file)),
    Kind.WORKBOOK: lambda file: read_sheets(file, read_table_or_list),
    Kind.TEXT: read_table_or_list,
}


def read_descriptors(
    source: str | os.PathLike[str], *, encoding: str | None = None
) -> Iterator[Descriptor | BadRecord]:
    """Streams the descriptors of a file or of standard input ("-"), in order.

    `id` is empty where the file has none. A record that can't be used, and the point where the
    file is cut, come as a `BadRecord`. A missing or empty file, or one of the wrong kind, raises
    `InputError`. `encoding` is for text that is not UTF-8, UTF-16 or Windows-1252.
    """
    with open_source(source, encoding) as file:
        kind = kind_of(file)
        if kind not in _READERS:
            raise InputError(f"{file.name}: this is {kind.value}, not a vocabulary")
        yield from _READERS[kind](file)
