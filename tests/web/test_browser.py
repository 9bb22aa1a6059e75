"""End-to-end tests of the pages in headless Chromium."""

import gzip
import json
import re

from playwright.sync_api import expect

from paizhuo import doudizhu, guandan, records
from tests.web.page_actions import (
    PHONE,
    fits_viewport_width,
    get_card_corner,
    get_card_names,
    get_selected_cards,
    open_position_page,
    open_seat_page,
    play_turn,
    play_until_finished,
    wait_for_turn,
)
from tests.web.server_client import play_to_end

HTML_INJECTION = "<img src=x id=injected>"
PLAIN_RULES = {"rules.doudizhu": {"options": []}}


def test_doudizhu_full_game(open_page, server):
    page = open_page(server.url, sound=True)
    page.click(".game.doudizhu >> text=Play now")
    play_until_finished(page)
    expect(page.locator(".result h2")).to_contain_text(re.compile("You (win|lose)"))
    expect(page.locator(".bar")).to_contain_text("Call and rob · Doubling")
    expect(page.locator(".items")).to_contain_text("Shares, with doubles")
    with page.expect_download() as download:
        page.get_by_label("Download as KSCB").click()
    [record] = records.read(download.value.path())
    displayed_scores = page.locator(".scores td:nth-child(2)").all_inner_texts()
    assert tuple(int(text.replace("−", "-")) for text in displayed_scores) == record.games[0].scores
    expect(page.locator(".open .card")).to_have_count(sum(map(len, record.games[0].hands[1:])))
    page.click("text=Review")
    expect(page.locator(".step")).to_have_text(f"0 / {len(record.games[0].history)}")
    page.get_by_label("Home").click()
    expect(page.locator(".list li")).to_contain_text(["1 played"])


def test_guandan_full_round_on_mobile_in_chinese(open_page, server):
    page = open_page(server.url, PHONE, "zh-CN", arranged=True)
    page.tap(".game.guandan >> text=开始游戏")
    wait_for_turn(page)
    assert len(get_card_names(page)) == 27
    boxes = [card.bounding_box() for card in page.locator(".hand .card").all()]
    assert all(0 <= box["x"] <= 375 - box["width"] for box in boxes) and fits_viewport_width(page)
    play_until_finished(page)
    expect(page.locator(".result")).to_contain_text("头游")
    page.tap("text=下一局")
    expect(page.locator(".bar")).to_contain_text("第 2 局")
    page.tap(".autoplay")
    expect(page.locator(".result")).to_be_visible()


def test_card_selection_by_click_drag_and_keyboard(open_page, server):
    game = doudizhu.Game.from_deal(["333444555666777888BR", "34599TTJJQQKKAA22", "67899TTJJQQKKAA22"])
    hand = game.hand(0)
    page = open_position_page(open_page, server, game)
    status_line = page.locator(".pattern")
    page.mouse.click(*get_card_corner(page, hand[0]))
    expect(status_line).to_have_text("Single")
    page.mouse.click(*get_card_corner(page, hand[3]))
    expect(status_line).to_have_text("These cards make no play")
    expect(page.locator(".play")).to_be_disabled()
    page.keyboard.press("Escape")

    page.mouse.move(*get_card_corner(page, hand[0]))
    page.mouse.down()
    page.mouse.move(*get_card_corner(page, hand[5]), steps=3)
    page.mouse.up()
    expect(status_line).to_have_text("Plane")
    page.keyboard.type("78")
    expect(status_line).to_have_text("Plane with singles")
    for key in ("Escape", "ArrowRight", " ", "ArrowRight", " "):
        page.keyboard.press(key)
    expect(status_line).to_have_text("Rocket")

    page.keyboard.press("Escape")
    page.mouse.dblclick(*get_card_corner(page, hand[0]))
    expect(status_line).to_have_text("Triple")

    hints = []
    for _ in range(3):
        page.keyboard.press("Escape")
        page.click("text=Hint")
        expect(page.locator(".play")).to_be_enabled()
        hints.append(tuple(get_selected_cards(page)))
    assert len(set(hints)) == 3

    for key in ("Escape", "w", "w", "Enter"):  # Enter plays, although Hint was the last button clicked
        page.keyboard.press(key)
    expect(page.locator(".game-status")).to_contain_text("×2")
    expect(page.locator(".move-label")).to_have_text(["Pass", "Pass"])
    expect(page.locator(".counter b").nth(2)).to_have_text("4")


