from statistics import median


def heading(text):
    print(f"\n{text}", flush=True)


def row(name, *cells):
    print(f"  {name:36}" + "".join(f"{_text(cell):>18}" for cell in cells), flush=True)


def _text(cell):
    return cell if isinstance(cell, str) else f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def spread(values):
    return f"{_text(min(values))} to {_text(max(values))}"


def ratio(ours, theirs):
    """Of runs that were made side by side, so that a slow minute of the machine's hits both."""
    return f"x{median(one / other for one, other in zip(ours, theirs, strict=True)):.2f}"


def ratio_spread(ours, theirs):
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"x{min(ratios):.2f} to x{max(ratios):.2f}"


def percentile(values, share):
    return sorted(values)[int(len(values) * share)]


def in_turn(rounds, contenders):
    """Each one's results by name. They take turns, round after round."""
    results = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            results[name].append(run())
    return results
