"""Clauses in a row as one instruction: what they refer back to, and how far conditions reach."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec.structs import replace

from wikisync.english.clauses import Clause
from wikisync.english.coordination import completed, instructions_of, names_a_rule
from wikisync.english.frames.adding import JUST_ADDED
from wikisync.english.frames.giving import handed_over
from wikisync.english.frames.slots import Context, Unfit, require
from wikisync.english.instructions import (
    ACTOR,
    AS_BEFORE,
    ITS,
    AddColumn,
    AddRule,
    Cell,
    Change,
    Compare,
    Condition,
    Conditional,
    Exists,
    ForEach,
    Insert,
    Instruction,
    Invoke,
    Move,
    Not,
    Part,
    Place,
    Position,
    Quoted,
    Remove,
    Rename,
    Replace,
    Retag,
    RuleRef,
    Templated,
    Who,
    leaves,
    parts,
    rebuilt,
    several,
)
from wikisync.english.lexicon import senses
from wikisync.english.phrases.amounts import TAKEN
from wikisync.english.phrases.chunks import Chunk
from wikisync.english.phrases.places import as_container

_SCOPES = ("in", "to", "from", "every")
_KEEP_OR_ADD = ("set", "increase", "list")


def topic_of(condition: Condition | None) -> Cell | RuleRef | None:
    match condition:
        case Compare(Cell(_, who) as cell) if not (who and who.noun):
            return cell
        case Not(Exists(RuleRef(title) as rule)) if title:
            return rule
    return None


def changed_cell(instruction: Instruction) -> Cell | None:
    """What a later "it" means. After two changes, it could be either."""
    found = list(leaves(instruction))
    cells = {cell for x in found if isinstance(x, Change) for cell in x.cells}
    cells |= {Cell(x.variable) for x in found if isinstance(x, AddColumn)}
    return cells.pop() if len(cells) == 1 else None


def context_after(clause: Clause) -> Context:
    """In "In X, after “a” add “b”, and after “c” add “d”", X stands for both clauses."""
    scopes = clause.context.scopes
    if leading := clause.with_role(*_SCOPES, leading=True):
        standing = [] if any(map(names_a_rule, leading)) else filter(names_a_rule, scopes)
        scopes = (*leading, *standing)
    return clause.context._replace(
        scopes=scopes, topic=changed_cell(clause.instruction) or clause.context.topic
    )


def _merged(instructions: list[Instruction]) -> Instruction:
    """Of one verb. Replacements are made together, so that none acts on another's result."""
    first = instructions[0]
    replacements = [x for x in instructions if isinstance(x, Replace)]
    removals = [x for x in instructions if isinstance(x, Remove)]
    if isinstance(first, Replace) and replacements == instructions:
        is_every = isinstance(old := first.pairs[0][0], Quoted) and old.every
        pairs = [pair for each in replacements for pair in each.pairs]
        spread = [
            (replace(x, every=True) if is_every and isinstance(x, Quoted) else x, y)
            for x, y in pairs
        ]
        return Replace(tuple(spread), first.verb)
    if removals == instructions:
        return Remove(tuple(place for each in removals for place in each.places))
    changes = [x for x in instructions if isinstance(x, Change)]
    if changes and changes[-1].limit and not all(x.limit for x in changes):
        raise Unfit  # whose minimum it is is unclear
    return several(instructions, share_a_verb=True)


def _as_one(before: Instruction, after: Instruction) -> Instruction | None:
    """ "Remove “a” and replace it with “b”" is one edit."""
    match before, after:
        case Remove((place,)), Replace(((old, new),)) if old in (ITS, JUST_ADDED):
            return Replace(((place, new),))
        case Remove((place,)), Move(moved, where) if moved == ITS:
            return Move(place, where)
        case Change(), Change(receiver, _, amount) if amount == TAKEN:
            return handed_over(before, receiver)
    return None


def _subject(instruction: Instruction) -> Place:
    match instruction:
        case Remove((place,)) | Replace(((place, _),)) | Rename(place) | Move(place) | Retag(place):
            return place
        case Insert(position=Position(_, place)) | AddRule(position=Position(_, place)):
            return place
    raise Unfit


