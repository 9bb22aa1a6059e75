"""The grammar of what players say or type for a move: `对6`, `三个5带个3`, `黑桃同花顺从3到7`, `8910J配当Q`.

    phrase  = pass | [transfer] {group | type | kicker | suit} [reading [rank]]
    group   = [count] {card | card range card} | card count
    card    = [suit] rank | rank suit | joker | wild [as rank]

Filler words may stand anywhere. `vocabulary` has the words.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import takewhile

from paizhuo.core import vocabulary
from paizhuo.core.errors import NotationError, UnderspecifiedError
from paizhuo.core.ranks import CardSpec, Phrase
from paizhuo.core.vocabulary import COUNT_WORDS, NUMBERS, RANK_WORDS, SUIT_WORDS, PlayType, Token

_CHAIN_ORDER = "A23456789TJQKA"
_JOKER_RANKS = "BR"
_FLUSH_SIZE = 5
_MAX_JOKER_WORDS = 4  # each doubles the number of alternatives


def parse_text(text: str, original_text: str, deck_count: int, wild: CardSpec | None) -> Phrase:
    """Parse the normalized `text`. `wild` is the game's wild card, if it has one. An error quotes `original_text`."""
    return _Parser(text.translate(vocabulary.SIMPLIFIED_CHARACTERS), original_text, deck_count, wild).parse()


class _Group:
    """Cards that one count governs."""

    def __init__(self, count: int, is_kicker: bool, applies_to_each: bool = False) -> None:
        self.count, self.is_kicker, self.applies_to_each = count, is_kicker, applies_to_each
        self.cards: list[CardSpec] = []
        self.rank_count = 0  # if it is stated, as in 两对

    def expand_cards(self, width: int) -> list[CardSpec]:
        """Repeat the cards by the count, or else by `width`, unless they are written in full as in `连对334455`."""
        ranks = [card.rank for card in self.cards]
        if self.rank_count not in (0, len(set(ranks))):
            raise NotationError(
                f"{self.rank_count} pairs are named, but {len(set(ranks))} are written",
                chinese=f"说的是{self.rank_count}对，写的却是{len(set(ranks))}对",
            )
        if self.count and not self.applies_to_each:
            written_count = len(list(takewhile(ranks[0].__eq__, ranks)))
            if written_count not in (1, self.count):
                raise NotationError(
                    f"{self.count} of {self.cards[0]} are named, but {written_count} are written",
                    chinese=f"说的是{self.count}张{self.cards[0]}，写的却是{written_count}张",
                )
            return self.cards[:1] * (self.count - written_count) + self.cards
        is_exact = any(card.suit or card.rank in _JOKER_RANKS for card in self.cards)
        if len(set(ranks)) < len(ranks) or (is_exact and not self.count):
            return self.cards
        return [card for card in self.cards for _ in range(self.count or width)]


