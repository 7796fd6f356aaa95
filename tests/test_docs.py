"""The examples in the README and docs/ run, and print what they show."""

import doctest
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.locks import sizes

import flipkit
from flipkit.model.labels import name_of

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def output_of(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "COLUMNS": "120", "PYTHONUTF8": "1"}
    done = subprocess.run(["bash", "-c", command], env=environment, input="", capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr
    return "".join(f"{line.rstrip()}\n" for line in done.stdout.splitlines())


def save_files(text):
    for name, content in re.findall(r"Save\s+this\s+as\s+`(\S+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(content, "utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_commands(page, folder):
    text = page.read_text("utf-8")
    save_files(text)
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, shown = example.split("\n", 1)
            assert output_of(command) == shown


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```pycon" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_python(page):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


PLAYER = """
const { tables, boards, steps, states } = JSON.parse(require("fs").readFileSync(0, "utf-8"));
console.log(JSON.stringify(boards.map((board) => {
  const presses = [];
  for (let next; (next = hint(tables, board)); ) {
    presses.push(next.backward ? `${next.name}'` : next.name);
    const sign = next.backward ? -1 : 1;
    board = board.map((state, at) => (state + sign * steps[next.name][at] + 256 * states[at]) % states[at]);
  }
  return solve(tables, board) && presses;
})));
"""


@pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="needs Node.js")
@pytest.mark.parametrize(
    "puzzle",
    [
        *map(flipkit.load, ["pilots", "lights-out", "lights-out-2000", "flip-game", "rotating-cubes", "merlin"]),
        flipkit.Puzzle.from_grid(
            3, states=12, stencil=".2./232/.4.", reversible=True, locked=["1,1"], costs={"2,2": 3}
        ),
        flipkit.Puzzle.from_switches(
            {"p": ["a"], "q": {"a": 1, "b": 2}}, states=[4, 6], reversible=True, goal=[None, 2]
        ),
    ],
    ids=repr,
)
def test_a_player_who_follows_the_hints_of_the_recipe_wins_at_par(folder, puzzle):
    save_files((ROOT / "docs" / "recipes.md").read_text("utf-8"))
    boards = list(flipkit.random_boards(puzzle, 10, seed=1))
    steps = {
        name_of(switch): [puzzle.graph[switch].get(light, {"step": 0})["step"] for light in puzzle.lights]
        for switch in puzzle.switches
    }
    tables = json.loads(flipkit.export(puzzle, to="json"))
    game = json.dumps({"tables": tables, "boards": list(map(list, boards)), "steps": steps, "states": sizes(puzzle)})
    script = Path("hint.js").read_text("utf-8") + PLAYER
    played = json.loads(subprocess.check_output(["node", "-e", script], input=game, text=True))
    assert {flipkit.verify(puzzle, *each).status for each in zip(boards, played, strict=True)} == {"cheapest"}


def test_the_first_screen():
    command, shown = re.search(
        r"\.venv/bin/(flipkit .*?)\n```\n\n```text\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL
    ).groups()
    assert output_of(f"{command} --format pretty") == shown


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    assert links
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


def test_the_api_page_names_everything_public():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in flipkit.__all__ if not re.search(rf"`{name}\b", text)] == []


def public_objects():
    """Every name in `flipkit.__all__`, and the public methods of the classes among them."""
    for name in flipkit.__all__:
        yield name, (value := getattr(flipkit, name))
        for attribute in vars(value) if inspect.isclass(value) else ():
            member = getattr(value, attribute, None)
            if not attribute.startswith("_") and (inspect.isfunction(member) or inspect.ismethod(member)):
                yield f"{name}.{attribute}", member


@pytest.mark.parametrize(("name", "value"), list(public_objects()), ids=[name for name, _ in public_objects()])
def test_a_public_docstring_names_every_parameter_and_has_an_example_that_runs(folder, name, value):
    text = inspect.getdoc(value)
    if inspect.isroutine(value):
        assert [each for each in inspect.signature(value).parameters if each != "self" and f"{each}:" not in text] == []
    example = doctest.DocTestParser().get_doctest(text, {"flipkit": flipkit}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
