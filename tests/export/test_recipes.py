"""Each recipe in its tiny form, and which steps are run again."""

import pytest
from pdfs import SAMPLE

import edgelayout
from edgelayout.regions.tables import model as table_network
from edgelayout.structure import network as structure_network
from edgelayout.structure import running
from edgelayout.structure.paper import network as paper_network
from export.recipes import runner
from export.recipes.__main__ import main
from export.recipes.book import Book

MODELS = sorted(folder.name for folder in table_network.FOLDER.parent.iterdir())
HELPERS = {"tables": table_network, "structure": structure_network, "paper": paper_network, "running": running}
RECIPE = """
sources.raw = {holds = "pages", url = "a shelf", version = "1"}
steps."part-%" = "cut @raw --part % --size $size"
steps.whole = "join @part-1 @part-2"
"""


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_the_tiny_recipe_of_each_shipped_model_makes_a_folder_that_the_sdk_runs(name, work, monkeypatch):
    main([name, "--tiny", "--work", str(work)])
    folder, shipped = work / "tiny" / name, table_network.FOLDER.with_name(name)
    assert {file.name for file in folder.iterdir()} == {file.name for file in shipped.iterdir()} - {"README.md"}
    if helper := HELPERS.get(name):
        monkeypatch.setattr(helper, "FOLDER", folder)
    model = "h-vila" if name == "paper" else "glam" if helper else folder
    document = edgelayout.analyze(SAMPLE, model=model, pages=[0])
    [page] = document.pages
    assert len(document.to_text().split()) > 100
    assert len(page.words) > 100 and all(word.role for word in page.words) == str(model).endswith("vila")
    assert name != "paper" or document.paper.title
    assert name != "tables" or [region for region in page.regions if region.table and len(region.table.cells) > 3]


def test_the_full_recipes_begin_from_all_the_named_sources():
    book = Book.read()
    assert {step.name for step in book.plan(MODELS) if not step.inputs} == book.sources.keys()


def test_only_steps_that_are_unfinished_or_out_of_date_are_run(tmp_path, monkeypatch):
    def make(size=1, fail=None):
        def execute(*words):
            if words[0] == fail:
                raise KeyboardInterrupt
            done.append(words[-3] if words[0] == "cut" else words[0])

        done = []
        monkeypatch.setattr(runner, "_execute", execute)
        (tmp_path / "recipe.toml").write_text(f'{RECIPE}values.size = "{size}"')
        runner.Runner(tmp_path / "work", tmp_path).run(Book.read(tmp_path).plan(["whole"]))
        return done

    with pytest.raises(SystemExit, match="must hold pages; a shelf"):
        make()
    (tmp_path / "raw").mkdir()
    with pytest.raises(KeyboardInterrupt):
        make(fail="join")
    (state := tmp_path / "work/whole/state").touch()
    assert (make(), make(), state.exists()) == (["join"], [], True)
    (tmp_path / "work/part-2").rmdir()
    assert (make(), state.exists()) == (["2", "join"], False)
    assert make(size=2) == ["1", "2", "join"]
    (tmp_path / "work/whole.json").unlink()
    with pytest.raises(SystemExit, match="not made by a recipe"):
        make(size=2)
