"""The live stage, which the app, notebooks and saved pages share.

Python turns the controls' values into a `Frame`, a tree of parts. stage.js draws frames, and asks for the next.
"""
