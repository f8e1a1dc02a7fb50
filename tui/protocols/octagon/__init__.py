"""The Octagon's own view: the position matrix, and what each seat has been shown."""

from naysay.tui.protocols.octagon.matrix import MatrixView

VIEW = MatrixView
