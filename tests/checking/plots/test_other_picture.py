"""Another picture fails, and the sentence says what a reader would see to differ."""

import re

import pytest

from app.checking.verdict import BrokenStepError

BY_CLUSTER = "for k in range(3): plt.scatter(x[labels == k], y[labels == k], label=k)\nplt.legend()"
DRESSED = "plt.plot(x, y, label='cost'); plt.title('Elbow'); plt.xlabel('k'); plt.ylabel('WCSS'); plt.legend()"
TWO_LINES = "plt.plot(x, y, label='up'); plt.plot(x, -y, label='down'); plt.legend()"
PANELS = "_, (p, q) = plt.subplots(1, 2); p.plot(x, y); q.plot(y, x)"
STYLED = "sns.scatterplot(tips, x='bill', y='tip', hue='day', style='sex')"

OTHER = {
    ("groups", BY_CLUSTER): {
        "plt.scatter(x, y)": "one colour",
        "plt.scatter(x, y, c=[0, 1, 2] * 2)": "another way",
        "plt.scatter(x, y, c=labels > 0)": "2 colours, expected 3",
        "print(1)": "no plot",
    },
    ("groups", "plt.scatter(a, b, c=a)"): {"plt.scatter(a, b, c=b)": "colours", "plt.scatter(a, b, c=a > 0)": "colour"},
    ("groups legend", BY_CLUSTER): {
        "sns.scatterplot(x=x, y=y, hue=2 - labels)": "points called `0` show the data that belongs to `2`",
        "plt.legend(plt.scatter(x, y, c=labels).legend_elements()[0], '021')": "called `1` show the data that belongs",
    },
    ("points", "plt.scatter(x, y)"): {
        "plt.scatter(y, x)": "swapped",
        "plt.scatter(x[1:], y[1:])": r"lacks 1 of the 6 expected points, such as \(0, 3\)",
        "plt.scatter([*x, 9], [*y, 9])": r"1 point too many, such as \(9, 9\)",
        "plt.scatter(x, sorted(y))": "paired in another way",
        "plt.bar(x, y)": "should show points. It has bars",
        "plt.plot(x, y)": "should show points. It has a line",
        "plt.plot(x, y, 'o-')": "joined by a line",
        "plt.scatter(x, y); plt.plot(x, y)": "joined by a line",
        "plt.scatter(x, y); plt.bar(x, y)": "bars, which the task does not ask for",
        "plt.scatter(x, y, alpha=0)": "no plot",
        "plt.scatter(x, y); plt.yscale('log')": "y-axis has the scale `log`, where `linear`",
        "plt.scatter(x, y); plt.gca().invert_yaxis()": "y-axis runs the other way",
        "plt.subplot(polar=True).scatter(x, y)": "ordinary axes",
    },
    ("points", "plt.scatter(x, y * 1e-20)"): {"plt.scatter(x, y * 2e-20)": "y values"},
    ("lines", "plt.plot(x, y)"): {
        "plt.plot(x + 1, y)": "x values.*start at 1, expected 0",
        "plt.plot(x[:-1], y[:-1])": "lacks 1 of the 6",
        "plt.plot(x[y.argsort()], sorted(y))": "another order",
        "plt.step(x, y)": "line",
        "plt.plot(x[:3], y[:3]); plt.plot(x[3:], y[3:])": r"gap between \(2, 4\) and \(3, 8\)",
        "plt.plot(x, y, color='none')": "no plot",
        "plt.plot(x, y); plt.plot(x, y + 1)": "further points",
        "plt.plot(x, y, 'o')": "should show a line. It has points",
    },
    ("lines", "plt.plot(x, 2 * x)"): {"plt.plot(x[1:], 2 * x[1:])": "lacks 1", "plt.plot([0, 9], [0, 18])": "lacks"},
    ("lines", "t = np.linspace(0, 6, 100); plt.plot(t, np.sin(t))"): {
        "t = np.linspace(0, 6, 8); plt.plot(t, np.sin(t))": "lacks",
        "t = np.linspace(0, 6.2, 400); plt.plot(t, np.sin(t))": "lacks",
    },
    ("lines", "plt.semilogy(x, y)"): {
        "plt.plot(x, y)": "`linear`, where `log`",
        "plt.semilogy(x, y * 2)": "start at 2, expected 1",
    },
    ("lines", "plt.vlines(x, 0, y); plt.plot(x, y, 'o')"): {"plt.vlines(x, 0, 16); plt.plot(x, y, 'o')": "y values"},
    ("points lines", "plt.scatter(x, y); plt.plot(x, fit(x))"): {
        "plt.scatter(x, y)": "should show a line",
        "plt.scatter(x, y); plt.plot(x, fit(x) + 0.01)": "y values",
        "plt.scatter(x, y); plt.plot(x[:2], fit(x[:2]))": "lacks",
    },
    ("lines", "plt.plot(x, y); plt.axhline(5)"): {
        "plt.plot(x, y)": "lacks the horizontal line at y = 5",
        "plt.plot(x, y); plt.axhline(6)": "horizontal line is at y = 6, expected 5",
        "plt.plot(x, y); plt.hlines(6, 0, 5)": "horizontal line is at y = 6, expected 5",
        "plt.plot(x, y); plt.axvline(5)": "lacks the horizontal line",
    },
    ("points", "plt.hist(b); plt.axvline(1)"): {"plt.hist(b)": "lacks the vertical line at x = 1"},
    ("lines", "plt.plot(x, y); plt.axvspan(1, 2)"): {"plt.plot(x, y); plt.axvspan(1, 3)": "band from x = 1 to 2"},
    ("data", "plt.scatter(x, y); plt.axline((0, 0), slope=1)"): {
        "plt.scatter(x, y); plt.axline((0, 0), slope=2)": r"straight line through \(0, 0\) and \(1, 1\)"
    },
    ("lines", "plt.plot(x, y); plt.fill_between(x, y - 1, y + 1)"): {
        "plt.plot(x, y)": "should show a filled area",
        "plt.plot(x, y); plt.fill_between(x, y - 2, y + 2)": "another outline",
    },
    ("lines", "plt.fill_between(x, y)"): {"plt.plot(x, y)": "filled area", "plt.fill_between(x, y, 0.5)": "outline"},
    ("title", DRESSED): {
        "plt.plot(x, y)": "no title",
        "p = plt.gca(); p.plot(x, y); plt.show(); p.set_title('Elbow')": "no title",
    },
    ("labels", DRESSED): {"plt.plot(x, y); plt.xlabel('k')": "no y-axis label"},
    ("legend", DRESSED): {"plt.plot(x, y, label='cost'); plt.legend": r"no legend.*Call it with `\(\)`"},
    ("lines legend", TWO_LINES): {
        "plt.plot(x, -y); plt.plot(x, y); plt.legend(['up', 'down'])": "line called `up` shows the data that belongs",
        "sns.lineplot(pd.DataFrame({'up': -y, 'down': y}))": "line called `up` shows the data that belongs to `down`",
        "plt.plot(x, y); plt.plot(x, -y, label='down'); plt.axhline(0, c='k', label='up'); plt.legend()": "entry `up`",
        "plt.plot(x, y); plt.plot(x, -y, label='down'); plt.plot([], 'k', label='up'); plt.legend()": "not stand for",
    },
    ("legend", TWO_LINES): {"plt.plot(x, -y); plt.plot(x, y); plt.legend(['up', 'down'])": "belongs to `down`"},
    ("points", "plt.bar(s.index, s)"): {
        "plt.bar(s.index[::-1], s[::-1])": "names along the x-axis are in another order",
        "plt.bar(range(3), s)": "names along the x-axis are missing",
        "plt.bar(['ant', 'bee', 'cow'], s)": "`cow`",
        "plt.bar(s.index, [3, 8, 4])": "bar at `bee` reaches 8, expected 9",
        "plt.bar(s.index, -s)": "reaches -3, expected 3",
        "plt.bar(s.index, s - 1, bottom=1)": "starts at 1, expected 0",
        "plt.barh(s.index, s)": "should be vertical",
        "plt.bar([*s.index, 'dog'], [*s, 1])": "4 bars, expected 3",
    },
    ("points", "plt.barh(s.index, s); plt.gca().invert_yaxis()"): {
        "s.plot.barh()": "`ant`, `bee` and `cat`, from the top"
    },
    ("points", "plt.bar([1, 2, 3], s)"): {
        "plt.bar([1, 2, 3], s, tick_label=[2, 3, 4])": "no bar at 1",
        "pd.Series([9, 4, 3], [2, 3, 1]).plot.bar()": "another order",
    },
    ("points", "df.plot.bar()"): {
        "df.plot.bar(stacked=True)": "should stand side by side",
        "plt.bar(df.index, df.m); plt.bar(df.index, df.f)": "side by side",
        "df.assign(m=[4, 9, 2], f=[3, 7, 5]).plot.bar()": "bar at `ant` reaches 4, expected 3",
    },
    ("points", "plt.hist(b, 6)"): {
        "plt.hist(b, 7)": "bars, expected",
        "plt.hist(b, 6, density=True)": "reaches",
        "plt.hist(b, 6, cumulative=True, histtype='step')": "bars, expected",
        "n, e = np.histogram(b, 6); plt.bar(e[:-1], n)": "no bar at",
    },
    ("lines", "plt.boxplot([a, b], tick_labels=['a', 'b'])"): {
        "plt.boxplot([b, a], tick_labels=['a', 'b'])": "median of box 1",
        "plt.boxplot([a, b])": "names along the x-axis",
        "plt.boxplot([a, b], tick_labels=['a', 'b'], whis=(0, 100))": "whisker",
        "plt.boxplot([a, b], tick_labels=['a', 'b'], showfliers=False)": "lacks outliers",
        "sns.boxplot({'a': a, 'b': b}, orient='h')": "should be vertical",
        "plt.violinplot([a, b])": "should show a box plot",
    },
    ("points", "plt.pie(s, labels=s.index)"): {
        "plt.pie(s, labels=s.index[::-1])": "slice called `ant` takes 25% of the pie, expected 18.75%",
        "plt.pie(s)": "no slice called `ant`",
        "plt.pie(s[:2], labels=s.index[:2])": "2 slices, expected 3",
        "s.plot.bar()": "should show a pie",
    },
    ("points", "sns.heatmap(M)"): {
        "sns.heatmap(M.T)": "rows and columns swapped",
        "sns.heatmap(M).invert_yaxis()": "upside down",
        "sns.heatmap(M.replace(9, 8))": "row 2 and column 1 is 8, expected 9",
        "sns.heatmap(M, xticklabels=list('uwv'))": "the name `w` where `v`",
        "plt.imshow(M)": "x-axis are missing",
        "sns.heatmap(M, mask=M == 9)": "row 2 and column 1 is blank",
    },
    ("data", "plt.imshow(M)"): {
        "plt.imshow(M); plt.imshow(M + 1)": "is 1, expected 0",
        "sns.heatmap(M.values, yticklabels=[1, 0])": "the name `1` where `0`",
    },
    ("data", "plt.imshow(M, extent=[0, 30, 0, 20])"): {"plt.imshow(M, extent=[0, 40, 0, 20])": "from 0 to 30"},
    ("data", "plt.boxplot([a, b])"): {"plt.boxplot([a, b], tick_labels=[2, 1])": "another order"},
    ("data", "sns.boxplot(tips, x='day', y='tip')"): {"sns.boxplot(tips, y='tip')": "1 box, expected 4"},
    ("points", "plt.errorbar(x, y, 3, fmt='o')"): {
        "plt.scatter(x, y)": "should show error bars",
        "plt.errorbar(x, y, 6, fmt='o')": r"should reach from \(0, 0\) to \(0, 6\)",
        "plt.errorbar(x, y, 3, 1, fmt='o')": "error bar too many",
    },
    ("data", "sns.barplot(tips, x='day', y='tip')"): {
        "sns.barplot(tips, x='day', y='tip', errorbar=None)": "should show error bars",
        "sns.barplot(tips, x='day', y='tip', errorbar='sd')": "error bars differ",
    },
    ("lines", "plt.plot(x, y); plt.axhspan(2, 6)"): {
        "plt.plot(x, y); plt.axhline(2); plt.axhline(6)": "shaded band from y = 2 to 6",
        "plt.plot(x, y); plt.fill_between([0, 5], 2, [6, 5])": "shaded band",
    },
    ("lines", "plt.plot(x, y); plt.axhline(2); plt.axhline(6)"): {
        "plt.plot(x, y); plt.axhspan(2, 6)": "lacks the horizontal line",
        "plt.plot(x, y); plt.axhline(2)": "lacks the horizontal line at y = 6",
    },
    ("data", "plt.fill([0, 4, 2], [0, 0, 3])"): {"plt.fill([1, 4, 2], [1, 0, 3])": "outline"},
    ("lines", "plt.plot(x, np.where(x == 2, np.nan, y))"): {
        "pd.Series(y).drop(2).plot()": r"No line should join \(1, 1\)"
    },
    ("lines", "plt.plot(x, y); plt.plot([0, 5], [3, 9])"): {
        "plt.plot(x, y)": r"lacks the line from \(0, 3\) to \(5, 9\)"
    },
    ("points", "dated('D').plot.bar()"): {"dated('D')[::-1].plot.bar()": "another order"},
    ("groups legend", STYLED): {f"tips['sex'] = tips.sex.values[::-1]; {STYLED}": "`f` show the data"},
    ("lines legend", "plt.plot(y, label='p'); plt.twinx().plot(y * y, label='q'); plt.figlegend()"): {
        "plt.plot(y, label='q'); plt.twinx().plot(y * y, label='p'); plt.figlegend()": "entry `p`",
        "plt.plot(y, label='p'); plt.plot(y * y, label='q'); plt.legend()": "second axis",
        "_, (p, q) = plt.subplots(2); p.plot(y, label='p'); q.plot(y * y, label='q'); plt.figlegend()": "second axis",
    },
    ("lines", "plt.plot(y); plt.figure(); plt.plot(y * y)"): {"plt.plot(y); plt.twinx().plot(y * y)": "on one another"},
    ("data", "plt.hist2d(a, b, 4)"): {"plt.hist2d(a + 50, b, 4)": "should reach from"},
    ("lines", "plt.plot(dated('ME'))"): {
        "dated('ME').shift(freq='ME').plot()": "start at 2024-02-01, expected 2024-01-",
        "plt.plot(y)": "should show dates",
    },
    ("lines", "dated('s').plot()"): {"plt.plot(dated('s').shift(freq='s'))": "start at 2024-01-01 00:00:01"},
    ("lines", PANELS): {
        "_, (q, p) = plt.subplots(1, 2); p.plot(x, y); q.plot(y, x)": "belongs in row 1 and column 1",
        "_, (p, q) = plt.subplots(2); p.plot(x, y); q.plot(y, x)": "belongs in row 1 and column 2",
        "plt.plot(x, y); plt.figure(); plt.plot(y, x)": "panels of one figure",
        "plt.plot(x, y); plt.plot(y, x)": "2 plots, and your program drew 1",
        "_, (p, q) = plt.subplots(1, 2); p.plot(x, y); q.plot(y, x + 1)": "Plot 2 differs. The y values",
    },
    ("data", "plt.subplot(projection='3d').scatter(x, y, labels)"): {
        "plt.subplot(projection='3d').scatter(x, y, labels + 1)": "lacks"
    },
    ("data", "plt.subplot(projection='3d').errorbar(x, y, x, 1)"): {
        "plt.subplot(projection='3d').errorbar(x, y, x, 2)": "error bars differ"
    },
}


@pytest.mark.parametrize(
    ("parts", "solution", "answer", "words"), [(*step, *each) for step in OTHER for each in OTHER[step].items()]
)
def test_another_picture_fails_and_what_differs_is_said(compare, parts, solution, answer, words):
    verdict = compare(parts, solution, answer)
    assert not verdict.passed
    assert re.search(words, verdict.feedback)


def test_a_large_plot_is_compared_to_its_last_point(grade):
    given = "import matplotlib.pyplot as plt, numpy as np\nx = np.arange(300_000)\ny = np.sin(x / 5000)"
    step = {"given": given, "solution": "plt.plot(x, y)", "plot": "lines", "cases": [{"hidden": True}]}
    assert grade("plt.plot(x[::-1], y[::-1])", **step).passed
    assert not grade("y[123_456] += 0.01\nplt.plot(x, y)", **step).passed


@pytest.mark.parametrize("count", [300_001, 3_000_000])
def test_past_the_limit_the_author_is_told_so(compare, count):
    with pytest.raises(BrokenStepError, match="They may have 300,000 points"):
        compare("lines", f"plt.plot(np.arange({count}))", "")
