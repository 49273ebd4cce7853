"""A pytest plugin under which a skip is a failure, unless the test needs a GPU or hub data."""

from collections.abc import Generator

import pytest


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.skipped and not any(map(item.get_closest_marker, ("gpu", "hub_data"))):
        report.outcome, report.longrepr = "failed", f"May not skip here. {report.longrepr}"
    return report
