"""The quick trials of benchmarks.limits."""

import shutil

import pytest

from benchmarks.limits.commands import QUICK
from benchmarks.limits.pages import try_pages

pytestmark = pytest.mark.skipif(not shutil.which("prlimit"), reason="needs Linux's prlimit")


@pytest.mark.parametrize("name", QUICK)
def test_under_a_cap_each_limit_works_or_is_refused_in_one_line(tmp_path, name):
    passed, ending = QUICK[name].run(tmp_path)
    assert passed, ending


def test_under_a_cap_the_pages_refuse_what_is_too_much_and_still_take_a_roll(tmp_path):
    statuses, ending = try_pages(tmp_path)
    assert {name: status for name, (status, wanted) in statuses.items() if status != wanted} == {}
    assert ending.status == 0
