"""Build the wheel from a source archive, and use it outside the checkout."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import ROOT

USE = """
import pathlib, lmguide as lg
from lmguide.data.catalog import catalog
package = pathlib.Path(lg.__file__).parent
assert package.parent.name == "installed" and catalog()
assert (package / "py.typed").exists() and (package / "__init__.pyi").exists()
assert {p.name.split("-")[0] for p in package.parent.iterdir()} - {"Scripts"} <= {"lmguide", "bin"}
print(lg.generate(lg.load(lg.build(steps=20)), "The", seed=0))
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPATH": str(Path(folder, "installed"))}

        def python(*arguments: object) -> None:
            command = [sys.executable, *map(str, arguments)]
            subprocess.run(command, cwd=folder, env=environment, check=True)

        python("-m", "build", "--quiet", "--outdir", folder, ROOT)
        [wheel] = Path(folder).glob("*.whl")
        python("-m", "pip", "install", "--quiet", "--no-deps", "--target", "installed", wheel)
        python("-c", USE)


if __name__ == "__main__":
    main()
