"""From an empty folder and the Linux starter to a logged roll, in Chromium."""

import os
from pathlib import Path

import numpy
from playwright.sync_api import expect

from benchmarks.first_roll import ROLL, Owner
from tests.web.browser import TABLET, chromium, visit  # noqa: F401


def test_an_owner_goes_from_the_download_to_a_verdict_and_a_logged_roll_with_no_typing(tmp_path, visit):  # noqa: F811
    page = visit("about:blank", TABLET, expected=["net::ERR_"])
    owner = Owner(page, tmp_path)
    # The starter's pip is real, but stays offline: it finds the libraries among those of the tests.
    path = os.pathsep.join([owner.webcams.environment["PYTHONPATH"], str(Path(numpy.__file__).parents[1])])
    rolls = owner.walk(PYTHONPATH=path, PIP_NO_INDEX="1", PIP_NO_BUILD_ISOLATION="false")
    assert [sorted(roll["faces"]) for roll in rolls] == [sorted(ROLL)]
    expect(page.locator(".path .done")).to_have_count(4)
    assert owner.goals["A verdict"][0] <= 6
