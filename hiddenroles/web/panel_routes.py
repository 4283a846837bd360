"""Panel's own routes, narrowed to what our pages use."""

from bokeh.server.urls import per_app_patterns
from panel.io.server import DocHandler, WSHandler
from tornado.web import HTTPError


class OwnSessionPage(DocHandler):
    """Bokeh lets a link name the session, and whoever made that link would share the host's."""

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'")

    async def prepare(self) -> None:
        names = (*self.request.arguments, *self.request.headers)
        if any(name.lower().startswith("bokeh-") for name in names):
            raise HTTPError(403)
        await super().prepare()  # type: ignore[no-untyped-call]


def narrow_panel_routes() -> None:
    """Call it before the server is made. The routes for embedding in other sites go."""
    per_app_patterns[:] = [("/ws", WSHandler), ("/?", OwnSessionPage)]
