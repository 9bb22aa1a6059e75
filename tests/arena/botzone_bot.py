"""A Botzone bot for both games, which follows the cards from its requests alone and checks that their ids agree.

It takes `once` or `keep`, and plays singles; in GuanDan it leads a wild with a card as a pair.
"""

import json
import sys

RANKS = "A234567890JQK"


def choose_doudizhu(requests, responses):
    if "bid" in requests[-1]:
        return 0 if max([0, *requests[-1]["bid"]]) else 1
    first = next(request for request in requests if "pos" in request)
    hand = {*first["own"], *(first["publiccard"] if first["pos"] == first["landlord"] else ())}
    hand -= {card for response in responses if isinstance(response, list) for card in response}
    assert not hand & {card for request in requests for play in request.get("history", ()) for card in play}
    before_last, last = requests[-1]["history"]
    target = last or before_last
    higher_cards = [card for card in sorted(hand) if not target or (len(target) == 1 and card // 4 > target[0] // 4)]
    return higher_cards[:1]


def choose_guandan(requests, responses):
    request, settings, seat = requests[-1], requests[-1]["global"], requests[0]["your_id"]
    if request["stage"] == "deal" or (settings["resist"] and request["stage"] != "play"):
        return []
    wild = 4 * RANKS.index(settings["level"])

    def get_strength(card):
        return card % 54 if card % 54 > 51 else 20 if card % 54 // 4 == wild // 4 else (card % 54 // 4 - 1) % 13

    hand, first = set(requests[0]["deliver"]), settings["first"]
    payers = sorted(map(int, settings["tribute_cards"]), key=lambda payer: (payer - first) % 4)
    if len(payers) == settings["tribute"] and not settings["resist"]:
        payers.sort(key=lambda payer: -get_strength(settings["tribute_cards"][str(payer)]))
        for index, payer in enumerate(payers):
            receiver = (first + 2 * index) % 4
            paid, returned = settings["tribute_cards"][str(payer)], settings["return_cards"].get(str(receiver))
            hand = (
                hand - {paid} | {returned}
                if seat == payer
                else (hand | {paid}) - {returned}
                if seat == receiver
                else hand
            )
    hand -= {card for earlier, response in zip(requests, responses) if "history" in earlier for card in response[0]}
    natural_cards = sorted((card for card in hand if card % 54 != wild), key=lambda card: (get_strength(card), -card))
    if request["stage"] != "play":
        return natural_cards[-1:] if request["stage"] == "tribute" else natural_cards[:1]
    turns = [turn for turn in request["history"] if turn]
    assert not hand & {card for turn in turns for card in turn["response"][0]}
    own_indexes = [index for index, turn in enumerate(turns) if turn["player"] == seat]
    plays = [
        turn["response"][0] for turn in turns[max([0, *(index + 1 for index in own_indexes)]) :] if turn["response"][0]
    ]
    wilds = sorted(hand - set(natural_cards))
    if not plays and wilds and natural_cards and natural_cards[0] % 54 < 52:
        return [[natural_cards[0], wilds[0]], [natural_cards[0]] * 2]
    cards = [
        card
        for card in natural_cards + wilds
        if not plays or (len(plays[-1]) == 1 and get_strength(card) > get_strength(plays[-1][0]))
    ]
    return [cards[:1], cards[:1]]


def main():
    state = json.loads(input())
    requests, responses = state["requests"], state["responses"]
    while True:
        responses.append((choose_guandan if "stage" in requests[0] else choose_doudizhu)(requests, responses))
        print(json.dumps({"response": responses[-1], "data": "kept"}), flush=True)
        if sys.argv[1] == "once":
            return
        print("\n>>>BOTZONE_REQUEST_KEEP_RUNNING<<<", flush=True)
        requests.append(json.loads(input()))


if __name__ == "__main__":
    main()
