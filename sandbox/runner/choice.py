"""Picks the lightest template that is sure to give the same result as the full one: light ones fork faster."""

import re

from sandbox.inside.libraries import STANDARD
from sandbox.protocol import Job

# The templates are listed from the lightest up. The operator's extra libraries join the last one.
TEMPLATES = (("numpy",), ("numpy", "pandas"), ("numpy", "pandas", "scipy", "sklearn", "matplotlib"))
FULL = len(TEMPLATES) - 1

# The text is searched, not parsed: parsing untrusted code belongs in the sandbox.
_IMPORT = re.compile(
    r"^[ \t]*+(?:from[ \t]++(\w++)[\w.]*+[ \t]++import\b|import[ \t]++([\w. \t,]++)(?:#.*+)?$)", re.MULTILINE
)
# With these names a program can see which modules are loaded, or load one without an import statement.
_INTROSPECTION = re.compile(r"\b(?:modules|meta_path|__import__|__subclasses__|eval|exec|getattr|vars|plot|hist)\b")


def choose(job: Job) -> int:
    """Returns the index in TEMPLATES of the template that should run the job."""
    if job.plots or any(file.path.endswith(".py") for file in job.files):
        return FULL
    source = "\n".join([*(prelude.source for prelude in job.preludes), job.source, job.after, *job.inspect])
    imports = _IMPORT.findall(source)
    if len(imports) != source.count("import") or _INTROSPECTION.search(source):
        return FULL
    names = (name for package, listed in imports for name in (package or listed).split(","))
    packages = {name.strip().replace(".", " ").partition(" ")[0] for name in names}.difference(STANDARD)
    return next((index for index, loaded in enumerate(TEMPLATES) if packages.issubset(loaded)), FULL)
