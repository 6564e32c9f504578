import pytest

from arena.decoding import reading_of

NAMES = ["Zoë", "é", "€5", "Šimon Žák", "“q”", "a\xa0b", "±½", "Студент", "学生", "😀", "plain"]
FILES = [
    'seed="{}"',
    '# encoding: cp1252\nrun = "node {}.js"\r\n',
    "match;bot;rank\r\n1;{};1\r\n",
    "match,bot,rank\n" + "1,a,1\n1,b,2\n" * 3000 + "2,{},1\n",
]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_short_and_long_files_read_as_they_were_saved(encoding):
    for text in (file.format(name) for file in FILES for name in NAMES):
        if text.encode(encoding, "ignore").decode(encoding) == text:
            assert str(reading_of(text.encode(encoding))) == text
