"""What people are shown of a lock."""

from xml.etree import ElementTree

import numpy as np
import pytest

import flipkit
from flipkit.model.errors import magnitude
from flipkit.views.geometry import geometry
from flipkit.views.svg import shades


def test_a_picture_has_its_names_and_steps_in_ink_that_nothing_covers():
    picture = ElementTree.fromstring(flipkit.draw(flipkit.solve(flipkit.load("sliders"), "3 3 4 4")))
    texts = {text.text for text in picture.findall(".//{*}text") if "stroke" not in text.attrib}
    assert {*"abcd", "In order: a b' d'", "A ' after a name is a backward press."} <= texts


@pytest.mark.parametrize("name", ["sliders", "rotating-cubes", "geared-lock"])
def test_a_row_is_straight_and_in_light_order(name):
    nodes = geometry(flipkit.load(name)).nodes
    assert len({node.y for node in nodes}) == 1 and sorted(nodes) == nodes
    assert {bool(node.track) for node in nodes} == {name == "sliders"}


@pytest.mark.parametrize("name", ["sliders", "orbix"])
def test_no_link_runs_under_a_light_or_out_of_the_picture(name):
    places, t = geometry(flipkit.load(name)), np.linspace(0, 1, 50)[:, None]
    curves = np.vstack([(1 - t) ** 2 * a + 2 * t * (1 - t) * via + t**2 * b for a, b, _, via in places.links])
    assert min(np.hypot(*(curves - node[:2]).T).min() for node in places.nodes) > 0.43
    assert ((curves > 0) & (curves < (places.width, places.height))).all()


def test_faces_are_named_and_white_is_white():
    picture = ElementTree.fromstring(flipkit.draw(flipkit.load("lights-out-cube")))
    assert {*"ULFRBD"} <= {text.text for text in picture.findall(".//{*}text")}
    assert shades(flipkit.load("flip-game"))[0][0] == "#ffffff"


def test_a_summary_does_not_call_the_closest_solved(run, folder):
    (folder / "pack.txt").write_text("10/00\n\n11/00\n")
    done = run("solve", "berlekamp", "pack.txt", "--size", "2", "--format", "pretty")
    assert "2 boards: 1 solved, 0 unsolvable, 1 out of reach.\nOut of reach: 1\n" in done.stdout


def test_a_switch_of_two_states_shows_how_often_it_is_pressed():
    result = flipkit.solve(flipkit.Puzzle.from_grid("1x2", quotas=[{"exactly": 3}]), "11")
    assert "3" in [text.text for text in ElementTree.fromstring(flipkit.draw(result)).findall(".//{*}text")]


def test_a_large_number_is_rounded_into_the_next_power():
    assert [magnitude(2**485), magnitude(2**100)] == ["about 1.0 x 10^146", "about 1.3 x 10^30"]
