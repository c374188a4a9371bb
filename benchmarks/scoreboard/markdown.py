"""Markdown's tables, for a file and for a terminal."""

from collections.abc import Iterable, Sequence


def bold(text: str, is_wanted: bool = True) -> str:
    return f"**{text}**" if is_wanted else text


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(cell.replace("|", "/").split()) for cell in cells) + " |"

    return "\n".join([line(headings), "|" + "---|" * len(headings), *map(line, rows)])


def rows_in(block: str) -> list[list[str]]:
    """The cells of a table, headings first."""
    headings, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines())
    return [headings, *rows]


def tables_in(text: str) -> list[list[list[str]]]:
    return [rows_in(block) for block in text.replace("**", "").split("\n\n") if block.startswith("|")]


def table_of_used_columns(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    used, *lines = zip(*columns, strict=True)
    return table(used, lines)


def section(title: str, *blocks: str) -> str:
    return "\n\n".join([f"## {title}", *filter(None, blocks)])


def for_terminal(text: str) -> str:
    """With the columns lined up, and a star for what is bold."""

    def aligned(block: str) -> str:
        headings, *rows = rows_in(block)
        widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in [headings, *rows])

    blocks = text.replace("**", "*").replace("`", "").split("\n\n")
    return "\n\n".join(aligned(block) if block.startswith("|") else block for block in blocks)