def _existence(clause: Clause, chunk: Chunk, instruction: Instruction) -> Condition:
    """ "If it exists" is about the rule that was just named, or else what is acted on."""
    if chunk.value.is_denied:
        if not isinstance(instruction, AddRule):
            raise Unfit
        return Not(Exists(RuleRef(instruction.title)))
    chunks = clause.cut.chunks
    before = chunks[max(0, chunks.index(chunk) - 1)]
    if before.role in _SCOPES and not chunk.value.wording.endswith(("there", "ruleset")):
        rule = as_container(before.value) if isinstance(before.value, Place) else None
        if (
            isinstance(rule, RuleRef)
            and rule.title
            and (before.role != "to" or not isinstance(instruction, Replace))
        ):
            return Exists(replace(rule, is_bare=False))
    subject = _subject(instruction)
    return Exists(replace(subject, is_bare=False) if isinstance(subject, RuleRef) else subject)


def for_each(who: Who, instruction: Instruction) -> Instruction:
    """ "For each Sailor, set their Oil to 0" is one change to many rows."""
    if isinstance(instruction, Change) and instruction.cell.who in (None, ACTOR):
        return replace(instruction, cell=Cell(instruction.cell.variable, who))
    if not any(
        x == ACTOR or (isinstance(x, Cell) and not x.who) or isinstance(x, Templated)
        for x in parts(instruction)
    ):
        raise Unfit
    own = rebuilt(
        instruction,
        lambda x: (
            replace(x, cell=Cell(x.cell.variable, x.cell.who or ACTOR))
            if isinstance(x, Change)
            else x
        ),
    )
    return ForEach(who, own)


def _wrapped(instruction: Instruction, clause: Clause, *, leading: bool) -> Instruction:
    for chunk in reversed(clause.with_role("if", "each", leading=leading)):
        if chunk.role == "each":
            instruction = for_each(chunk.value, instruction)
        else:
            condition = chunk.value.condition or _existence(clause, chunk, instruction)
            instruction = Conditional(condition, chunk.value.wording, instruction)
    return instruction


def _doer(clause: Clause) -> Who | None:
    leading = (each.value for each in clause.with_role("who", leading=True))
    return clause.action.subject or next(leading, None)


def _shares_subject(head: Clause, clause: Clause) -> bool:
    """ "Every Sailor gains 1 Oil and loses 1 Wick"."""
    are_stated = head.action.mood == clause.action.mood == "stated"
    has_own = _doer(clause) or clause.with_role("cells", "object", "if", leading=True)
    return bool(are_stated and _doer(head) and not (has_own or clause.is_gapped))


def _group(group: list[Clause]) -> Instruction:
    if len(group) == 1 or group[1].is_gapped:
        return _merged(instructions_of(group))
    instructions = [each.instruction for each in group]
    who = _doer(group[0])
    assert who

    def own(part: object) -> object:
        if isinstance(part, Change) and part.cell.who == who:
            return replace(part, cell=Cell(part.cell.variable, ACTOR))
        if isinstance(part, Change) and part.receiver and part.receiver.who == who:
            return replace(part, receiver=Cell(part.receiver.variable, ACTOR))
        return replace(part, who=ACTOR) if isinstance(part, Invoke) and part.who == who else part

    together = several([rebuilt(instructions[0], own), *instructions[1:]])
    return together if who == ACTOR else ForEach(who, together)


def _groups(sequence: Sequence[Clause]) -> list[list[Clause]]:
    groups: list[list[Clause]] = []
    for clause in sequence:
        if clause.is_gapped or (groups and _shares_subject(groups[-1][0], clause)):
            groups[-1].append(clause)
        else:
            groups.append([clause])
    return [completed(group) for group in groups]


