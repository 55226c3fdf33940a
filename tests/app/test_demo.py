from tests.app.helpers import events, run


def test_the_demo_plays_rendered_throws_and_leaves_the_real_data_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    demo = run("demo", "--throws", 2, "--no-web", "--json")
    assert (demo.returncode, demo.stderr, list(tmp_path.iterdir())) == (0, "", [])
    assert [roll["player"] for roll in events(demo.stdout, "roll")] == ["Lions", "Dragons"]
