"""Input and page state with a mouse, and with touch in both orientations of a phone."""

import gzip
import json
import re

import pytest
from playwright.sync_api import expect

from paizhuo import doudizhu, guandan, records
from tests.web.page_actions import (
    DEVICES,
    get_card_corner,
    get_card_names,
    get_center,
    get_selected_cards,
    open_position_page,
    tap_point,
)
from tests.web.server_client import play_to_end

pytestmark = pytest.mark.parametrize("device", DEVICES.values(), ids=DEVICES)

ENGLISH_WORDS = re.compile(r"[a-z]{2,} [a-z]{2,}")
SPRING_HANDS = ["333444555666777888BR", "34599TTJJQQKKAA22", "67899TTJJQQKKAA22"]


def get_boxes(page, selector):
    return [element.bounding_box() for element in page.locator(selector).all()]


def test_controls_keep_their_positions_and_a_double_tap_has_one_effect(open_page, server, device):
    page = open_position_page(open_page, server, doudizhu.Game.from_deal(SPRING_HANDS), device)
    controls = ".actions button, .tools button, .bar .button"
    boxes = get_boxes(page, controls)
    assert all(min(box["width"], box["height"]) >= 44 for box in boxes if box)
    for card in ("♣8", "♦8"):  # neighbours
        tap_point(page, get_card_corner(page, card))
    expect(page.locator(".pattern")).to_have_text("Pair")
    assert get_boxes(page, controls) == boxes
    tap_point(page, get_center(page, ".tools .clear"))
    assert get_selected_cards(page) == []

    page.keyboard.type("ww")
    page.click(".play")
    expect(page.locator(".move-label")).to_have_text(["Pass", "Pass"])
    page.keyboard.type("333444555666777888")
    expect(page.locator(".play")).to_be_enabled()
    page.wait_for_timeout(500)
    play_point, taps = get_center(page, ".play"), 0
    while not page.locator(".result").count() or taps < 2:
        tap_point(page, play_point)
        taps += 1
    expect(page.locator(".game-status")).to_contain_text("×4")  # the rocket and the spring
    expect(page.locator(".near .nameplate small")).to_be_visible()
    page.get_by_label("Close").click()
    expect(page.locator(".open .card")).to_have_count(34)
    expect(page.locator(".bar")).to_contain_text("Deal 1")
    page.get_by_label("Settings").click()
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator("[inert]")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".bar")).to_contain_text("Deal 2")


def test_second_tap_does_not_choose_a_reading(open_page, server, device):
    cards = ("♥2", "♠5", "♠6", "♠7", "♠8")
    game = next(
        game for game in map(guandan.Game, range(9999)) if game.current_player == 0 and {*cards} <= {*game.hand(0)}
    )
    page = open_position_page(open_page, server, game, device)
    for card in cards:
        tap_point(page, get_card_corner(page, card))
    expect(page.locator(".pattern")).to_contain_text("Straight flush")
    point = get_center(page, ".play")
    # The second tap follows as soon as the dialog is open, however slow the machine is.
    page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {get: () => 1e6})")
    tap_point(page, point)
    expect(page.locator("dialog")).to_be_visible()
    tap_point(page, point)
    page.wait_for_timeout(200)
    assert page.locator("dialog").is_visible() and len(get_card_names(page)) == 27


def test_double_tap_on_start_and_join_buttons_has_one_effect(open_page, server, device):
    host = open_page(server.url, device)
    expect(host.locator(".doudizhu .primary")).to_be_in_viewport(ratio=1)
    point = get_center(host, ".doudizhu >> text=Invite friends")
    tap_point(host, point)
    tap_point(host, point)
    expect(host.locator(".qr path")).to_be_visible()
    guest = open_page(host.url, device)
    point = get_center(guest, "text=Take a seat")
    tap_point(guest, point)
    tap_point(guest, point)
    expect(guest.locator(".ready")).to_have_text("I'm ready")
    expect(host.locator(".vacant")).to_have_count(1)
    host.get_by_label("Home").click()
    expect(host.locator(".list li")).to_have_count(1)
    host.get_by_label("Delete this table").press("Enter")
    host.locator("dialog .primary").press("Enter")
    expect(host.locator(".list li")).to_have_count(0)
    expect(guest.locator(".vacant")).to_have_count(2)


