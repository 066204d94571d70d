import asyncio

import pytest

from hallucibot_guard import Guard, HallucibotError, Signals
from hallucibot_guard.testing import FixedScorer, assert_decides, assert_policy_passes
from support.gateway import EASY, RETRIEVE, RISKY, chat, write_config


def test_sync_and_async_agree(scorer):
    guard = Guard(scorer=scorer)

    async def later():
        return await guard.ascore(RISKY), await guard.adecide(chat(RISKY), "strict")

    assert asyncio.run(later()) == (guard.score(RISKY), guard.decide(RISKY, "strict"))
    assert guard.decide(RISKY, "strict").signals.risk == guard.score(RISKY).risk


def test_rank_puts_the_safest_first_and_the_unscored_last(scorer):
    ranked = Guard(scorer=scorer).rank(["", RISKY, EASY])
    assert [each.index for each in ranked] == [2, 1, 0]
    with pytest.raises(HallucibotError, match="list"):
        Guard(scorer=scorer).rank(EASY)


def test_decide_looks_documents_up_from_any_loop(tmp_path, upstream):
    rule = {"name": "ours", "when": {"retrieval": {"at_least": 0.5}}, **RETRIEVE}
    guard = Guard.from_config(write_config(tmp_path, upstream, {"rules": [rule]}))

    async def inside():
        async with guard:
            return [guard.decide(EASY, team="a"), await guard.adecide(EASY)]

    decisions = [guard.decide(EASY), *asyncio.run(inside())]
    assert [decision.action for decision in decisions] == ["escalate"] * 3
    with pytest.raises(HallucibotError, match="no team"):
        guard.decide(EASY, team="b")


def test_the_helpers_fail_with_the_reasons(tmp_path):
    guard = Guard(scorer=FixedScorer(0.01))
    assert_decides("strict", Signals(risk=0.99), "block")
    with pytest.raises(AssertionError, match=r"(?s)expected block.*no match: needs risk"):
        assert_decides("strict", RISKY, "block", guard=guard)
    (tmp_path / "p.yaml").write_text("tests: [{ask: hi, expect: block}]")
    with pytest.raises(AssertionError, match=r"p\.yaml:1: expected block; got pass"):
        assert_policy_passes("p.yaml", guard)
