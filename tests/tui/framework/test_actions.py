import pytest

from naysay.tui.framework.actions import Action, ActionOwner, handles, rebound

SAVE, OPEN = Action("save", "s", "", ""), Action("open", "o enter", "", "")


def test_a_key_with_no_declared_handler_fails_when_its_class_is_defined():
    with pytest.raises(TypeError, match="Editor has no method marked @handles\\('save'\\)"):

        class Editor(ActionOwner):
            ACTIONS = (SAVE,)

            def action_save(self):
                """Its name alone declares nothing."""


def test_a_subclass_inherits_handlers_and_replaces_one_without_changing_its_parent():
    class Parent(ActionOwner):
        @handles(SAVE)
        def write(self):
            return "parent saves"

        @handles("open")
        def read(self):
            return "parent opens"

    class Child(Parent):
        @handles(SAVE)
        def write_twice(self):
            return "child saves"

    assert [Child().handler_for(id)() for id in ("save", "open")] == ["child saves", "parent opens"]
    assert Parent().handler_for("save")() == "parent saves"
    assert Child().handler_for("close") is None


@pytest.mark.parametrize(
    ("bound", "keys"),
    [("Ctrl+N, o", ["ctrl+n o", "enter"]), (",", [",", "o enter"]), ("", ["", "o enter"])],
)
def test_a_users_key_replaces_the_default_and_is_taken_from_other_actions(bound, keys):
    assert [action.keys for action in rebound([SAVE, OPEN], {"save": bound})] == keys
