"""The Explorer of `archive.dashboard()`, driven with no browser."""

import json
import re
from html import unescape

import panel as pn
from panel.models.esm import DataEvent

import hiddenroles
from hiddenroles.web.components.widgets import Markup


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def from_browser(component, message):
    component._process_event(DataEvent(None, message))


class NotebookExplorer:
    """It sees the open dialog, or else the open tab."""

    def __init__(self, archive):
        self.screen, self.refusals = archive.dashboard(), []
        self.tabs = self.screen.select(pn.Tabs)[0]
        self.screen.tell = lambda message=None, **told: message and self.refusals.append(message)

    def open(self, tab):
        self.tabs.active = self.tabs._names.index(tab)
        return self

    def report_zone(self, zone):
        from_browser(self.screen.parts[-1], zone)

    def select(self, kind):
        dialog = self.screen.parts[1]
        return (dialog.body if dialog.showing else self.tabs[self.tabs.active]).select(kind)

    def widget(self, label):
        return next(each for each in self.select(pn.widgets.Widget) if each.label == label)

    def choose(self, label, option):
        widget = self.widget(label)
        widget.value = widget.options[option]

    def buttons(self):
        """The command of each button that a template has drawn, by its label."""
        found = re.findall(r"<button([^>]*data-send=\"([^\"]*)\"[^>]*)>(.*?)</button>", self.html)
        return {
            words(next(iter(re.findall('aria-label="([^"]*)"', tag)), text)): unescape(command)
            for tag, command, text in found
        }

    def tap(self, label):
        if command := self.buttons().get(label):
            from_browser(self.screen, json.loads(command) | {"stamp": ""})
        else:
            self.widget(label).clicks += 1

    @property
    def html(self):
        return " ".join(each.html for each in self.select(Markup)).replace("\n", " ")

    @property
    def text(self):
        return words(self.html)

    @property
    def table(self):
        return self.select(pn.widgets.Tabulator)[0].value

    def python(self):
        (code,) = re.findall(r"<code>(hiddenroles\..*?)</code>", self.html)
        return eval(unescape(code), {"hiddenroles": hiddenroles})
