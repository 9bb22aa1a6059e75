"""Chromium launch options, and helpers that play a seat through the page's UI."""

import shutil

CHROMIUM_PATH = shutil.which("chromium")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"viewport": {"width": 1100, "height": 680}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
LANDSCAPE_PHONE = {**PHONE, "viewport": {"width": 844, "height": 390}}
DEVICES = {"desktop": DESKTOP, "portrait": PHONE, "landscape": LANDSCAPE_PHONE}

# The action buttons are recreated on each turn. The page passes automatically when no other move is legal.
_ACTION_BUTTON_SELECTOR = ".actions .primary"


def fits_viewport_width(page):
    return page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def get_card_names(page, selector=".hand .card"):
    return page.locator(selector).evaluate_all("cards => cards.map(card => card.dataset.card)")


def get_selected_cards(page):
    return get_card_names(page, ".hand [aria-selected=true]")


def wait_for_turn(page):
    """Wait for this seat's next decision. Return False if the deal finishes first."""
    return "result" not in page.wait_for_selector(f"{_ACTION_BUTTON_SELECTOR}, .result").get_attribute("class")


def play_turn(page):
    """Make the highest bid, or play the first hint with its strongest reading."""
    button = page.locator(_ACTION_BUTTON_SELECTOR).last.element_handle()
    if "play" in button.get_attribute("class"):
        page.keyboard.press("h")
        button.wait_for_element_state("enabled")
        page.keyboard.press("Enter")
    else:
        button.press("Enter")  # a click so soon after the last one would count as a double click
    page.wait_for_function("button => !button.isConnected || document.querySelector('.reading')", arg=button)
    if page.locator(".reading").count():
        page.locator(".reading").first.press("Enter")
        button.wait_for_element_state("hidden")


def play_until_finished(page):
    while wait_for_turn(page):
        play_turn(page)


def open_seat_page(open_page, server, seat, device=DESKTOP, **options):
    """Open the page of `seat`, which has its `table` and `token`."""
    return open_page(f"{server.url}#/table/{seat['table']}", device, seats={seat["table"]: seat["token"]}, **options)


def open_position_page(open_page, server, game, device=DESKTOP, step=0, **options):
    """Open a table at `step` of `game`, and return seat 0's page once it can act."""
    seat = server.post("tables", game=game.name, pace="instant", position=server.upload_position(game, step))
    page = open_seat_page(open_page, server, seat, device, **options)
    wait_for_turn(page)
    return page


def get_center(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def get_card_corner(page, card):
    box = page.locator(f".hand [data-card='{card}']").first.bounding_box()
    return box["x"] + 8, box["y"] + 12


def tap_point(page, point):
    """Touch `point` on a phone, and click it on a desktop."""
    (page.mouse.click if page.viewport_size == DESKTOP["viewport"] else page.touchscreen.tap)(*point)
