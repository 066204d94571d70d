"""The site that scripts/docs builds. Its pages are the Markdown files that a clone has."""

import re
import shutil
from pathlib import Path

from sphinx.application import Sphinx

project = html_title = "hallucibot-guard"
extensions = ["myst_parser"]
html_theme = "furo"
html_show_copyright = html_copy_source = False
myst_heading_anchors = 3
smartquotes = False  # It would turn an option's two hyphens into a dash.
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**", "examples/*.md", "**/MODEL_CARD.md"]
exclude_patterns = [".*", "site", "runs", "dist", "tests"]


def _add_sidebar(app: Sphinx, name: str, source: list[str]) -> None:
    """It follows the groups of docs/README.md, so a page that is not listed there is an error."""
    if name != root_doc:
        return
    source[0] += "\n```{toctree}\n:hidden:\ndocs/README\n```\n"
    for group in (app.confdir / "README.md").read_text("utf-8").split("\n## ")[1:]:
        pages = "\n".join(f"docs/{page}" for page in re.findall(r"\]\((\S+)\.md\)", group))
        caption = group.partition("\n")[0]
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{pages}\n```\n"


def _add_home(app: Sphinx, error: Exception | None) -> None:
    if not error:
        shutil.copy(Path(app.outdir, f"{root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_sidebar)
    app.connect("build-finished", _add_home)
