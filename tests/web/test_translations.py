"""Checks the translation table against the keys that the scripts use."""

import re

from tests.web.server_client import ROOT

SCRIPT_DIRECTORY = ROOT / "paizhuo" / "web" / "static" / "js"
ENTRY_PATTERN = re.compile(r'^  "?([\w. ]+)"?: \[\s*"(.+)",\s+"(.+)",?\s*\],$', re.MULTILINE)


def test_used_keys_exist_in_both_languages_with_matching_placeholders():
    source = (SCRIPT_DIRECTORY / "translations.js").read_text(encoding="utf-8")
    translations = {key: (english, chinese) for key, english, chinese in ENTRY_PATTERN.findall(source)}
    assert len(translations) == source.count(": [")
    code = "".join(path.read_text(encoding="utf-8") for path in SCRIPT_DIRECTORY.rglob("*.js"))
    used_keys = set(re.findall(r'\btranslate\("([^"]+)"', code))
    assert used_keys and used_keys - set(translations) == set()
    for key, texts in translations.items():
        english, chinese = (set(re.findall(r"\{\d\}", text)) for text in texts)
        assert english == chinese or key.startswith("error."), key
        assert not (key.startswith("error.") and chinese), f"{key} would show the server's English message"