def _assembled(groups: list[list[Clause]], *, reaches_far: bool) -> Instruction:
    """With `reaches_far`, a closing condition covers every clause, and an opening one any later."""
    done: list[Instruction] = []
    covered: list[Instruction] = []
    for group in reversed(groups):
        instruction = _group(group)
        if covered and (joined := _as_one(instruction, covered[0])):
            instruction, covered = joined, covered[1:]
        is_last = group is groups[-1]
        for clause in group:
            if clause is not group[0] and clause.with_role("if", "each", leading=True):
                raise Unfit
            if not (reaches_far and is_last and len(groups) > 1):
                instruction = _wrapped(instruction, clause, leading=False)
        covered.insert(0, instruction)
        if group is groups[0] and reaches_far and len(groups) > 1:
            for clause in groups[-1]:
                covered = [_wrapped(several(covered), clause, leading=False)]
        if group[0].with_role("if", "each", leading=True):
            covered = [_wrapped(several(covered), group[0], leading=True)]
            if not reaches_far:
                done, covered = covered + done, []
    return several(covered + done)


def _with_variable_said(instruction: Instruction) -> Instruction:
    """One that goes unsaid is the only one that the sentence changes."""
    if AS_BEFORE not in parts(instruction):
        return instruction
    changed = [x.cell.variable for x in parts(instruction) if isinstance(x, Change)]
    require(len(set(changed) - {AS_BEFORE}) == 1 and changed[0] != AS_BEFORE)
    said = rebuilt(
        instruction,
        lambda x: Cell(changed[0], x.who) if isinstance(x, Cell) and x.variable == AS_BEFORE else x,
    )
    require(AS_BEFORE not in parts(said))
    return said


def assembled(sequence: Sequence[Clause]) -> Iterator[tuple[Instruction, int, str]]:
    """Each meaning that the clauses can have, with its cost and any doubt about it."""
    try:
        groups = _groups(sequence)
    except Unfit:
        return
    every = [clause for group in groups for clause in group]
    for reaches_far in (False, True) if len(groups) > 1 else (False,):
        try:
            instruction = _with_variable_said(_assembled(groups, reaches_far=reaches_far))
        except Unfit:
            continue
        if TAKEN not in parts(instruction):  # or nothing was taken
            yield instruction, sum(x.cost for x in every), _doubt(instruction, every)


def _takes_away(instruction: Instruction) -> bool:
    return isinstance(instruction, Change) and instruction.operation not in _KEEP_OR_ADD


def _senses_of(clause: Clause) -> set[str]:
    """But for "pay", which verbs that are otherwise unlike have in common."""
    return set(senses().get(clause.action.word, ())) - {"pay"}


def _hands_over(clause: Clause) -> bool:
    return any(isinstance(each, Change) and each.receiver for each in leaves(clause.instruction))


def _doubt(instruction: Instruction, every: Sequence[Clause]) -> str:
    found = list(leaves(instruction))
    if any(x.with_role("together") for x in every) and not all(x.is_gapped for x in every[1:]):
        return "This asks for several things at once, which can only be done in turn."
    if any(x.with_role("taken") for x in every) and sum(map(_takes_away, found)) > 1:
        return "More than one thing is taken, and it is unclear which is handed on."
    for one, other in combinations(every, 2):
        if _senses_of(one) & _senses_of(other) and _hands_over(one) != _hands_over(other):
            return "Who pays or is paid is said just once, and may hold for both."
    for before, after in zip([None, *found], found, strict=False):
        is_alternative = isinstance(instruction, Conditional) and len(found) == 1
        if isinstance(after, Replace) and after.pairs[0][0] == JUST_ADDED and not is_alternative:
            return "This does not quote the text that it takes the place of."
        if (
            isinstance(after, Insert)
            and after.position.place == ITS
            and any(isinstance(x, Part) for x in parts(before))
        ):
            return "The text may go at the end of the rule, or of the part just named."
    return next((x.doubt for x in every if x.doubt and x.instruction in found), "")


def with_owner(instruction: Instruction) -> Instruction:
    """In a proposal no one is acting, so "their" can only be the one row that it names."""
    named = {x for x in parts(instruction) if isinstance(x, Who) and x != ACTOR}
    if len(named) != 1 or any(len(each.names) != 1 for each in named):
        return instruction
    [owner] = named
    return rebuilt(
        instruction,
        lambda x: (
            replace(x, cell=Cell(x.cell.variable, owner))
            if isinstance(x, Change) and x.cell.who == ACTOR
            else x
        ),
    )