def test_ambiguous_wild_cards_open_reading_dialog(open_page, server):
    def has_ambiguous_straight(game):
        return game.current_player == 0 and {"♥2", "♠4", "♣5", "♦6", "♠7"} <= set(game.hand(0))

    game = next(filter(has_ambiguous_straight, (guandan.Game(seed) for seed in range(9999))))
    page = open_position_page(open_page, server, game)
    expect(page.locator(".hand .wild").first).to_have_attribute("data-card", "♥2")
    for card in ("♥2", "♠4", "♣5", "♦6", "♠7"):
        page.mouse.click(*get_card_corner(page, card))
    page.click(".play")
    expect(page.locator(".reading small")).to_have_text(["Ranked by 8", "Ranked by 7"])
    page.locator(".reading").last.press("Enter")
    expect(page.locator(".hand .card")).to_have_count(22)
    page.get_by_label("Plays so far").click()
    expect(page.locator(".log li").last).to_have_text(re.compile("You♥.2=3♠.4♣.5♦.6♠.7Straight"))


def test_two_clients_share_table(open_page, server):
    host = open_page(server.url, **PLAIN_RULES)
    host.get_by_label("Your name").fill(HTML_INJECTION)
    host.click(".game.doudizhu >> text=Invite friends")
    invitee = open_page(host.get_by_label("Link to this table").input_value(), PHONE, "zh-CN")
    expect(invitee.locator("h2")).to_have_text(f"{HTML_INJECTION} 邀你打斗地主")
    invitee.get_by_label("昵称").fill("小明")
    invitee.tap("text=入座")
    invitee.get_by_role("button", name="准备").tap()
    expect(host.locator(".seat.right")).to_contain_text("小明")
    host.click("text=I'm ready")
    wait_for_turn(host)
    expect(invitee.locator(".hand .card")).to_have_count(17)
    assert not set(get_card_names(host)) & set(get_card_names(invitee, ".card[data-card]"))

    play_turn(host)
    play_turn(host)
    expect(invitee.locator(".seat.left .turn .card").first).to_be_visible()
    assert set(get_card_names(invitee, ".seat.left .turn .card")) <= set(get_card_names(host, ".near .turn .card"))
    invitee.tap(".autoplay")
    play_until_finished(host)
    expect(invitee.locator(".scores td:first-child")).to_have_text([HTML_INJECTION, "小明", "团团"])
    assert not invitee.locator("#injected").count() and not host.locator("#injected").count()


def test_page_recovers_after_reload_and_server_restart(open_page, own_server):
    page = open_page(own_server.url, agent="random", autoPass=False, **PLAIN_RULES)
    page.click(".game.doudizhu >> text=Play now")
    wait_for_turn(page)
    play_turn(page)
    wait_for_turn(page)
    hand = sorted(get_card_names(page))
    page.reload()
    wait_for_turn(page)
    own_server.stop(kill=True)
    expect(page.locator(".offline")).to_have_text("Reconnecting…")
    own_server.start()
    expect(page.locator(".offline")).to_be_empty()
    assert sorted(get_card_names(page)) == hand and len(hand) == 20
    play_turn(page)
    assert len(get_card_names(page)) < 20


