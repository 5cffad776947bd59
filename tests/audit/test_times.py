from zoneinfo import ZoneInfo

import pytest

from guard.audit.times import read_time
from guard.errors import GuardError

SHANGHAI = ZoneInfo("Asia/Shanghai")


@pytest.mark.parametrize(
    "written",
    [
        1773489660,
        "1773489660000",
        "46095.834027778",
        "2026-03-14T12:01:00.000Z",
        "2026/3/14 20:01",
        "20260314200100",
        "14.03.2026 20.01",
        "3/14/26, 8:01\u202fPM",
        "14/03/26, 8:01 p. m.",
        "March 14, 2026 8:01pm",
        "2026-3-14@20h01m00s",
        "2026年3月14日 晚上8:01",
    ],
)
def test_spellings_of_one_moment(written):
    assert read_time(written, SHANGHAI, lambda: None).timestamp() == 1773489660


@pytest.mark.parametrize("written", ["soon", "20:01", "2026-13-45", "9" * 30, {"at": 1}])
def test_what_is_no_time_is_named(written):
    with pytest.raises(GuardError, match="cannot read the time"):
        read_time(written, SHANGHAI, lambda: None)
