"""Charts in notebooks."""


class Charted:
    """Shows its chart when it is the value of a notebook cell."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        # The one import that points upward. It is made only here, so that the library starts without the renderers.
        from oddsmith.render.notebook import as_notebook_html

        return as_notebook_html(self)
