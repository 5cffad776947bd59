import pytest

from guard import Verifier, verify_reply

each_rule = pytest.mark.parametrize("rule", Verifier().rules, ids=lambda rule: rule.id)


@each_rule
def test_the_bad_example_is_blocked(rule):
    findings = verify_reply(**rule.bad).findings
    assert (rule.id, "block") in [(finding.rule_id, finding.level) for finding in findings]


@each_rule
def test_the_good_example_passes(rule):
    assert verify_reply(**rule.good).ok


@each_rule
def test_constraints_fit_on_one_line(rule):
    assert all(len(wording) <= 160 and "\n" not in wording for wording in rule.en + rule.zh)
