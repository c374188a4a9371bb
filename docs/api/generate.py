"""Writes the API reference beside this file, from the headers' `///` comments as Doxygen reads them.

With --check it writes nothing, and fails if a page is stale. Either way it fails if a public function or an
option has no comment. An overload shares the comment of the one before it.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[1] / "include" / "paraxis"

DOXYFILE = """
RECURSIVE = YES
FILE_PATTERNS = *.hpp
EXTRACT_ALL = YES
AUTOLINK_SUPPORT = NO
GENERATE_HTML = NO
GENERATE_LATEX = NO
GENERATE_XML = YES
XML_PROGRAMLISTING = NO
HAVE_DOT = NO
"""

# A page's name, title, headers and page of the manual. A header goes to the first page that it matches.
PAGES = [
    ("pca", "PCA", "pca", "pca"),
    ("svd", "SVD and least squares", "svd batched least_squares data/batch_view core/batch_status", "svd"),
    ("eigh", "Symmetric eigenproblems", "eigh core/triangle", "svd"),
    ("fixed", "One small matrix", "fixed", "fixed-size"),
    ("kmeans", "k-means and cluster scores", "kmeans cluster_", "kmeans"),
    ("cmace", "Recognition filters", "cmace mace filter_bank roc_curve random_projection noise", "filters"),
    ("stats", "Scalers, statistics and outliers", "scalers stats", "statistics"),
    ("primitives", "Primitives", "primitives/reductions primitives/correlation primitives", "primitives"),
    (
        "core",
        "Views, back ends and errors",
        "data/view device_matrix data backend core version",
        "primitives",
    ),
    ("plot", "Plots and reports", "plot", "plots"),
    ("io", "Files and saved models", "io", "files"),
]

# The only inner names that a signature may show. preface.txt explains each.
EXPLAINED = (
    r"matrix_input|sparse_input|dense_or_sparse|implicit_input|any_table|sparse_index"
    r"|matrix_output|label_output|any_backend|eigen_dense|label_list|host_table|real_of"
)
# Inner names that have a plainer spelling.
RESPELLED = {
    r"(detail::)?(scalar_of|widened_scalar)<\w+>": "scalar",
    r"(detail::)?column_major_matrix": "Eigen::MatrixX",
    r"detail::backend_of<(\w+)>": r"\1::backend_type",
    r"detail::(drawing::)?(?=(" + EXPLAINED + r")\b)": "",
    r"\b(constexpr|inline|friend|typename)\b ?|\bbase::": "",
}


@dataclass
class Entry:
    name: str
    header: str
    line: int
    body: str


def text(node: Element | None) -> str:
    return "" if node is None else " ".join("".join(node.itertext()).split())


def place(node: Element) -> tuple[str, int]:
    """The header and line of the declaration."""
    at = node.findall("location")[0].attrib
    header = at.get("declfile", at["file"]).rpartition("include/paraxis/")[2]
    return header, int(at.get("declline", at["line"]))


def markdown(node: Element) -> str:
    if node.tag == "computeroutput":
        return f"`{text(node)}`"
    if node.tag not in ("para", "ref"):
        sys.exit(f"Doxygen took this for markup ({node.tag}), so reword or rewrap it: {text(node)}")

    def escaped(plain: str | None) -> str:
        return re.sub(r"[*<|]", r"\\\g<0>", plain or "")

    return escaped(node.text) + "".join(markdown(child) + escaped(child.tail) for child in node)


def comment(node: Element) -> str:
    """As Markdown, a paragraph a line."""
    paragraphs = [p for kind in ("brief", "detailed") for p in node.findall(f"{kind}description/para")]
    return "\n\n".join(" ".join(markdown(p).split()) for p in paragraphs)


def tidy(code: str, aliases: dict[str, str]) -> str:
    """One spelling, whichever version of Doxygen spaced it."""
    code = re.sub(r"(?<=[<(]) | (?=[>),])", "", code)
    code = re.sub(r" ?([&*]+) ?(?=\w)", r"\1 ", re.sub(r" (?=[&*])", "", code))
    code = re.sub(r"\b(?<!::)\w+", lambda word: aliases.get(word[0], word[0]), code.replace("base::", ""))
    for pattern, plain in RESPELLED.items():
        code = re.sub(pattern, plain, code)
    return code.strip()


def parameters(node: Element, path: str) -> list[str]:
    return [
        f"{text(p.find('type'))} {text(p.find('declname'))}".strip()
        + (f" = {default}" if (default := text(p.find("defval"))) else "")
        for p in node.findall(path)
    ]


def template(declared: list[str]) -> str:
    return f"template <{', '.join(declared)}> " if declared else ""


def signature(function: Element, aliases: dict[str, str]) -> str:
    """A concept stands in for the type that it constrains, unless something else names that type."""
    listed = ", ".join(parameters(function, "param"))
    code = tidy(f"{text(function.find('type'))} {text(function.find('name'))}({listed})", aliases)
    kept = []
    for declared in parameters(function, "templateparamlist/param"):
        declared = tidy(declared, aliases)
        concept, name = declared.split()[:2]
        if re.fullmatch(EXPLAINED, concept) and len(re.findall(rf"\b{name}\b", code)) == 1:
            code = re.sub(rf"\b{name}\b", concept, code)
        else:
            kept.append(declared)
    before = "explicit " * (function.get("explicit") == "yes")
    return template(kept) + before + code + " const" * (function.get("const") == "yes")


def members(scope: Element, *kinds: str, access: str = "public") -> list[Element]:
    found = scope.findall("sectiondef/memberdef")
    return sorted((m for m in found if m.get("kind") in kinds and m.get("prot") == access), key=place)


def table(headings: str, rows: list[list[str]]) -> list[str]:
    lines = [headings.split(), ["---"] * len(headings.split()), *rows]
    return ["\n".join(f"| {' | '.join(line)} |" for line in lines)] if rows else []


def code_block(declarations: list[str]) -> str:
    """Lines break after a template's head, and between parameters."""
    split = [re.sub(r"^(template <([^<>]|<[^<>]*>)*>) ", r"\1\n", d) for d in declarations]
    glued = [re.sub(r"(?<!,) | (?=[^<]*>)", "\0", line) for d in split for line in d.splitlines()]
    lines = [textwrap.fill(line, 100, subsequent_indent="    ", break_long_words=False) for line in glued]
    return "\n".join(["```cpp", *lines, "```"]).replace("\0", " ")


