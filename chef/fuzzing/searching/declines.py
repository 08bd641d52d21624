"""Learns what the backends decline: whole forms, and marks within a form that they otherwise take."""

from collections import Counter, defaultdict

from chef.fuzzing.searching.trials import FormName, Trial

_TRIES_OF_A_FORM, _TRIES_OF_A_MARK = 3, 6
_TRUSTED_SHARE = 0.9


class Declines:
    def __init__(self) -> None:
        self.forms: frozenset[FormName] = frozenset()
        self.marks: dict[FormName, frozenset[str]] = {}  # replaced and never changed, since batches hold it
        self.trusted: frozenset[FormName] = frozenset()
        self._tried, self._taken = Counter[FormName](), Counter[FormName]()
        self._taken_marks: dict[FormName, set[str]] = defaultdict(set)
        self._declined_marks: dict[FormName, Counter[str]] = defaultdict(Counter)

    def learn(self, trial: Trial) -> None:
        plan = trial.plan
        is_taken = any(verdict.status != "skipped" for verdict in trial.verdicts)
        if plan.operators == 1:
            own = [traits for traits in trial.traits if traits.op == plan.op]
            self._note((plan.op, plan.precision), own[0].marks | {*own[0].types} if own else frozenset(), is_taken)
            return
        known = dict.fromkeys(range(len(trial.traits)), True) if is_taken else trial.probes
        for number, is_taken_alone in known.items():
            traits = trial.traits[number]
            self._note((traits.op, trial.precisions[number]), traits.marks | {*traits.types}, is_taken_alone)

    def _note(self, form: FormName, marks: frozenset[str], is_taken: bool) -> None:
        self._tried[form] += 1
        self._taken[form] += is_taken
        tried, taken = self._tried[form], self._taken[form]
        if (form in self.forms) != (tried >= _TRIES_OF_A_FORM and not taken):
            self.forms ^= {form}
        if (form in self.trusted) != (tried >= _TRIES_OF_A_FORM and taken >= _TRUSTED_SHARE * tried):
            self.trusted ^= {form}
        if is_taken:
            self._taken_marks[form] |= marks
        else:
            self._declined_marks[form].update(marks)
        if taken and tried > taken:
            often = (mark for mark, times in self._declined_marks[form].items() if times >= _TRIES_OF_A_MARK)
            if (never := frozenset(often) - self._taken_marks[form]) != self.marks.get(form, frozenset()):
                self.marks = self.marks | {form: never}
