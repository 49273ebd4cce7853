"""Hand the metadata in settings.ini to setuptools."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

root = Path(__file__).parent
parser = ConfigParser()
parser.read(root / "settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]
notebooks = settings["notebook_requirements"].split()
ray = settings["ray_requirements"].split()
development = settings["dev_requirements"].split()

setup(
    version=settings["version"],
    description=settings["description"],
    long_description=(root / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license_expression=settings["license"],
    python_requires=f">={settings['min_python']}",
    packages=find_packages(include=["lmguide", "lmguide.*"]),
    package_data={"lmguide": ["py.typed", "__init__.pyi"], "lmguide.data": ["catalog.json"]},
    install_requires=settings["requirements"].split(),
    extras_require={
        "notebooks": notebooks,
        "ray": ray,
        "dev": notebooks + ray + development,
        "bench": settings["bench_requirements"].split(),
    },
    entry_points={"console_scripts": settings["console_scripts"].split()},
)
