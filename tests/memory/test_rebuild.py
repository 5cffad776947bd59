"""Whatever happens to a store, its journal alone gives the same state again."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from guard import Store
from tests.memory.support import FIXTURES, Clock, chat_daily

SAID = [
    "她住在杭州",
    "她搬到上海了",
    "她喜欢香菜",
    "她不喜欢香菜",
    "has a cat",
    "Has a cat!",
    "a\u2028b",
]
USERS, GROUPS = ["u1", "100001", None], ["g", None]
users, groups, said = st.sampled_from(USERS), st.sampled_from(GROUPS), st.sampled_from(SAID)
kinds = st.sampled_from(["fact", "event", "address", "promise"])


def state(store):
    recalls = [store.recall("杭州 cat 香菜", user=u, group=g) for u in USERS for g in GROUPS]
    return store.memories(state=None), store.statistics(), store.people(), recalls


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root, self.clock = Path(mkdtemp()), Clock()
        self.store = Store(self.root / "live", clock=self.clock)

    @rule(text=said, user=users, group=groups, kind=kinds, shared=st.booleans())
    def add(self, text, **details):
        self.store.add(text, **details)

    @rule(user=users, name=st.sampled_from(["likes", "dislikes"]))
    def relate(self, user, name):
        self.store.relations.add("Ann", name, "cat", user=user)

    @precondition(lambda self: self.store.count())
    @rule(index=st.integers(0, 99), change=st.integers(0, 5), text=said)
    def change(self, index, change, text):
        store, live = self.store, self.store.memories()
        memory = live[index % len(live)]
        [
            lambda: store.update(memory.id, text, weight=3, user=memory.user or "u1"),
            lambda: store.supersede(memory.id, text),
            lambda: store.remove(memory.id, force=True),
            lambda: store.archive.put(memory.id),
            lambda: store.mark_hits([memory.id]),
            lambda: memory.promise and store.promises.close(memory.id),
        ][change]()

    @rule(user=users, group=groups, days=st.sampled_from([1, 22]))
    def chat(self, days, **who):
        chat_daily(self.store, self.clock, days, **who)

    @rule(user=st.sampled_from(USERS[:2]))
    def forget(self, user):
        self.store.forget(user=user)
        assert self.store.count(user=user, state=None) == 0

    @rule(replace=st.booleans())
    def bring_in(self, replace):
        self.store.import_(FIXTURES / "jasmine", apply=True, replace=replace)

    @rule()
    def restart(self):
        self.store.close()
        self.store = Store(self.root / "live", clock=self.clock)

    def teardown(self):
        (self.root / "copy").mkdir()
        shutil.copy(self.root / "live" / "journal.jsonl", self.root / "copy")
        with self.store, Store(self.root / "copy", clock=self.clock) as rebuilt:
            assert state(rebuilt) == state(self.store)
            assert self.store.health().ok
        shutil.rmtree(self.root)


TestLife = Life.TestCase
TestLife.settings = settings(
    max_examples=15, stateful_step_count=25, derandomize=True, deadline=None
)
