"""What people are shown of a lock."""

from xml.etree import ElementTree

import flipkit


def test_a_picture_has_its_names_and_steps_in_ink_that_nothing_covers():
    picture = ElementTree.fromstring(flipkit.draw(flipkit.solve(flipkit.load("sliders"), "3 3 4 4")))
    texts = {text.text for text in picture.findall(".//{*}text") if "stroke" not in text.attrib}
    assert {*"abcd", "In order: a b' d'", "A ' after a name is a backward press."} <= texts


def test_a_summary_does_not_call_the_closest_solved(run, folder):
    (folder / "pack.txt").write_text("10/00\n\n11/00\n")
    done = run("solve", "berlekamp", "pack.txt", "--size", "2", "--format", "pretty")
    assert "2 boards: 1 solved, 0 unsolvable, 1 out of reach.\nOut of reach: 1\n" in done.stdout
