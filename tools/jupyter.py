"""A real JupyterLab on loopback, and a notebook in it as Chromium shows it."""

import re
import sys

import nbformat
from playwright.sync_api import expect

from tools.server import Server

PATIENCE_MS = 180_000
TOKEN = "the-jupyter-token-of-the-tests"


def notebook_environment(folder):
    """It keeps `dashboards/host.ipynb` on loopback, and out of the checkout's data."""
    return {
        "HIDDENROLES_DATA": str(folder / "data"),
        "HIDDENROLES_ADDRESS": "127.0.0.1",
        "HIDDENROLES_PORT": "0",
    }


class JupyterLab(Server):
    """It serves `folder`, keeps its own files beside it, and asks no outside host for news."""

    def __init__(self, folder, env):
        home = folder.with_name(folder.name + "-jupyter")
        own = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        super().__init__(folder, env={name: str(home / name.lower()) for name in own} | env)
        settings = home / "jupyter_config_dir/lab/user-settings/@jupyterlab"
        news = settings / "apputils-extension/notification.jupyterlab-settings"
        news.parent.mkdir(parents=True)
        news.write_text('{"fetchNews": "false"}')
        self.command = [
            sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1",
            f"--port={self.port}", f"--ServerApp.root_dir={folder}",
            f"--IdentityProvider.token={TOKEN}",
            "--ServerApp.allow_remote_access=True", "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]  # fmt: skip

    def write(self, name, *cells):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        code = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=code, metadata=kernel), self.folder / name)

    def open(self, devices, name, init_script=""):
        workspace = re.sub(r"\W", "", name)
        url = f"{self.url}/lab/workspaces/{workspace}/tree/{name}?token={TOKEN}"
        page = devices.open("projector", viewport={"width": 1400, "height": 1000})
        page.add_init_script(init_script)
        page.goto(url)
        return Notebook(page)


class Notebook:
    def __init__(self, page):
        self.page, self.cells = page, page.locator(".jp-Notebook .jp-CodeCell")
        self.wait_until_idle()

    def wait_until_idle(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'",
            timeout=PATIENCE_MS,
        )

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)

    def start(self, number):
        """Start a code cell, counted from 0, and do not wait for it."""
        self.page.evaluate(
            """(number) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const code = notebook.widgets.filter((cell) => cell.model.type === "code");
                notebook.activeCellIndex = notebook.widgets.indexOf(code[number]);
                window.running = jupyterapp.commands.execute("notebook:run-cell");
            }""",
            number,
        )

    def wait(self):
        self.page.evaluate("running.then(() => null)")

    def run(self, *numbers):
        """Run these code cells. No output may be an error."""
        for number in numbers:
            self.start(number)
            self.wait()
        self.expect_no_error()

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(
            """jupyterapp.shell.currentWidget.content.widgets.every(
                ({ model }) => model.type !== "code" || model.executionState === "idle")""",
            timeout=PATIENCE_MS,
        )

    def expect_no_error(self):
        errors = "[data-mime-type='application/vnd.jupyter.stderr'], .jp-OutputArea .jp-mod-error"
        expect(self.page.locator(errors)).to_have_text([])

    def cell_types(self):
        return self.page.evaluate(
            "jupyterapp.shell.currentWidget.content.widgets.map((cell) => cell.model.type)"
        )

    def output(self, number):
        return self.cells.nth(number).locator(".jp-OutputArea")

    def save(self):
        self.command("docmanager:save")

    def reload(self):
        self.save()
        self.page.reload()
        self.wait_until_idle()

    def restart_kernel(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_until_idle()

    def shut_down(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
