"""The editor's hint line: what can be done just now."""

from vwtui.ui.keys import with_keys
from vwtui.ui.virus.editor.controls import Controls

_CANCEL = " {editor.back} cancels."
_MODES = {
    "carry": "Move it with {sheet.arrows:the arrows} or the mouse. {sheet.press} puts it down."
    + _CANCEL,
    "supply": "Pick the cell that it supplies, or itself for none." + _CANCEL,
    "walk": "Pick where it walks to, or itself to stay put." + _CANCEL,
}
_SELECTED = (
    "Drag or {sheet.press} moves · {sheet.delete} deletes · {sheet.copy} copies · "
    "{sheet.team} team · {sheet.more}{sheet.fewer} viruses · Tab more"
)


def advice(controls: Controls) -> str:
    draft = controls.draft
    if controls.mode != "point":
        return with_keys(_MODES[controls.mode])
    if len(draft.teams) < 2:
        team = "Blue" if "Red" in draft.teams else "Red"
        twins = " The mirror adds the others." if draft.mirror > 1 else ""
        return with_keys(f"Click, or press {{sheet.press}}, to place {team}'s home.{twins}")
    if controls.selected is None:
        return with_keys(
            "Click, or press {sheet.press}, to place a cell. {sheet.next} selects one."
        )
    return with_keys(_SELECTED)
