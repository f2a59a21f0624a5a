"""Groups and suspects, scored against real fixes and planted mistakes in a debug build of PHP 8.4.

--quick takes the changes on which the work was tuned, and a full run those that were held out.
"""

from collections import Counter
from pathlib import Path
from typing import Any

from edited_php import Change, build, changes, edited_source, source_of
from harness import ROOT, Bench
from true_causes import Truth, find_truth, fixed_by_any, wrong_with

PROGRAMS = 60_000
MOST_HITS_OF_CAUSE = 6
NEAR = 20  # lines
CORPUS = ROOT / "corpus" / "php-bugs"


def few_of_each(truth: Truth) -> Truth:
    """A hit with two causes can be filed under only one, and is left out."""
    counts: Counter[str] = Counter()
    kept = {}
    for test, causes in truth.items():
        counts.update(causes if len(causes) == 1 else [])
        if len(causes) == 1 and counts[min(causes)] <= MOST_HITS_OF_CAUSE:
            kept[test] = causes
    return kept


def is_near(suspect: Any, change: Change, built: list[Change]) -> bool:
    """Each edit moves the lines after it, so they are counted in the source that was built."""
    for edit in change.edits:
        source = source_of(edit.file)
        start = edit.span_in(source)[0]
        earlier = [each for other in built for each in other.edits
                   if each.file == edit.file and each.span_in(source)[0] < start]
        line = (source.count("\n", 0, start) + 1 + edited_source(edit.file, earlier).count("\n")
                - source.count("\n"))
        if edit.file.endswith(suspect.get("file", "?")) and abs(suspect["line"] - line) <= NEAR:
            return True
    return False


def score_suspects(bench: Bench, label: str, findings: dict[str, Any], built: list[Change]) -> None:
    """`findings` has the one with the most hits of each cause."""
    first = among = near = 0
    for name, finding in findings.items():
        change = changes()[name]
        suspects = finding["suspects"][:5]
        right = [each["function"] in {edit.function for edit in change.edits} for each in suspects]
        first += right[:1] == [True]
        among += any(right)
        near += any(is_near(each, change, built) for each in suspects)
    bench.report(f"{label}: the changed function is the first suspect", first, "half")
    bench.report(f"{label}: it is among five", among, "80%")
    bench.report(f"{label}: a suspect is within {NEAR} lines", near, "half")


def score(bench: Bench, label: str, truth: Truth, built: list[Change]) -> None:
    done = bench.offtrace("triage", *truth, "--php", build(built), "--out", label, "--json")
    result = done.json()
    cause_of = {str(test): min(causes) for test, causes in truth.items()}
    early = {each["file"] for each in result["inputs"] if each["recognised_early"]}
    groups = [(each, Counter(cause_of[file] for file in each["inputs"]))
              for each in result["findings"]]
    causes = {name for _, counts in groups for name in counts}
    bench.report(f"{label}: hits", len(truth))
    bench.report(f"{label}: seconds of processor time", done.cpu_seconds)
    bench.report(f"{label}: causes", len(causes))
    bench.report(f"{label}: findings that a cause is in",
                 sum(len(counts) for _, counts in groups) / len(causes), "at most 1.25")
    bench.report(f"{label}: findings that hold two causes",
                 [sorted(counts) for _, counts in groups if len(counts) > 1], "none")
    right = sum(cause_of[file] in {cause_of[each] for each in set(finding["inputs"]) - early}
                for finding, _ in groups for file in early.intersection(finding["inputs"]))
    bench.report(f"{label}: recognised hits that have their finding's cause",
                 f"{right} of {len(early)}", "99%")
    score_suspects(bench, label, {name: max(groups, key=lambda group: group[1][name])[0]
                                  for name in causes}, built)


def score_known(bench: Bench, hits: Truth, corpus: Truth) -> None:
    """A hit should go to a program of the corpus that the same fix makes right."""
    in_corpus = {name for causes in corpus.values() for name in causes}
    fresh = [hit for hit, causes in hits.items() if len(causes) == 1 and causes <= in_corpus]
    if not fresh:
        return
    inputs = bench.offtrace("triage", *fresh, "--php", build([]), "--known", CORPUS,
                            "--out", "known", "--json").json()["inputs"]
    known = [each for each in inputs if "known" in each]
    right = sum(hits[Path(each["file"])] <= corpus.get(Path(each["known"]), set())
                for each in known)
    bench.report("--known: hits whose cause is in the corpus", len(fresh))
    bench.report("--known: of those, taken for known", len(known), "96%")
    bench.report("--known: for a program with their cause", right)


def run(bench: Bench) -> None:
    chosen = [each for each in changes().values() if each.is_held_out != bench.quick]
    fixes = [each for each in chosen if each.is_fix]
    mistakes = [each for each in chosen if not each.is_fix]
    bench.offtrace("fuzz", "--php", build(mistakes), "--runs", PROGRAMS, "--seed", 204,
                   "--guided", "off", "--reduce", "off", "--out", "hunt")
    hits = sorted((bench.scratch / "hunt" / "hits").glob("*.phpt"))
    fixed = fixed_by_any(fixes, hits)
    corpus = fixed_by_any(fixes, sorted(CORPUS.glob("*/*.phpt")))
    score(bench, "fixes", few_of_each(fixed | corpus), [])
    score_known(bench, fixed, corpus)
    live = set(wrong_with([], hits))
    planted = [test for test in hits if test not in live]
    score(bench, "mistakes", few_of_each(find_truth(mistakes, planted)), mistakes)
