"""Import reads code as its compiler would: under its own name, in any encoding, less comments."""

import shutil
import subprocess

import pytest
from downloads import CODE, zipped

from arena.hosting.manifest import read_manifest
from arena.intake.expectations import Expectations
from arena.intake.importing import import_submissions
from arena.intake.lexing import tokens_of

pytestmark = pytest.mark.usefixtures("reading_in_process")

BOT = CODE["first"]
UUID = "0b9c1f52-6f0e-4c53-9a57-3d2f7a1c8e44"
C_MAIN = "int main(void) { return 0; }\n"


@pytest.fixture
def take(here):
    def taken(files, canvas=False):
        start = "lee_4001_9{:04}_" if canvas else "Lee_1_assignsubmission_file/"
        entries = {start.format(n) + name: data for n, (name, data) in enumerate(files.items())}
        (here / "in.zip").write_bytes(zipped(entries))
        (row,) = import_submissions(here / "in.zip", here / "out", Expectations(), print)
        return row.entrant, here / "out" / (row.entrant.folder or "")

    return taken


def test_tokens_keep_their_lines_and_lose_their_comments():
    tokens = tokens_of("a.c", '#include <a.h>\n/* x\ny */ int a = 1; // z\nf("//");')
    assert "".join(t.text for t in tokens) == '#include <a.h>\n\n int a = 1; \nf("//");\n'
    assert [(t.text, t.line) for t in tokens if t.kind == "name"] == [("a", 3), ("f", 4)]


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"main.c": C_MAIN, "pick.c": "/* from main() { */ int f() {}"}, "main.c pick.c"),
        ({"a.c": C_MAIN, "b.c": 'char *s = "main() {";\n#if 0\nint main() {}\n#endif'}, "a.c b.c"),
        ({"a.cpp": C_MAIN, "b.cpp": 'auto s = R"(\nmain() {)"; void f() { g.main(); }'}, "p b.cpp"),
        ({"a.c": f"// no zmq.h or ARENA_ENDPOINT\n{C_MAIN}"}, "-lm ./arena-bot stdio"),
        (
            {"a.c": '#include <zmq.h>\nint main() { getenv("ARENA_ENDPOINT"); }'},
            "q ./arena-bot ipc",
        ),
        ({"a.c": 'int main() { puts("needs no ARENA_ENDPOINT"); }'}, "stdio"),
        ({"A.java": "/*\npackage x;\n*/ void main() {}", "B.java": "// void main("}, "classes A "),
        ({"a.go": "func main() {}", "b.go": "var s = `\nfunc main() {`"}, "a.go b.go"),
        ({"a.rs": "fn main() {}", "b.rs": "/// fn main() {}\n/* /* */ fn main() */"}, "bot a.rs"),
        ({"a.js": "require('./b')", "b.js": "// require('./a')\nlog('./a')"}, "node a.js"),
        ({"a.js": "require(join(__dirname, './b.js'))", "b.js": ""}, "node a.js"),
        ({"a.c": "int main(n, v) int n; char **v; {}"}, "./arena-bot stdio"),
        ({"a.mjs": 'import {x} from "./b.mjs"', "b.mjs": ""}, "node a.mjs"),
        ({"a.js": "connect(process.env.ARENA_ENDPOINT)"}, "a.js ipc"),
        ({"Makefile": "P = me # ours\nall:\n\tcc -o $(P) a.c\n# cc -o old a.c\n"}, "./me"),
        ({"run.sh": "# not python\n./x", "tool.py": ""}, "bash run.sh stdio"),
        ({"run.sh": '#!/bin/sh\n./x "--at $ARENA_ENDPOINT now"'}, "run.sh ipc"),
        ({"a.py": '# no ARENA_ENDPOINT\nprint("hello", input())'}, "a.py stdio"),
        ({"a.py": BOT, "b.py": '"""Use:\nimport a\n"""\n# ARENA_ENDPOINT'}, "python a.py"),
        ({"a.py": f"import b\n{BOT}", "b.py": f'"""\nimport a\n"""\n{BOT}'}, "python a.py"),
    ],
)
def test_comments_and_strings_are_not_code(take, files, command):
    entrant, folder = take(files)
    assert entrant.reason == ""
    manifest = read_manifest(folder / "bot.toml")
    assert command in " ".join([*manifest.build, *manifest.run, manifest.transport])


