"""The `flipkit` command: its subcommands, and how each way of ending becomes an exit code."""

import dataclasses
import errno
import inspect
import os
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

import flipkit
from flipkit.cli.console import Exit, note, reopen_output
from flipkit.model.check import WrongAnswer
from flipkit.model.errors import PuzzleError

# For each subcommand: its function, as module.name within this folder, and then the examples that its help shows.
COMMANDS = {
    "solve": (
        "solving.solve",
        "pilots --board=-+--/----/----/-+--",
        "lights-out --size 39x39 --board 1 --format grid",
        "sliders --board '6 5 6 0'",
        "lights-out --board 10000/00000/00000/00000/00000 --closest",
        "my-puzzle.yaml levels.txt --format json",
    ),
    "explain": (
        "explaining.explain",
        "pilots --board=-+--/----/----/-+--",
        "lights-out --board 1",
        "lights-out --board 1 --backend sat",
    ),
    "crosscheck": ("judging.crosscheck", "lights-out --random 10 --seed 1"),
    "verify": ("judging.verify", "pilots boards.txt --presses answers.txt --exact"),
    "analyze": ("analysis.analyze", "lights-out --distances", "lights-out --graph petersen_graph"),
    "generate": (
        "designing.generate",
        "lights-out --par 8..10 --unique --count 5 --seed 1",
        "lights-out --par 1..15 --count 100 --spread",
    ),
    "draw": ("designing.draw", "lights-out --board 1 -o all-on.svg"),
    "export": (
        "designing.export",
        "lights-out --board 1 --to wcnf -o all-on.wcnf",
        "lights-out --board 1 --to proof -o proof.json",
        "orbix --to graphml",
        "lights-out --to json -o tables.json",
    ),
    "play": ("browsing.play", "", "lights-out", "arrow-hex --port 8000 --no-browser"),
    "site": ("browsing.site", "www/solver", "www/door door.yaml"),
    "list": ("browsing.list_puzzles",),
}


class _BareFlags:
    """A flag takes no value, but typer's help shows `<bool>` for one unless it has a metavar."""

    def get_params(self, context: Any) -> Any:
        parameters = super().get_params(context)  # type: ignore[misc]
        for parameter in parameters:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return parameters


class _Command(_BareFlags, TyperCommand):
    pass


class _Group(_BareFlags, TyperGroup):
    pass


def _show_version(asked: bool) -> None:
    if asked:
        print(f"flipkit {flipkit.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def application(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    """The command with these subcommands. Only their modules are imported."""
    app = typer.Typer(
        cls=_Group,
        callback=_options,
        help="Find the fewest presses for Lights Out and every other toggle puzzle, with proof.",
        epilog="Try: flipkit solve pilots --board=-+--/----/----/-+--\n\n"
        "Exit codes: 0 solved, 2 bad input, 3 unsolvable, 4 a limit was hit, 5 a disagreement or a bad verdict.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for name in commands:
        path, *examples = COMMANDS[name]
        module, function = path.split(".")
        _add(app, name, getattr(import_module(f"{__package__}.{module}"), function), examples)
    return app


def _add(app: typer.Typer, name: str, function: Callable[..., Exit], examples: list[str]) -> None:
    """Add a command. A parameter that is a dataclass stands for its fields, so that commands can share options.

    Typer reads options from a signature. So it is given a wrapper whose signature has the fields spread out, and which
    gathers their values back into the dataclasses.
    """
    parameters: list[inspect.Parameter] = []
    groups: dict[str, Any] = {}  # the dataclass of each parameter that has one
    for parameter in inspect.signature(function).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            parameters += inspect.signature(groups[parameter.name]).parameters.values()
        else:
            parameters.append(parameter)

    def command(**values: Any) -> None:
        for key, group in groups.items():
            values[key] = group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})
        raise typer.Exit(_guarded(lambda: function(**values)))

    keyword_only = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__signature__ = inspect.Signature(keyword_only)  # type: ignore[attr-defined]
    epilog = None
    if examples:
        epilog = "\n\n".join(["Examples:", *(f"flipkit {name} {example}".strip() for example in examples)])
    app.command(name, cls=_Command, help=function.__doc__, epilog=epilog)(command)


def run() -> int:
    """Run the process's command line, and give its exit code once all output is written."""
    reopen_output()
    return _guarded(_dispatch)


def _dispatch() -> int:
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    app = application(named or COMMANDS)  # to set up the others would take as long as a small solve
    try:
        app(prog_name="flipkit", windows_expand_args=False)  # ? and * are cells, not patterns of file names
    except SystemExit as end:
        if isinstance(end.__context__, BrokenPipeError):  # while it writes help, typer makes this exit 1
            raise end.__context__ from None
        return int(end.code or 0)
    return Exit.OK


def _guarded(command: Callable[[], int]) -> int:
    """Run the command and flush its output. Turn each expected exception into a message and an exit code."""
    try:
        try:
            return command()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except PuzzleError as error:
        note(f"error: {error}")
        return Exit.BAD_INPUT
    except WrongAnswer as error:
        note(f"error: {error}. This is a fault in flipkit; please report it with the puzzle and the board")
        return Exit.FAULT
    except MemoryError:
        note("error: this puzzle needs more memory than the machine has")
        return Exit.BAD_INPUT
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries the write again at exit
        if isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL):
            return Exit.CLOSED_PIPE
        note(f"error: {error}")
        return Exit.BAD_INPUT
