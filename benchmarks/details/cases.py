"""Files of answers with their values. `held_out.txt` explains the format."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import cast

from holdless.language.details import Detail, Kind, Setting, read_answer

NOW = datetime(2027, 3, 10, 9, 5)


@dataclass(frozen=True)
class Case:
    text: str
    wanted: str
    detail: Detail
    setting: Setting

    def read(self) -> str:
        reading = read_answer(self.text, self.detail, self.setting)
        return "?" if reading.doubt else "-" if reading.value is None else str(reading.value)


def cases_in(file: Path) -> list[Case]:
    cases, detail, setting = [], Detail("text"), Setting()
    for line in file.read_text("utf-8").splitlines():
        if heading := re.fullmatch(r"\[(\w+) ([\w-]+)(?: (\d+))?\] ?(.*)", line):
            detail = Detail(cast(Kind, heading[1]), int(heading[3]) if heading[3] else None)
            setting = Setting(heading[2], NOW, heading[4])
        elif line and not line.startswith("#"):
            text, wanted = line.split(" => ")
            cases.append(Case(text, wanted, detail, setting))
    return cases