@pytest.mark.parametrize(
    "copy",
    [
        ".ipynb_checkpoints/mybot-checkpoint.py",
        ".history/mybot_2024.py",
        "tempCodeRunnerFile.py",
        "mybot.py~",
        "#mybot.py#",
        "mybot.py.bak",
    ],
)
def test_an_editors_copy_is_clutter(take, copy):
    entrant, folder = take({"mybot.py": BOT, copy: BOT})
    assert (entrant.verdict, len(list(folder.iterdir()))) == ("ready", 2)


@pytest.mark.parametrize("name", ["bot.py~", "bot.pyc"])
def test_a_student_who_hands_in_only_clutter_is_not_lost(take, name):
    assert take({name: BOT}, canvas=True)[0].verdict == "empty"


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"bot-2.py": "import helper", f"helper-{UUID}.py": BOT}, "bot.py helper.py"),
        ({"bot.py": BOT, "weights-1.v2.json": "1"}, "bot.py weights.v2.json"),
        ({"bot.py": BOT, "weights.v2-1.json": "1"}, "bot.py weights.v2.json"),
        ({"bot.py": f"open('net-2.bin')\n{BOT}", "net-2-1.bin": "1"}, "bot.py net-2.bin"),
        ({"bot.py": f"open('net-2.bin')\n{BOT}", "net-2.bin": "1"}, "bot.py net-2.bin"),
        ({"bot.py": BOT, "w-1-1.bin": "1", "w-2-1.bin": "2"}, "bot.py w-1.bin w-2.bin"),
        (
            {"bot.py": "import a", "a-1.py": f"# a-1.py\n{BOT}", "x.md": "a-1.py"},
            "a.py bot.py x.md",
        ),
        ({"bot.js": "require('./step-1')", "step-1.js": ""}, "bot.js step-1.js"),
        ({f"bot-{UUID}.toml": 'run = "python a.py"', "a-7.py": BOT}, "a.py"),
    ],
)
def test_a_resubmitted_file_gets_its_name_back(take, files, names):
    entrant, folder = take(files, canvas=True)
    found = sorted(path.name for path in folder.iterdir() if path.name != "bot.toml")
    assert (entrant.verdict, found) == ("ready", names.split())


def test_each_of_a_series_keeps_its_number(take):
    _, folder = take({"bot.py": BOT, "w-1.bin": "1", "w-2.bin": "2"}, canvas=True)
    assert [(folder / f"w-{n}.bin").read_text() for n in "12"] == ["1", "2"]


PROGRAMS = {
    "bot.py": "# café\r\ndef move(turn):\r\n    return 0\r\nprint('é' and 'ran')\r\n",
    "a.c": '// café\r\n#include <stdio.h>\r\nint main() { puts("ran"); }\r\n',
    "a.js": "// café\r\nconsole.log('ran')\r\n",
    "run.sh": "#!/bin/sh\r\n# café\r\necho ran\r\n",
    "A.java": "// café\r\nclass A { public static void main(String[] a) {"
    'System.out.print("ran"); } }',
    "a.go": '// café\r\npackage main\r\nimport "fmt"\r\nfunc main() { fmt.Print("ran") }',
    "a.rs": '// café\r\nfn main() { print!("ran"); }\r\n',
}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_wide_source_becomes_utf_8_and_data_stays(take, name, encoding):
    entrant, folder = take({name: PROGRAMS[name].encode(encoding), "a.txt": "ab".encode(encoding)})
    assert entrant.verdict == "ready"
    assert (folder / name).read_text("utf-8") == PROGRAMS[name].replace("\r", "")
    assert (folder / "a.txt").read_bytes() == "ab".encode(encoding)


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_what_notepad_saves_builds_and_runs(take, name, encoding):
    _, folder = take({name: PROGRAMS[name].encode(encoding)})
    manifest = read_manifest(folder / "bot.toml")
    run = ["python3" if word == "python" else word for word in manifest.run]
    if (tool := (manifest.build or run)[0]) != "./run.sh" and not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    if manifest.build:
        subprocess.run(manifest.build, cwd=folder, check=True, timeout=120)
    assert subprocess.check_output(run, cwd=folder, timeout=60).strip() == b"ran"


def test_python_that_declares_its_encoding_stays_as_it_is(take):
    source = f"# coding: cp1251\n# бот\n{BOT}".encode("cp1251")
    assert (take({"bot.py": source})[1] / "bot.py").read_bytes() == source


@pytest.mark.parametrize("data", [rb"{\rtf1\ansi int main() {}}", C_MAIN.encode("utf-16")[:-1]])
@pytest.mark.parametrize("name", ["bot.py", "bot.c"])
def test_what_cannot_be_converted_is_told_how_to_be_saved(take, name, data):
    assert "Save it as plain text, with the encoding UTF-8" in take({name: data})[0].reason
