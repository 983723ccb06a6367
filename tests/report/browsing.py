"""Reading a page as a visitor would."""

import json

from hushroom.report.viewer import single_file
from hushroom.results.reader import open_results


def visit(page, file, place=""):
    if page.url.startswith(file.as_uri()):
        page.goto("about:blank")  # or a new place in the same file would not load it again
    page.goto(file.as_uri() + place)
    settle(page)


def settle(page):
    page.wait_for_function("!document.querySelector('[aria-busy=true]')")


def watch(page, file, game, folder, place=""):
    with open_results(file) as results:
        (folder / "game.html").write_bytes(single_file(results, game, None))
    visit(page, folder / "game.html", place)


def choose_seat(page, seat):
    page.select_option("#view", str(seat))
    settle(page)


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def attributes(page, selector, name):
    read = "(found, name) => found.map(each => each.getAttribute(name))"
    return page.eval_on_selector_all(selector, read, name)


def table(locator):
    return locator.locator("tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    )


def numbers_of(page, title):
    """The table under a chart, by series."""
    chart = page.locator(".chart", has=page.get_by_role("heading", name=title))
    chart.locator("summary").press("Enter")
    chart.locator("table").wait_for()
    header, *rows = table(chart)
    return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}


def messages_shown(page):
    newest_first = page.locator("#messages .message").all_text_contents()
    return [json.loads(text) for text in reversed(newest_first)]
