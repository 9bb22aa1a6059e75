"""The features of the table, the review and the Mahjong page, in headless Chromium."""

import json
import re
import signal
import time

import pytest
from playwright.sync_api import expect

from paizhuo import doudizhu, guandan, records
from tests.web.page_actions import (
    LANDSCAPE_PHONE,
    PHONE,
    get_card_corner,
    get_card_names,
    get_selected_cards,
    open_position_page,
    open_seat_page,
    tap_point,
    wait_for_turn,
)
from tests.web.server_client import play_to_end, start_next_deal

FAKE_SPEECH = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
const voices = [{lang: "zh-CN", localService: false}, {lang: "zh-CN", localService: true}];
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = ({text, voice}) => void spoken.push([text, voice.localService]);
null;
"""


def find_guandan_game(predicate, rules="standard"):
    return next(filter(predicate, (guandan.Game(seed, rules) for seed in range(9999))))


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="it suspends the server")
def test_silent_connection_loss_is_shown_within_five_seconds(open_page, own_server):
    page = open_seat_page(open_page, own_server, own_server.post("tables", game="doudizhu"))
    wait_for_turn(page)
    page.clock.install()
    page.reload()
    wait_for_turn(page)
    own_server.process.send_signal(signal.SIGSTOP)
    try:
        time.sleep(0.2)
        page.clock.run_for(4500)
        assert page.inner_text(".offline") == "Reconnecting…"
    finally:
        own_server.process.send_signal(signal.SIGCONT)
    expect(page.locator(".offline")).to_be_empty()


def test_friends_queue_talk_see_the_clock_and_leave(open_page, server):
    host = server.open_table("doudizhu", friends=True, name="Ann", turn_seconds=120)
    start_next_deal([host])
    guest = open_page(f"{server.url}#/table/{host.table}", PHONE, name="Bo")
    guest.tap("text=Take a seat")
    expect(guest.locator(".pattern")).to_have_text("You are dealt in on the next deal")
    expect(guest.locator(".seat.left .clock")).to_have_text(re.compile(r"^1?\d\d$"))
    host.send_request("say", phrase="hello")
    expect(guest.locator(".seat.left .bubble")).to_have_text("Hello, everyone!")
    server.join_table(host.table)
    expect(open_page(guest.url).locator(".notice")).to_contain_text("no free seat")

    guest.get_by_label("Players and invitation").tap()
    expect(guest.locator(".people button")).to_have_text(["Leave"])
    expect(guest.locator(".qr path")).to_be_visible()
    guest.tap("text=Leave")
    expect(guest.locator(".notice h2")).to_have_text("You have no seat at this table now")


def test_straight_flush_is_found_locked_and_kept_over_a_reload(open_page, server):
    game = find_guandan_game(lambda game: game.current_player == 0 and len(game.list_straight_flushes(0)) == 1)
    [flush] = map(list, game.list_straight_flushes(0))
    page = open_position_page(open_page, server, game, LANDSCAPE_PHONE)
    expect(page.locator(".suit:enabled")).to_have_count(1)
    page.tap(".suit:enabled")
    page.tap(".lock")
    expect(page.locator(".locked")).to_have_count(5)
    page.tap(".arrange")
    page.reload()
    wait_for_turn(page)
    boxes = {card.get_attribute("data-card"): card.bounding_box() for card in page.locator(".locked").all()}
    assert sorted(boxes, key=lambda card: boxes[card]["y"]) == flush
    assert len({box["x"] for box in boxes.values()}) == 1
    tap_point(page, (boxes[flush[0]]["x"] + 8, boxes[flush[0]]["y"] + 8))
    assert sorted(get_selected_cards(page)) == sorted(flush)
    page.tap("text=Unlock")
    expect(page.locator(".locked")).to_have_count(0)


def test_tribute_marks_its_cards_and_seats(open_page, server):
    def has_single_tribute(game):
        facts = game.facts()
        return game.phase == "tribute" and facts["previous"] == [0, 1, 2, 3] and not facts["refused"]

    game = find_guandan_game(has_single_tribute, "random_level")
    game.play(game.legal_moves()[0])
    [card] = game.history[0].cards
    page = open_position_page(open_page, server, game, step=1)
    assert get_card_names(page, ".received") == [card]
    returnable_cards = {turn.cards[0] for turn in game.legal_turns()}
    assert set(get_card_names(page, ".hand .card:not(.dimmed)")) == returnable_cards
    tap_point(page, get_card_corner(page, min(returnable_cards)))
    page.click(".play")
    expect(page.locator("#toast")).to_contain_text(f"Rabbit pays {card} to You")
    expect(page.locator(".tag.badge")).to_have_text([re.compile("^Paid"), re.compile("^Gave")])


def test_partner_hand_inherited_lead_and_match_sheet(open_page, server, shared):
    line = (shared / "kscb" / "guandan_matches.jsonl").read_bytes().splitlines()[0]
    source, rounds = server.upload_file(line), records.replay(records.Line("", 1, line)).games
    number, step, seat = next(
        (number, step, turn.seat)
        for number, game in enumerate(rounds, 1)
        for step, (before, turn) in enumerate(zip(game.history, game.history[1:]), 1)
        if not before.cards and turn.cards and is_lead_inherited(game, step)
    )
    page = open_page(f"{server.url}#/replay/{source}/1/{number}/0/{step}")
    expect(page.locator(".caption")).to_have_text(f"P{seat + 1} takes the lead for P{(seat + 2) % 4 + 1}")
    position = {"source": source, "record": 1, "round": number, "step": step, "seat": (seat + 2) % 4}
    page = open_seat_page(open_page, server, server.post("tables", game="guandan", pace="slow", position=position))
    expect(page.locator(".seat.top .open")).to_be_visible()
    assert not page.locator(".seat:not(.top) .open").count()

    page = open_page(f"{server.url}#/replay/{source}/1/{len(rounds)}/0/999")
    expect(page.locator(".caption")).to_contain_text("Match won")
    page.get_by_label("Match summary").click()
    expect(page.locator(".sheet a")).to_have_count(len(rounds))
    expect(page.locator(".sheet tr").nth(1)).to_contain_text("%")


def is_lead_inherited(game, step):
    position = game.restore(game.setup, game.actions()[:step])
    last_play = next(turn for turn in reversed(position.history) if turn.cards)
    return position.to_beat is None and not position.hand(last_play.seat)


def test_calls_are_spoken_and_effects_are_shown(open_page, server):
    game = doudizhu.Game.from_deal(["333444555666777888BR", "34599TTJJQQKKAA22", "67899TTJJQQKKAA22"])
    page = open_position_page(open_page, server, game, locale="zh-CN")
    page.evaluate(FAKE_SPEECH)
    for keys, banner in (("ww", ".bomb"), ("333444555666777888", ".spring")):
        page.keyboard.type(keys)
        expect(page.locator(".play")).to_be_enabled()
        with page.expect_console_message():
            page.evaluate(
                "selector => new MutationObserver(() => document.querySelector(selector) && console.log(selector))"
                ".observe(document.body, {childList: true, subtree: true})",
                f".effect{banner}",
            )
            page.keyboard.press("Enter")
        wait_for_turn(page)
    spoken = page.evaluate("spoken")
    assert (spoken[0], spoken[-1]) == (["王炸", True], ["飞机", True])


@pytest.mark.parametrize("game", [doudizhu, guandan])
def test_pictures_on_rules_page_are_plays_of_their_kind(open_page, server, game):
    page = open_page(f"{server.url}#/rules/{game.Game.name}")
    expect(page.locator("figure").first).to_be_visible()
    for figure in page.locator("figure").all():
        move = game.classify(get_card_names(figure, ".card"))
        assert figure.locator("figcaption").inner_text().lower() == game.Game.kind_names[move.kind][0]


def test_review_steps_between_mistakes_and_counts_matches(open_page, server):
    game = play_to_end(doudizhu.Game(seed=3, opening=False))
    source = server.upload_file(json.dumps(records.to_record(game, "RANDOM")))
    review = server.get(f"records/{source}/1/1/review")
    seat = game.history[review["costliest"][0]].seat
    steps = sorted(step for step in review["costliest"] if game.history[step].seat == seat)
    page = open_page(f"{server.url}#/replay/{source}/1/1/{seat}/999")
    for step in reversed(steps):
        page.get_by_label("Previous mistake").click()
        expect(page.locator(".step")).to_have_text(f"{step} / {len(game.history)}")
        expect(page.locator(".moves [aria-current=true] .loss")).to_contain_text("?")
    expect(page.get_by_label("Previous mistake")).to_be_disabled()
    shown_chance = int(page.text_content(".graph .value").rstrip("%")) / 100
    assert shown_chance == pytest.approx(review["verdicts"][steps[0]]["played"]["chance"], abs=0.006)
    page.click("text=Disagreements")
    matched, total = map(int, re.search(r"(\d+) of (\d+)", page.inner_text(".match-rate")).groups())
    expect(page.locator(".moves button")).to_have_count(total - matched)


def test_mahjong_score_by_clicks_and_automatic_draw(open_page, server):
    page = open_page(f"{server.url}#/mahjong/hand=12m456p789s11z")
    expect(page.locator(".rack .tile")).to_have_count(10)
    page.click(".segments >> text=Pung")
    page.click(".palette [data-tile='5z']")
    page.click("text=MCR")
    expect(page.locator(".wait-value b")).to_have_text(
        ["On a discard 17 fan · 41 points", "Self-drawn 18 fan · 78 points"]
    )
    page.click(".waits button.tile")
    page.get_by_label("Flowers").select_option("2")
    expect(page.locator(".score h2")).to_have_text("19 fan · 43 points")
    page.click(".segments >> text=Riichi")
    page.click("text=Riichi declared")
    expect(page.locator(".hand-display .loss")).to_contain_text("riichi")

    page.goto(f"{server.url}#/mahjong/hand=147m258p369s12345z&draw=1")
    page.locator(".discards > li > .tile").first.click()
    expect(page.locator(".side-tiles .tile")).to_have_count(1)
    expect(page.locator(".rack .tile")).to_have_count(14)
