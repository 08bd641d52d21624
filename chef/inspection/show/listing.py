"""What `chef show` says about a container."""

from pathlib import Path

from chef.errors import count
from chef.formats.containers.entries import FILE, MODEL
from chef.formats.containers.members import Member
from chef.inspection.show.layout import Column, aligned, wrapped
from chef.inspection.show.metadata import LONGEST_TEXT, short_text
from chef.inspection.show.summary import Record
from chef.inspection.value_text import shown

_COLUMNS = Column("kind"), Column("bytes", is_number=True), Column("member")


def summarize_container(path: Path, members: list[Member]) -> Record:
    """`members` are at and below `path`."""
    return {
        "container": str(path),
        "metadata": members[0].notes if members[0].path == path else {},
        "members": [
            {
                "path": member.path.relative_to(path).as_posix(),
                "kind": member.kind,
                "bytes": member.entry.size,
                "metadata": member.notes,
                **(short_text(member.read(LONGEST_TEXT + 1)) if member.kind == FILE else {}),
            }
            for member in members
            if member.path != path
        ],
    }


def as_listing(summary: Record, width: int | None = None) -> str:
    """The paths stay whole, since they are there to be copied."""
    members = summary["members"]
    rows = [(member["kind"], f"{member['bytes']:,}", member["path"]) for member in members]
    models = sum(member["kind"] == MODEL for member in members)
    notes = [f"{count(len(members), 'member')}, {count(models, 'model')}", *_notes("", summary)]
    for member in members:
        notes += [f'"{member["path"]}": {member["text"]}'] if "text" in member else []
        notes += _notes(f'"{member["path"]}", ', member)
    lines = [*wrapped(f'container "{summary["container"]}"', None), *aligned(_COLUMNS, rows), ""]
    return "".join(f"{line}\n" for line in (*lines, *(line for note in notes for line in wrapped(note, width))))


def _notes(owner: str, record: Record) -> list[str]:
    texts = {key: shown(value) for key, value in record["metadata"].items()}
    return [
        f'{owner}metadata "{key}": {text if len(text) <= LONGEST_TEXT else count(len(text), "character")}'
        for key, text in texts.items()
    ]