def test_home_page_takes_no_input_while_the_table_loads(open_page, server, device):
    page, held_routes, creations = open_page(server.url, device), [], []
    table_url = re.compile(r"/api/tables/[\w-]{16}$")
    page.route(table_url, lambda route: held_routes.append(route))
    page.on("request", lambda request: request.url.endswith("/api/tables") and creations.append(request))
    point = get_center(page, ".doudizhu >> text=Invite friends")
    with page.expect_request(table_url):
        tap_point(page, point)
    tap_point(page, point)
    page.wait_for_timeout(100)
    assert len(creations) == 1
    held_routes[0].continue_()
    expect(page.locator(".qr path")).to_be_visible()


def test_damaged_input_is_announced_in_the_page_language(open_page, server, device):
    lines = [json.dumps(records.to_record(play_to_end(doudizhu.Game(seed=2)), f"G{number}")) for number in range(30)]
    lines[1] = lines[1].replace('"bomb_count": 0', '"bomb_count": 9')
    files = {"a.png": b"\x89PNG....", "b.gz": gzip.compress("\n".join(lines).encode(), compresslevel=0)[:60000]}
    page = open_page(server.url, device, "zh-CN")

    def assert_alert(text):
        expect(page.locator("#page [role=alert]")).to_contain_text(text)
        assert not ENGLISH_WORDS.search(page.inner_text("#page [role=alert]"))

    for name, text in zip(files, ("这不是 KSCB 牌谱", "中断或损坏")):
        page.locator("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": files[name]})
        assert_alert(text)
        page.keyboard.press("Escape")
    page.locator(".records a").nth(1).click()
    assert_alert("第 2 行")
    page.goto(f"{server.url}#/table/missing")
    assert_alert("不存在")


def test_replay_state_survives_reload_and_language_change(open_page, server, device):
    source = server.upload_position(doudizhu.Game(seed=6, opening=False))["source"]
    page = open_page(f"{server.url}#/replay/{source}/1/1/2/3/closed", device)
    page.get_by_label("Forward (→)").click()
    page.get_by_label("Watch as").select_option(index=1)
    page.click("text=中文")
    expect(page.get_by_label("视角")).to_have_value("P2")
    page.reload()
    expect(page.locator(".step")).to_contain_text("4 / ")
    expect(page.locator(".moves li").first).to_be_attached()
    assert page.url.endswith("/1/4/closed") and not page.locator(".open .card").count()
    page.click("text=分歧")
    page.locator(".moves button").last.click()
    expect(page.locator(".near .hand")).to_be_in_viewport()


def test_mahjong_palette_stays_still_and_hand_is_in_the_url(open_page, server, device):
    page = open_page(f"{server.url}#/mahjong/hand=123m456p78s11223z9m", device)
    page.click(".segments >> text=Seen")
    page.locator(".palette [data-tile='6s']").evaluate("tile => tile.scrollIntoView({block: 'end'})")
    point = get_center(page, ".palette [data-tile='6s']")
    for count in (1, 2):
        tap_point(page, point)
        expect(page.locator(".side-tiles [data-tile='6s']")).to_have_count(count)
    row = page.locator(".discards > li:has(> [data-tile='7s'])")
    live_count = re.search(r"(\d+) live", row.inner_text())[1]
    row.locator("> .tile").press("Enter")
    expect(page.locator(".results h3")).to_have_text([f"Useful tiles · {live_count} live"])
    expect(page.locator(".rack")).to_be_in_viewport()
    page.reload()
    expect(page.locator(".side-tiles .tile")).to_have_count(3)
    page.go_back()
    expect(page.locator(".rack .tile")).to_have_count(14)
