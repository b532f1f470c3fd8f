from unittest.mock import patch

from dectree.pipeline.uploads import Upload
from dectree.ui.classes.workspace import Workspace
from dectree.ui.classroom import controls
from tests.pages import page_of, run


def test_iris_is_taught_with_its_petals_and_the_class_keeps_its_guards(shared):
    space = Workspace()
    space.files["past"] = (Upload("iris.csv", (shared / "data/uci/iris.csv").read_bytes()),)
    before = space.settings
    with patch.object(controls, "_board") as board, patch.object(controls, "_stepper"):
        app = page_of("classroom", space)
        assert "petalwidth" not in board.call_args.kwargs["data"]["html"]
        run(next(toggle for toggle in app.toggle if "petalwidth" in toggle.label).set_value(True))
        assert "petalwidth" in board.call_args.kwargs["data"]["html"]
        run(app.segmented_control(key="lesson-topic").set_value("You choose"))
    assert "Use as the current model" not in [button.label for button in app.button]
    assert space.settings == before
