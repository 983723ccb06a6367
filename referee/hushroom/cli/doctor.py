"""hushroom doctor"""

from hushroom.cli.options import AsJson
from hushroom.commands.doctor import features, seat_bound
from hushroom.commands.terminal import print_json, say
from hushroom.isolation.sandbox import sandbox_problem
from hushroom.isolation.tree import can_measure_waiting


def doctor(as_json: AsJson = False) -> None:
    found = features()
    if as_json:
        print_json(
            {
                "isolation": "process" if sandbox_problem() else "sandbox",
                "clock": "fair" if can_measure_waiting() else "wall",
                "seats": seat_bound().seats,
                "checks": [{**each._asdict(), "ok": each.remedy is None} for each in found],
            }
        )
        return
    width = max(len(each.name) for each in found)
    for name, text, remedy in found:
        say(f"{'LACK' if remedy else 'ok':<4}  {name:<{width}}  {text}", "yellow" if remedy else "")
        if remedy:
            say(f"{'':<{width + 8}}{remedy}")
