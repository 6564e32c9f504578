"""What a submitted file is, going by its name."""

import re
from pathlib import PurePosixPath

from arena.hosting.snapshot import CLUTTER

LANGUAGES = {
    "Python": (".py",),
    "JavaScript": (".js", ".mjs", ".cjs"),
    "Java": (".java",),
    "C or C++": (".c", ".cc", ".cpp", ".cxx"),
    "Go": (".go",),
    "Rust": (".rs",),
}
CODE_SUFFIXES = {
    *(suffix for suffixes in LANGUAGES.values() for suffix in suffixes),
    *(".sh", ".jar", ".ts", ".rb", ".pl", ".lua", ".hs", ".kt", ".cs", ".ml", ".jl", ".php"),
    *(".scala", ".swift", ".r", ".ipynb", ".exe"),
}
HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx")
MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
PROJECT_FILES = (*MAKEFILES, "Cargo.toml", "go.mod", "package.json")
DOCUMENT_SUFFIXES = {".pdf", ".md", ".rst", ".doc", ".docx", ".odt", ".rtf", ".html", ".pptx"}
ARCHIVE_ENDING = re.compile(r"(\.tar)?\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|zst|rar|7z)$", re.I)
# Zips by content, which are of use only as they are.
CONTAINER_SUFFIXES = {".jar", ".npz", ".pt", ".pth", ".keras", ".whl", ".pyz", ".xlsx", ".ods"}
# What editors keep beside the work, much of it copies of the work.
EDITORS_FOLDERS = {
    ".ipynb_checkpoints",
    ".virtual_documents",
    ".history",
    ".vs",
    ".spyproject",
    ".metadata",
    "CMakeFiles",
}
EDITORS_FILE = re.compile(
    r".+~|#.+#|\.#.+|\..+\.sw[a-p]|.+\.(py|js|java|c|cpp|go|rs|sh)\.(bak|orig|save)"
    r"|tempCodeRunnerFile(\.\w+)?"
)
TEST_NAME = re.compile(r"(^|/)(tests?/|[Tt]est(s?\.|[_A-Z])|conftest\.py)|([_.]test|Tests?)\.\w+$")


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def base_of(name: str) -> str:
    return name.rpartition("/")[2]


def is_clutter(part: str) -> bool:
    if part in EDITORS_FOLDERS or EDITORS_FILE.fullmatch(part):
        return True
    return part in CLUTTER or part == "desktop.ini" or part.startswith("._") or part[-4:] == ".pyc"


def is_document(name: str) -> bool:
    """Something for people or tools to read, which no bot needs."""
    prose = re.match(r"(readme|licen[cs]e|report|notes)(\.txt)?$|\.git", base_of(name), re.I)
    return bool(prose) or suffix_of(name) in DOCUMENT_SUFFIXES or name.startswith(".github/")


def is_code(name: str, data: bytes = b"") -> bool:
    named = suffix_of(name) in CODE_SUFFIXES or base_of(name) in PROJECT_FILES
    return named or data.startswith((b"#!", b"\x7fELF"))


def is_test(name: str) -> bool:
    return bool(TEST_NAME.search(name))
