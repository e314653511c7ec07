"""The extension for Sphinx. It draws each hoplab block with Node while the site is built."""

import json
import shutil
import subprocess
from pathlib import Path

from docutils import nodes, utils
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

PLUGINS = Path(__file__).resolve().parent
LOGGER = logging.getLogger(__name__)


class Hoplab(SphinxDirective):
    """`.. hoplab:: WORDS`. MyST reads a fenced block as this, too."""

    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True

    def run(self):
        text, words = "\n".join(self.content), " ".join(self.arguments)
        block = nodes.literal_block(text, text, language="hoplab", hoplab_words=words)
        self.set_source_info(block)
        return [block]


def draw(app, block):
    """Gives the answer of sphinx.js for one block."""
    file, line = utils.get_source_line(block)
    lines = block.astext().split("\n")
    request = {
        "block": {"lines": ["", *lines], "line": line or 1, "files": [str(Path(file).resolve())]},
        "words": block.get("hoplab_words", ""),
        "home": app.config.hoplab_home,
    }
    node = shutil.which("node")
    if not node:
        return {"error": f"{file}:{line}: drawing a hoplab block needs Node.js 20 or later on PATH"}
    command = [node, PLUGINS / "sphinx.js"]
    return json.loads(subprocess.check_output(command, input=json.dumps(request), encoding="utf-8"))


def draw_blocks(app, doctree):
    for block in doctree.findall(nodes.literal_block):
        if block.get("language") != "hoplab":
            continue
        # For LaTeX and the other builders that show the text. Pygments knows no hoplab.
        block["language"] = "text"
        answer = draw(app, block)
        if "error" in answer:
            block["hoplab_error"] = answer["error"]
            app.env.note_reread()
            continue
        block["hoplab_html"] = f"<div>{answer['html']}</div>"
        if "src" in answer:
            app.env.note_dependency(answer["src"])


def is_site(app):
    return app.builder.format == "html" and not app.builder.name.startswith("epub")


def place_diagrams(app, doctree, _name):
    for block in list(doctree.findall(nodes.literal_block)):
        if "hoplab_error" in block:
            # Sphinx would present an exception as a crash, with a plea to report it.
            LOGGER.error(block["hoplab_error"])
            app.statuscode = 1
        elif "hoplab_html" in block and is_site(app):
            block.replace_self(nodes.raw("", block["hoplab_html"], format="html"))


def add_script(app, _name, _template, context, _doctree):
    if "<hop-lab" in context.get("body", ""):
        app.add_js_file("hoplab/hoplab.js", type="module")


def copy_package(app, error):
    if not error and is_site(app):
        # MyST would take the README for a page, where the output is within the source folder.
        ignored = shutil.ignore_patterns("plugins", "README.md")
        target = Path(app.outdir, "_static", "hoplab")
        shutil.copytree(PLUGINS.parent, target, ignore=ignored, dirs_exist_ok=True)


def configure(_app, config):
    # The package has a README, which is no page of the site.
    config.exclude_patterns = [*config.exclude_patterns, "node_modules/hoplab"]
    # MyST would drop the words after a fence's language.
    if "myst_fence_as_directive" in config:
        config.myst_fence_as_directive = {*config.myst_fence_as_directive, "hoplab"}


def setup(app):
    app.add_directive("hoplab", Hoplab)
    app.add_config_value("hoplab_home", "", "env")
    app.connect("config-inited", configure)
    app.connect("doctree-read", draw_blocks)
    app.connect("doctree-resolved", place_diagrams)
    app.connect("html-page-context", add_script)
    app.connect("build-finished", copy_package)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