class Reference:
    def __init__(self, xml: Path) -> None:
        files = [file for file in xml.glob("*.xml") if re.match("(class|struct|namespace)paraxis", file.name)]
        scopes = [ElementTree.parse(file).findall("compounddef")[0] for file in files]
        self.scopes = {text(scope.find("compoundname")): scope for scope in scopes}
        self.faults: set[str] = set()

    def fault(self, node: Element, problem: str) -> None:
        header, line = place(node)
        self.faults.add(f"include/paraxis/{header}:{line}: {text(node.find('name'))} {problem}")

    def overloads(self, functions: list[Element], aliases: dict[str, str]) -> list[tuple[list[str], str]]:
        """Signatures, in runs that share a comment."""
        runs: list[tuple[list[str], str]] = []
        previous = ""
        for function in functions:
            name, code = text(function.find("name")), signature(function, aliases)
            ending = text(function.find("argsstring")).replace(" ", "")
            is_constructor = aliases.get(name, name) == aliases.get("")
            is_special = name.startswith("~") or ending.endswith(("=default", "=delete"))
            if function.get("refqual") == "rvalue" or (is_special and not comment(function)):
                continue
            if is_constructor and ("detail::" in code or place(function)[0] == "core/error.hpp"):
                continue  # Only the library calls these.
            if "detail::" in code:
                self.fault(function, f"shows an inner name: {code}")
            if comment(function) or name != previous:
                runs.append(([], comment(function)))
            if not runs[-1][1]:
                self.fault(function, "has no comment")
            runs[-1][0].append(code)
            previous = name
        return runs

    def describe_class(self, scope: Element, name: str) -> str:
        """The members of a base in `detail` appear as the class's own."""
        declared = parameters(scope, "templateparamlist/param")
        head = f"{template(declared)}{scope.get('kind')} {name}"
        aliases = {"": name}
        parts = [scope]
        for base in map(text, scope.findall("basecompoundref")):
            inner = re.fullmatch(r"(?:paraxis::)?detail::(\w+)< ?(.*?) ?>", base)
            if not inner:
                head += " : public " + base.removeprefix("paraxis::")
                continue
            parts.insert(0, self.scopes[f"paraxis::detail::{inner[1]}"])
            aliases[inner[1]] = name
            theirs = [p.split()[-1] for p in parameters(parts[0], "templateparamlist/param")]
            given = re.sub(r"<.*?>", "", inner[2]).split(", ")
            own = [p.split()[1] for p in declared]
            aliases |= {p: argument for p, argument in zip(theirs, given, strict=True) if p not in own}

        def of_all(*kinds: str, access: str = "public") -> list[Element]:
            found = {m.get("id"): m for part in parts for m in members(part, *kinds, access=access)}
            return list(found.values())

        for alias in of_all("typedef", access="private") + of_all("typedef", access="protected"):
            aliases[text(alias.find("name"))] = tidy(text(alias.find("type")), aliases)

        fields = []
        for field in of_all("variable"):
            if name.endswith("_options") and not comment(field):
                self.fault(field, "has no comment")
            default = re.sub(r"^= ?|^\{\}$", "", text(field.find("initializer")))
            kind = tidy(text(field.find("type")), aliases) + text(field.find("argsstring"))
            cells = [text(field.find("name")), kind, default]
            fields.append([cell and f"`{cell}`" for cell in cells] + [comment(field)])
        types = [
            f"`{text(alias.find('name'))}` is `{tidy(text(alias.find('type')), aliases)}`"
            for alias in of_all("typedef")
        ]
        runs = self.overloads(
            [m for m in of_all("function", "friend") if text(m.find("argsstring"))], aliases
        )
        runs.sort(key=lambda run: not re.match(rf"(template <.*> )?(explicit )?{name}\(", run[0][0]))
        methods = ["- " + "".join(f"`{code}`<br>\n  " for code in codes) + said for codes, said in runs]
        blocks = [
            code_block([tidy(head, {}) + ";"]),
            *map(comment, reversed(parts)),
            f"Types: {'; '.join(types)}." if types else "",
            *table("Field Type Default Meaning", fields),
            "\n".join(methods),
        ]
        return "\n\n".join(filter(None, blocks))

    def describe_member(self, member: Element) -> str:
        """An enum, an alias or a constant."""
        name, kind = text(member.find("name")), text(member.find("type"))
        code = {
            "enum": f"enum class {name}",
            "typedef": f"{template(parameters(member, 'templateparamlist/param'))}using {name} = {kind}",
            "variable": f"const {kind} {name} {text(member.find('initializer'))}",
        }[member.attrib["kind"]]
        values = [[f"`{text(v.find('name'))}`", comment(v)] for v in member.findall("enumvalue")]
        blocks = [code_block([tidy(code, {}) + ";"]), comment(member), *table("Value Meaning", values)]
        return "\n\n".join(filter(None, blocks))

    def entries(self) -> Iterator[Entry]:
        for full_name, scope in self.scopes.items():
            path = [part for part in full_name.split("::")[1:] if part != "PARAXIS_CONFIGURATION"]
            if "detail" in path or scope.get("prot", "public") != "public":
                continue
            if scope.get("kind") != "namespace":
                yield Entry("::".join(path), *place(scope), self.describe_class(scope, path[-1]))
                continue
            for member in members(scope, "enum", "typedef", "variable"):
                name = "::".join([*path, text(member.find("name"))])
                yield Entry(name, *place(member), self.describe_member(member))
            functions = sorted(members(scope, "function"), key=heading_of)
            for (name, _), group in groupby(functions, heading_of):
                same = list(group)
                runs = self.overloads(same, {})
                body = "\n\n".join(
                    code_block([f"{code};" for codes, _ in alike for code in codes]) + f"\n\n{said}"
                    for said, alike in groupby(runs, lambda run: run[1])
                )
                yield Entry("::".join([*path, name]), *place(same[0]), body)