class _Parser:
    def __init__(self, text: str, original_text: str, deck_count: int, wild: CardSpec | None) -> None:
        self._text, self._original_text, self._deck_count, self._wild = text, original_text, deck_count, wild
        self._tokens, self._index = vocabulary.tokenize(text, original_text), 0
        self._groups = [_Group(0, False)]
        self._types: dict[str, PlayType] = {}
        self._top = self._wild_ranks = self._phrase_suit = ""
        self._size, self._is_transfer, self._is_open = 0, False, False

    def parse(self) -> Phrase:
        categories = {token.category for token in self._tokens}
        if categories == {"pass"}:
            return Phrase([])
        if re.search(r"-\s*\w+\s*-", self._text):  # 3-4-5-6-7 lists its cards, where 3-7 spans them
            self._tokens = [token for token in self._tokens if token.text != "-"]
        self._move_suffix_suits()
        while self._index < len(self._tokens):
            token = self._take_token()
            getattr(self, f"_parse_{token.category}", self._reject_token)(token)
        cards = self._expand_groups()
        is_open = self._is_open or not cards
        if is_open and not self._types and not self._size:
            raise NotationError(
                f"{self._original_text!r} names no card", chinese=f"“{self._original_text}”里没有说是哪几张牌"
            )
        types = {word: play_type.kinds for word, play_type in self._types.items()}
        return Phrase(
            cards, types, self._top, self._wild_ranks, self._is_transfer, is_open, self._size, self._phrase_suit
        )

    def _move_suffix_suits(self) -> None:
        """Rewrite `3♠ 4♠` as `♠3 ♠4`."""
        tokens = self._tokens
        suit_indices = [index for index, token in enumerate(tokens) if token.category == "suit"]
        if suit_indices and all(index and tokens[index - 1].category == "rank" for index in suit_indices):
            following = [token.category for token in tokens[suit_indices[-1] + 1 :][:1]]
            ranks = [token.text for token in tokens if token.category == "rank"]
            is_one_word = len(suit_indices) == 1 and len(tokens[suit_indices[0]].text) > 1
            is_whole_phrase = is_one_word and len(set(ranks)) == len(ranks)  # 34567黑桃
            if following != ["rank"] and not is_whole_phrase:
                for index in suit_indices:  # with an empty span, the rank begins no run of that suit
                    tokens[index - 1 : index + 1] = tokens[index], tokens[index - 1]._replace(end=-1)

    def _peek_category(self, offset: int = 0) -> str:
        index = self._index + offset
        return self._tokens[index].category if 0 <= index < len(self._tokens) else ""

    def _take_token(self) -> Token:
        self._index += 1
        return self._tokens[self._index - 1]

    def _reject_token(self, token: Token) -> None:
        raise vocabulary.create_unreadable_error(token.text, self._original_text)

    def _create_alternatives_error(self, token: Token, *words: str) -> UnderspecifiedError:
        choices = [self._text[: token.start] + word + self._text[token.end :] for word in words]
        return UnderspecifiedError(
            f"{self._original_text!r} is ambiguous: write {' or '.join(choices)}",
            chinese=f"“{self._original_text}”有歧义，请说{'或'.join(choices)}",
            alternatives=choices,
        )

    def _start_group(self, count: int = 0, is_kicker: bool = False, applies_to_each: bool = False) -> None:
        self._groups.append(_Group(count, is_kicker or self._groups[-1].is_kicker, applies_to_each))

    def _parse_transfer(self, token: Token) -> None:
        if self._index > 1:
            self._reject_token(token)
        self._is_transfer = True

    def _parse_type(self, token: Token) -> None:
        play_type = vocabulary.READING_WORDS[token.text]
        has_cards = any(group.cards for group in self._groups)
        if has_cards and play_type.kinds == {"single"}:
            play_type = PlayType(frozenset(["single", *vocabulary.SINGLE_KICKER_KINDS.split()]))
        self._types[token.text] = play_type
        self._start_group(is_kicker=has_cards and "带" in token.text.replace("不带", ""))

    def _parse_reading(self, token: Token) -> None:
        if not any(group.cards for group in self._groups):
            self._reject_token(token)
        self._types[token.text] = vocabulary.READING_WORDS[token.text]
        if self._peek_category() == "rank":
            self._top = _get_rank(self._take_token())
        if self._peek_category():
            self._reject_token(self._take_token())

    def _parse_kicker(self, token: Token) -> None:
        self._types["带"] = vocabulary.KICKER_TYPE
        self._start_group(is_kicker=True)
        self._is_open = not self._peek_category()

    def _parse_and(self, token: Token) -> None:
        if not self._groups[-1].applies_to_each:
            self._start_group(is_kicker=True)

    def _parse_one(self, token: Token) -> None:
        """Parse the 一 of `555带一` and `来一顺子`."""
        if self._peek_category(-2) == "kicker":
            self._start_group(1)
        elif self._peek_category() not in ("type", "all_jokers", "bomb_size"):
            self._reject_token(token)

    def _parse_count(self, token: Token) -> None:
        count, last_group = COUNT_WORDS[token.text], self._groups[-1]
        if count == 1 and self._peek_category() in ("type", "all_jokers", "bomb_size", "count"):  # 一个炸弹
            return
        if self._peek_category() == "joker" and count == 2 * self._deck_count:
            self._take_token()
            self._parse_all_jokers(token._replace(text="王炸"))
            return
        word_count = sum(each.category in ("count", "pair_count", "type", "kicker") for each in self._tokens)
        if self._index == word_count == 1 and token.text in vocabulary.KINDS_BY_COUNT_WORD:
            self._types[token.text] = PlayType(frozenset([vocabulary.KINDS_BY_COUNT_WORD[token.text]]))
        if not self._peek_category() and len(last_group.cards) == 1 and not last_group.count:  # K一对
            last_group.count = count
        else:
            self._start_group(count)

    def _parse_pair_count(self, token: Token) -> None:
        """Parse the 两对 of `4444带两对56`. A rank before a pair, as in `对3对4`, looks the same."""
        last_group = self._groups[-1]
        is_numeral = token.text[0] == "两" or not (last_group.cards or last_group.count or token.text[0].isdigit())
        if is_numeral:
            self._start_group(2, applies_to_each=True)
            self._groups[-1].rank_count = NUMBERS[token.text[0]]
        else:
            self._tokens[self._index - 1 : self._index] = (
                Token("rank", token.text[0], token.start, token.start + 1),
                Token("count", token.text[1:], token.start + 1, token.end),
            )
            self._index -= 1

    def _parse_bomb_size(self, token: Token) -> None:
        """Parse `五头炸`, `五炸J` or `J五炸`. With no other rank, the 五 of `五炸` may be the rank."""
        numeral, last_group = re.split("[头星线张个炸]", token.text)[0], self._groups[-1]
        self._types["炸"] = PlayType(frozenset(["bomb"]))
        has_rank = any(each.category in ("rank", "level") for each in self._tokens)
        if token.text[len(numeral)] == "炸" and not has_rank:
            if self._deck_count > 1:
                raise self._create_alternatives_error(token, f"四个{numeral}", f"{numeral}头炸")
            self._start_group(4)
            self._groups[-1].cards.append(CardSpec(RANK_WORDS[numeral]))
            return
        self._size = NUMBERS[numeral]
        if any(each.category == "wild" for each in self._tokens) or not has_rank:
            return
        if last_group.cards:
            last_group.count = self._size
        else:
            self._start_group(self._size)

    def _parse_all_jokers(self, token: Token) -> None:
        if not self._groups[-1].is_kicker and not token.text.startswith("大小"):
            self._types[token.text] = vocabulary.ALL_JOKERS_WORDS[token.text]
        self._groups[-1].cards += [*map(CardSpec, _JOKER_RANKS)] * self._deck_count

    def _parse_joker(self, token: Token) -> None:
        if sum(each.category == "joker" for each in self._tokens) > _MAX_JOKER_WORDS:
            self._reject_token(token)
        raise self._create_alternatives_error(token, "小王", "大王")

    def _parse_level(self, token: Token) -> None:
        if self._wild is None:
            self._reject_token(token)
        else:
            self._groups[-1].cards.append(CardSpec(self._wild.rank))

    def _parse_wild(self, token: Token) -> None:
        if self._wild is None:
            self._reject_token(token)
            return
        self._add_card(self._wild)
        if self._groups[-1].count and self._peek_category() != "wild":  # the count of 一个配22 ends here
            self._start_group()

    def _parse_rank(self, token: Token) -> None:
        self._add_card(CardSpec(_get_rank(token)))

    def _parse_suit(self, token: Token) -> None:
        """Apply the suit to the run of distinct ranks that follows, or else to the whole phrase."""
        suit = SUIT_WORDS[token.text]
        if self._peek_category() != "rank":
            if sum(each.category == "suit" for each in self._tokens) > 1:
                self._reject_token(token)
            self._phrase_suit = suit
            return
        run_end = self._index + 1
        while self._peek_category(run_end - self._index) in ("rank", "wild"):
            if self._tokens[run_end].start != self._tokens[run_end - 1].end:
                break
            run_end += 1
        ranks = [_get_rank(each) for each in self._tokens[self._index : run_end] if each.category == "rank"]
        if ranks[0] in _JOKER_RANKS:
            raise NotationError(f"{self._original_text!r} names no card: a joker has no suit", chinese="大小王没有花色")
        if len(set(ranks)) < len(ranks) or (CardSpec(ranks[0], suit) == self._wild and len(ranks) < _FLUSH_SIZE):
            run_end = self._index + 1
        while self._index < run_end:
            if (member := self._take_token()).category == "wild":
                self._parse_wild(member)
            else:
                rank = _get_rank(member)
                self._add_card(CardSpec(rank, "" if rank in _JOKER_RANKS else suit))

    def _add_card(self, card: CardSpec) -> None:
        """Add `card` to the current group. If `as` follows a wild, read the ranks that it stands for."""
        group = self._groups[-1]
        if self._wild is None or self._peek_category() != "as" or card not in (self._wild, CardSpec(self._wild.rank)):
            group.cards.append(card)
            return
        wild_count = group.count if group.count and not group.cards else 1
        group.cards.append(self._wild)
        as_token, ranks = self._take_token(), ""
        while len(ranks) < wild_count and self._peek_category() in ("rank", "suit", "and"):
            if (token := self._take_token()).category == "rank":
                ranks += _get_rank(token)
        if not ranks:
            self._reject_token(as_token)
        self._wild_ranks += ranks.ljust(wild_count, ranks[0])
        self._start_group()

    def _parse_range(self, token: Token) -> None:
        """Parse the rest of `3到7`, `33-55`, `对3到对5` or `顺子到A`."""
        group = self._groups[-1]
        while self._peek_category() in ("count", "suit"):
            end_token = self._take_token()
            expected = (group.count, group.cards[-1].suit) if group.cards else ()
            if COUNT_WORDS.get(end_token.text, SUIT_WORDS.get(end_token.text)) not in expected:
                self._reject_token(end_token)
        if self._peek_category() != "rank":
            self._reject_token(token)
        last_rank, last_width = _get_rank(self._take_token()), 1
        while self._peek_category() == "rank" and self._tokens[self._index].text == self._tokens[self._index - 1].text:
            last_width += bool(self._take_token())
        if not group.cards:
            self._top, self._is_open = last_rank, True
            return
        first = group.cards[-1]
        width = len(list(takewhile(first.__eq__, reversed(group.cards))))
        start, stop = _CHAIN_ORDER.find(first.rank), _CHAIN_ORDER.rfind(last_rank)
        if not 0 <= start < stop or width != last_width:
            raise NotationError(
                f"{self._original_text!r} is not a rising run of ranks",
                chinese=f"“{self._original_text}”连不起来，请从小说到大",
            )
        group.cards += [first._replace(rank=rank) for rank in _CHAIN_ORDER[start + 1 : stop + 1] for _ in range(width)]
        group.applies_to_each = True
        self._types = {word: each for word, each in self._types.items() if word not in COUNT_WORDS}

    def _expand_groups(self) -> list[CardSpec]:
        groups = [group for group in self._groups if group.cards]
        self._describe_unnamed_groups()
        width = max([1, *(play_type.width for play_type in self._types.values())])
        kicker_width = max([1, *(play_type.kicker_width for play_type in self._types.values())])
        body = [card for group in groups if not group.is_kicker for card in group.cards if card != self._wild]
        is_chain = any("plane" in kind or "pairs" in kind or kind == "two_triples" for kind in self._get_kinds())
        if len(body) > 1 and (width == 4 or not is_chain):  # 炸弹34567 is a straight flush, and 三带一53 is unclear
            width = 1
        cards = [card for group in groups for card in group.expand_cards(kicker_width if group.is_kicker else width)]
        return self._replace_declared_ranks(self._distribute_suit(cards))

    def _get_kinds(self) -> frozenset[str]:
        kind_sets = [play_type.kinds for play_type in self._types.values()]
        return frozenset.intersection(*kind_sets) if kind_sets else frozenset()

    def _describe_unnamed_groups(self) -> None:
        """Turn a count without cards, as in `555带一对`, into the type that it implies."""
        for group in self._groups:
            if group.count and not group.cards:
                self._is_open = True
                if group.is_kicker:
                    is_pair = group.count == 2 and self._tokens[-1].text.rstrip("子").endswith("对")
                    kinds = frozenset(vocabulary.SINGLE_KICKER_KINDS.split())
                    self._types["带"] = PlayType(vocabulary.KICKER_TYPE.kinds - kinds if is_pair else kinds)
                elif not group.applies_to_each:
                    self._size = group.count

    def _distribute_suit(self, cards: list[CardSpec]) -> list[CardSpec]:
        """Give every card the phrase's suit. The first card of `黑桃3 4 5 6 7` or `同花顺♠3 4 5 6 7` sets it too."""
        naturals, suit = [card for card in cards if card != self._wild], self._phrase_suit
        suit_words = [token.text for token in self._tokens if token.category == "suit"]
        is_flush = len(cards) == _FLUSH_SIZE and len({card.rank for card in naturals}) == len(naturals)
        has_one_suit = naturals and naturals[0].suit and not any(card.suit for card in naturals[1:])
        if is_flush and has_one_suit and (len(suit_words[0]) > 1 or self._get_kinds() == {"straight_flush"}):
            suit = naturals[0].suit
        return [card if card.suit or card.rank in _JOKER_RANKS else card._replace(suit=suit) for card in cards]

    def _replace_declared_ranks(self, cards: list[CardSpec]) -> list[CardSpec]:
        """Drop the cards that wilds stand for if a chain is written in full, as in `8到Q，配当10`."""
        counts = Counter(card.rank for card in cards if card != self._wild)
        if len(counts) > 1 and len(set(counts.values())) == 1 and sum(counts.values()) >= _FLUSH_SIZE:
            for rank in self._wild_ranks:
                if replaced := [card for card in cards if card.rank == rank and card != self._wild]:
                    cards.remove(replaced[0])
        return cards


def _get_rank(token: Token) -> str:
    return RANK_WORDS.get(token.text) or RANK_WORDS[token.text[1:]]