def test_replay_of_uploaded_file(open_page, server, tmp_path):
    game = play_to_end(doudizhu.Game(seed=6, opening=False))
    lines = [json.dumps(records.to_record(game, name)) for name in ("FIRST", HTML_INJECTION)]
    (tmp_path / "牌谱 1.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    page = open_page(server.url)
    page.locator("input[type=file]").set_input_files(tmp_path / "牌谱 1.jsonl.gz")
    page.get_by_placeholder("Search by id").fill("injected")
    expect(page.locator(".records .grow")).to_have_text([HTML_INJECTION])
    page.click(".records a")

    step_count = len(game.history)
    expect(page.locator(".open .card")).to_have_count(34)
    expect(page.locator(".options .played")).to_be_visible()
    expect(page.locator(".graph")).to_be_visible()
    page.keyboard.press("ArrowRight")
    assert sorted(get_card_names(page, ".near .turn .card")) == sorted(game.history[0].cards)
    page.keyboard.press("End")
    expect(page.locator(".step")).to_have_text(f"{step_count} / {step_count}")
    page.click("text=Disagreements")
    page.locator(".moves button").first.click()
    assert not page.locator(".options li").first.locator(".tag").count()
    page.get_by_label("Step").fill("3")
    page.click("text=Open hands")
    expect(page.locator(".open .card")).to_have_count(0)
    assert not page.locator("#injected").count()

    hand = sorted(get_card_names(page))
    page.click("text=Play on from here")
    page.wait_for_selector(".hand.live .card")
    assert sorted(get_card_names(page)) == hand


def test_mobile_viewport_shows_replay_controls_and_seat_buttons(open_page, server):
    source = server.upload_position(guandan.Game(1))["source"]
    page = open_page(f"{server.url}#/replay/{source}/1/1/0", PHONE)
    expect(page.get_by_label("Step")).to_be_in_viewport(ratio=1)
    page.get_by_label("Home").tap()
    page.tap(".game.guandan >> text=Invite friends")
    seat, panel = (page.locator(selector).bounding_box() for selector in (".seat.left .vacant", ".invite"))
    assert seat["y"] + seat["height"] <= panel["y"] and panel["y"] + panel["height"] <= PHONE["viewport"]["height"]


def test_mahjong_hand_analysis(open_page, server):
    page = open_page(f"{server.url}#/mahjong", PHONE)
    page.fill("[name=hand]", "一一一二三四五六七八九九万")
    expect(page.locator(".hand-display p")).to_contain_text("12 of 13 or 14")
    page.tap(".palette [data-tile='9m']")
    expect(page.locator(".shanten-summary h2")).to_have_text("Ready")
    expect(page.locator(".waits .draw small")).to_have_text(list("133333331"))
    page.tap(".palette [data-tile='1z']")
    expect(page.locator(".discards > li > .tile").first).to_have_attribute("aria-label", "East")
    assert fits_viewport_width(page)
    page.fill("[name=hand]", "112233p445566s77m")
    expect(page.locator(".shanten-summary p")).to_have_text("Seven Pairs / Standard")
    expect(page.locator(".layout")).to_have_count(2)
    page.fill("[name=hand]", "11111m")
    expect(page.locator(".hand-display .loss")).to_contain_text("5 copies of 1m")


def test_only_legal_bids_are_offered(open_page, server):
    first, second, _ = server.create_full_table("doudizhu")
    first.submit_action("bid 2")
    second.wait_until(lambda: second.scene["step"] == 1)
    assert "error" in second.submit_action("bid 2")
    page = open_seat_page(open_page, server, vars(second))
    expect(page.locator(".actions button")).to_have_text(["No bid", "Bid 3"])
    page.keyboard.type("1033")  # these select cards
    page.keyboard.press("Enter")
    assert len(first.send_request("log")["answer"]) == 1
    page.keyboard.press("b")
    page.keyboard.press("Enter")
    first.wait_until(lambda: first.scene["step"] == 2)
    assert [turn["key"] for turn in first.send_request("log")["answer"]] == [2, 3]
