"""End-to-end tests of the advice and endgame pages on a phone."""

import pytest
from playwright.sync_api import expect

from paizhuo import agents, doudizhu, guandan
from paizhuo.core.cards import RANK_NAMES
from tests.web.page_actions import PHONE, fits_viewport_width


def tap_ranks(page, ranks):
    for rank in ranks:
        page.tap(f".key[data-rank='{RANK_NAMES.get(rank, rank)}']")


def enter_cards(page, ranks):
    tap_ranks(page, ranks)
    page.tap(".entry .primary")


def answer_question(page, name, index):
    page.locator(f"[data-question={name}] button").nth(index).tap()


def wait_for_entries(page, name, count):
    page.wait_for_function("([name, count]) => location.hash.split(`&${name}=`).length == count + 1", arg=[name, count])


def test_doudizhu_deal_is_followed_to_its_end(open_page, server):
    game, rule = doudizhu.Game(2), agents.load("doudizhu", "rule")
    page = open_page(server.url, PHONE)
    page.tap("a[href='#/advice']")
    answer_question(page, "game", 0)
    enter_cards(page, [card.lstrip("♠♥♣♦") for card in game.hand(0)])
    answer_question(page, "first", 0)
    expect(page.locator(".choice")).to_have_count(3)
    answer_question(page, "bid", 3)
    game.bid(3)
    enter_cards(page, [card.lstrip("♠♥♣♦") for card in game.kitty])
    enter_cards(page, "35")
    expect(page.get_by_role("alert").first).to_contain_text("turn 1")
    for _ in range(2):
        page.tap(".backspace")
    while not game.finished:
        if game.current_player == 0:
            choice = page.locator(".choice").first
            move = game.resolve(choice.get_attribute("data-move")).move
            choice.tap()
        elif (move := rule.act(game.view(game.current_player))).ranks:
            enter_cards(page, move.ranks)
        else:
            page.tap(".entry >> text=Pass")
        game.play(move)
        wait_for_entries(page, "play", len(game.history) - 1)
    expect(page.locator(".entry")).to_contain_text("The deal is over")
    page.reload()
    page.tap("text=Undo")
    wait_for_entries(page, "play", len(game.history) - 2)
    game.undo()
    expect(page.locator(".neighbor small")).to_have_text([f"{len(hand)} left" for hand in game.hands])
    assert fits_viewport_width(page)


def test_guandan_tribute_is_advised_in_chinese(open_page, server):
    page = open_page(f"{server.url}#/advice", PHONE, "zh-CN")
    answer_question(page, "game", 1)
    answer_question(page, "level", 0)
    enter_cards(page, "33445566778899TTJJQQKKAA2WB")
    for count in range(1, 5):
        answer_question(page, "previous", 0)
        wait_for_entries(page, "previous", count)
    answer_question(page, "refused", 0)
    expect(page.locator(".entry h3")).to_have_text("上家给了哪张牌？")
    enter_cards(page, "R")
    expect(page.locator(".reason").first).to_contain_text("剩下的牌分")
    expect(page.locator(".key[data-rank='大王'] small")).to_have_text("1")
    page.locator(".choice").first.tap()
    expect(page.locator(".entry h3")).to_have_text("上家出什么？")
    assert fits_viewport_width(page)


def test_entered_position_is_played_with_hint_and_take_back(open_page, server):
    page = open_page(f"{server.url}#/puzzles", PHONE)
    tap_ranks(page, "5JJA")
    page.locator("input[name=hand]").nth(1).tap()
    tap_ranks(page, "6QQAAAA")
    page.tap("text=Solve and play")
    expect(page.locator(".position [role=alert]")).to_contain_text("only 4 of A")
    page.locator("input[name=hand]").nth(1).fill("6QQ")
    page.tap("text=Solve and play")
    status = page.get_by_role("status")
    expect(status).to_have_text("You can win from here.")
    page.locator(".open-hand button").last.tap()
    page.tap(".answers .primary")
    expect(status).to_have_text("This is lost against best play.")
    page.tap("text=Take back")
    expect(status).to_have_text("You can win from here.")
    for remaining_count in (3, 2, 0):
        page.tap("text=Hint")
        page.tap(".answers .primary")
        expect(page.locator(".open-hand").last.locator(".card")).to_have_count(remaining_count)
    expect(status).to_have_text("You win")
    page.tap("text=Positions")
    page.tap("text=Easy")
    expect(status).to_have_text("You can win from here.")
    assert fits_viewport_width(page)


def test_review_explains_turn(open_page, server):
    position = server.upload_position(doudizhu.Game(3, opening=False))
    page = open_page(f"{server.url}#/replay/{position['source']}/1/1")
    page.click("text=Why?")
    expect(page.locator(".reason").first).to_contain_text("The rest splits into")


@pytest.mark.parametrize(
    ("path", "body", "code"),
    [
        ("advice", {"game": "go", "hand": ""}, "bad_message"),
        ("advice", {"game": "guandan", "hand": "3", "previous": [7]}, "bad_deal"),
        ("advice", {"game": "doudizhu", "hand": "3345567799TTJQQK2", "first_bidder": 5}, "bad_deal"),
        ("puzzles", {"game": "go", "hands": []}, "unknown_game"),
        ("puzzles", {"game": "doudizhu", "hands": ["3", "4"], "actions": ["3", "4"]}, "game_over"),
    ],
)
def test_invalid_request_gets_error_code(server, path, body, code):
    response = server.http.post(f"api/{path}", json=body)
    assert (response.status_code, response.json()["error"]["code"]) == (400, code)


def test_guandan_position_ends_when_first_player_goes_out(server):
    state = server.post("puzzles", game=guandan.Game.name, hands=["3", "44", "55", "66"], actions=["3"])
    assert (state["finished"], state["result"]) == (True, "win")