def page_of(header: str) -> tuple[int, int]:
    """The page's position, and that of the header's prefix within it."""
    for page, (_, _, prefixes, _) in enumerate(PAGES):
        for position, prefix in enumerate(prefixes.split()):
            if header.startswith(prefix):
                return page, position
    sys.exit(f"{header} declares a public name, but is on no page: add it to PAGES in {Path(__file__).name}")


def heading_of(function: Element) -> tuple[str, int]:
    """Overloads on one page share a heading."""
    return text(function.find("name")), page_of(place(function)[0])[0]


def render(entries: list[Entry]) -> dict[str, str]:
    note = "<!-- Generated by ./build.sh docs. Edit the headers' comments, not this page. -->"
    entries.sort(key=lambda entry: (page_of(entry.header), entry.header, entry.line))
    pages, index = {}, []
    for page, (file, title, _, manual) in enumerate(PAGES):
        own = [entry for entry in entries if page_of(entry.header)[0] == page]
        links = [f"[`{name}`](#{name.replace(':', '')})" for name in sorted({entry.name for entry in own})]
        blocks = [
            f"# API: {title}",
            note,
            f"[The index](README.md) says how to read a signature, and what any call may throw. "
            f"[The manual](../{manual}.md) has examples.",
            ",\n".join(links),
        ]
        for entry in own:
            source = f"Declared in [{entry.header}](../../include/paraxis/{entry.header})."
            blocks += [f"## `{entry.name}`", entry.body, f"<sub>{source}</sub>"]
        pages[f"{file}.md"] = "\n\n".join(blocks) + "\n"
        index.append([f"[{title}]({file}.md)", ", ".join(links).replace("](#", f"]({file}.md#")])
    preface = (HERE / "preface.txt").read_text(encoding="utf-8").strip()
    blocks = ["# API reference", note, preface, "## Names", *table("Page Names", index)]
    return pages | {"README.md": "\n\n".join(blocks) + "\n"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--doxygen", default="doxygen", metavar="PROGRAM")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        settings = f'{DOXYFILE}INPUT = "{HEADERS}"\nSTRIP_FROM_PATH = "{HERE.parents[1]}"\n'
        command = [arguments.doxygen, "-"]
        run = subprocess.run(command, input=settings, cwd=folder, text=True, capture_output=True)
        if run.returncode != 0:
            sys.exit(f"doxygen failed:\n{run.stderr}")
        reference = Reference(Path(folder) / "xml")
    pages = render(list(reference.entries()))

    old = {file.name: file.read_text(encoding="utf-8") for file in HERE.glob("*.md")}
    for name in old.keys() | pages.keys():
        if old.get(name) == pages.get(name):
            continue
        if arguments.check:
            reference.faults.add(f"docs/api/{name} is stale: run ./build.sh docs")
        elif name in pages:
            (HERE / name).write_text(pages[name], encoding="utf-8")
        else:
            (HERE / name).unlink()
    sys.exit("\n".join(sorted(reference.faults)) or None)


if __name__ == "__main__":
    main()
