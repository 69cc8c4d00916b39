"""What-if sliders. They follow a live agent until one of them is moved."""

from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QWidget,
)

from ...engine.brain.values import FAR
from ...model.considerations import Question
from ..controls import ElidedLabel
from ..fields.number import NumberField
from ..fields.slider import Slider
from ..plain import plain_label, tip
from .inputs import number_field
from .probe import Probe

STEPS = 200


class Sliders(QScrollArea):
    def __init__(self, probe: Probe) -> None:
        super().__init__(widgetResizable=True)
        self.probe = probe
        self.inputs: dict[Question, tuple[QSlider, NumberField]] = {}
        self.switches: dict[Question, QCheckBox] = {}
        self._built_for: list[tuple[Question, str]] | None = None
        self.setFrameShape(QScrollArea.Shape.NoFrame)

    def refresh(self) -> None:
        dials, answers = self.probe.dials, self.probe.answers
        if [(q, dial.label) for q, dial in dials.items()] != self._built_for:
            self._build()
        for question, (slider, field) in self.inputs.items():
            slider.blockSignals(True)
            slider.setValue(round(dials[question].place_of(answers[question]) * STEPS))
            slider.blockSignals(False)
            field.set_unit(dials[question].unit[:4])
            if not field.typing:
                near = abs(answers[question]) < FAR / 2
                field.set_value(float(f"{answers[question]:.4g}") if near else None)
        for question, box in self.switches.items():
            box.setChecked(bool(answers[question]))

    def _build(self) -> None:
        self._built_for = [(question, dial.label) for question, dial in self.probe.dials.items()]
        self.inputs, self.switches = {}, {}
        sheet = QWidget()
        grid = QGridLayout(sheet)
        grid.setContentsMargins(8, 4, 8, 4)
        grid.setVerticalSpacing(2)
        for line, (question, dial) in enumerate(self.probe.dials.items()):
            grid.addWidget(_caption(dial.label), line, 0)
            if question.kind == "input":
                for column, part in enumerate(self._input(question, dial.label), 1):
                    grid.addWidget(part, line, column)
            else:
                grid.addWidget(self._switch(question, dial.label), line, 1)
        if not self._built_for:
            grid.addWidget(
                plain_label("Each consideration's input gets a slider here.", "muted"), 0, 0, 1, 2
            )
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 2)
        grid.setRowStretch(grid.rowCount(), 1)
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(sheet)

    def _input(self, question: Question, label: str) -> tuple[QSlider, NumberField]:
        probe, slider = self.probe, Slider(label)
        slider.setRange(0, STEPS)
        slider.setPageStep(STEPS // 10)
        slider.sliderPressed.connect(lambda: probe.suppose({}))
        slider.valueChanged.connect(
            lambda step: probe.suppose({question: probe.dials[question].at(step / STEPS)})
        )
        field = number_field(label, lambda value: probe.suppose({question: value}))
        field.setPlaceholderText("far")
        field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0000 m") + 14)
        self.inputs[question] = slider, field
        return slider, field

    def _switch(self, question: Question, label: str) -> QCheckBox:
        box = self.switches[question] = QCheckBox()
        box.setAccessibleName(label)
        box.clicked.connect(lambda on: self.probe.suppose({question: float(on)}))
        return box


def _caption(text: str) -> QLabel:
    label = ElidedLabel(text)
    label.setToolTip(tip(text))
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label
