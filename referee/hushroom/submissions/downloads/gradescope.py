"""Gradescope: folders `submission_ID`, beside a file that says who handed each in."""

import re
from collections.abc import Mapping
from pathlib import Path

from hushroom.errors import InputError
from hushroom.submissions.contents import clean_name
from hushroom.submissions.submission import Member, Submission
from hushroom.text import decode_text

METADATA = "submission_metadata.yml"
NAME = re.compile(re.escape(METADATA))
_DOCUMENT_END = re.compile(r"^\.\.\. *$", re.MULTILINE)  # exports have it between submissions


def submissions(entries: Mapping[str, Path]) -> list[Submission]:
    if METADATA not in entries:
        return []
    return [
        Submission(
            " & ".join(m.name or m.email or m.id for m in members) or name, path, (), members
        )
        for name, members in _submitters(entries[METADATA]).items()
        if (path := entries.get(name))
    ]


def _submitters(path: Path) -> dict[str, tuple[Member, ...]]:
    import yaml  # slow to load, and seldom needed

    try:
        text = _DOCUMENT_END.sub("", decode_text(path.read_bytes()))
        # This loader makes only strings, so an ID keeps its leading zeros.
        documents = yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            name: tuple(map(_member, record.get(":submitters") or ()))
            for document in documents
            for name, record in (document or {}).items()
        }
    except (yaml.YAMLError, OSError, AttributeError, TypeError) as error:
        cause = "it lists no submitters" if isinstance(error, AttributeError | TypeError) else error
        raise InputError(
            f"Cannot read {path}: {cause}\nExport the submissions again. Or remove that file, "
            "and each team is named for its folder."
        ) from None


def _member(person: Mapping[str, str]) -> Member:
    sid, name, email = (clean_name(person.get(k, "").strip()) for k in (":sid", ":name", ":email"))
    return Member("gradescope", sid, "sid", name, email)
