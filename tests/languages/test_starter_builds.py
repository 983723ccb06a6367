"""What the Java and C starters' builds take in."""

import subprocess

from hushroom.commands.new import write_starter
from hushroom.submissions.manifest import read_manifest
from tests.languages.toolchains import require_language
from tests.support import write


def build_and_run(folder, **options):
    manifest = read_manifest((folder / "bot.toml").read_bytes())
    subprocess.run(manifest.build, cwd=folder, check=True)
    return subprocess.check_output(manifest.run, cwd=folder, text=True, **options)


def test_java_takes_jars_and_sends_arrays_as_lists(tmp_path, monkeypatch):
    require_language("java")
    main_file = write_starter(tmp_path / "bot", "escape", "java")
    write(tmp_path / "Dice.java", "public class Dice { static int[][] rolls = {{1, 2}, {}}; }")
    (tmp_path / "bot/lib").mkdir()
    pack = "javac Dice.java && jar cf bot/lib/dice.jar Dice.class"
    subprocess.run(pack, shell=True, cwd=tmp_path, check=True)
    main_file.write_text("""
        public class MyBot extends hushroom.Bot {
            protected String game() { return "any"; }
            protected Object act(java.util.Map<String, Object> request) {
                return new Object[] {Dice.rolls, new String[] {"TH", null}, new boolean[] {true}};
            }
            public static void main(String[] arguments) { run(MyBot::new); }
        }""")
    monkeypatch.setenv("HUSHROOM_TOKEN", "t")
    messages = '{"type":"start","game":"any","seed":1}\n{"type":"act","id":1}\n'
    assert '"move":[[[1,2],[]],["TH",null],[true]]' in build_and_run(
        main_file.parent, input=messages
    )


def test_c_compiles_subfolders(tmp_path):
    require_language("c")
    main_file = write_starter(tmp_path, "escape", "c")
    main_file.write_text('#include <stdio.h>\n#include "a.h"\nint main() { printf("%d", a()); }')
    write(tmp_path / "include/a.h", "int a(void);")
    write(tmp_path / "my src/bot.c", '#include "hushroom.h"\nint b(); int a() { return 7 * b(); }')
    write(tmp_path / "my src/deep/b.cc", 'extern "C" int b() { return 6; }')
    write(tmp_path / "tools/train.c", "int main() { return 1; }")
    write(tmp_path / "tests/a.c", "#include <no_such_framework.h>")
    assert build_and_run(tmp_path) == "42"
