"""The same picture passes, however it was drawn."""

import pytest

BY_CLUSTER = "for k in range(3): plt.scatter(x[labels == k], y[labels == k], label=k)\nplt.legend()"
DRESSED = "plt.plot(x, y, label='cost'); plt.title('Elbow'); plt.xlabel('k'); plt.ylabel('WCSS'); plt.legend()"
TWO_LINES = "plt.plot(x, y, label='up'); plt.plot(x, -y, label='down'); plt.legend()"
FITTED = "plt.scatter(x, y); plt.plot(x, fit(x))"
PANELS = "_, (p, q) = plt.subplots(1, 2); p.plot(x, y); q.scatter(y, x)"
HEAT = "plt.imshow(M); plt.xticks(range(3), M.columns); plt.yticks(range(2), M.index)"
TWINS = "p = plt.gca(); p.plot(x, y); p.twinx().plot(x, y * y); p.set_xlabel('t')"
BELL = "t = np.linspace(1, 3, {}); plt.fill_between(t, np.exp(-t * t))"
MONTHS = "t = pd.Series(a, pd.date_range('2020-01-01', periods=80, freq='ME'))\n"
DOZEN = "t = pd.Series(b[:12] + 4, {})\n"

SAME = {
    ("groups", BY_CLUSTER): [
        "plt.scatter(x, y, c=labels); plt.colorbar(); plt.show()",
        "for k in (2, 0, 1): plt.plot(x[labels == k], y[labels == k], 'o')\nplt.close()",
        "pd.DataFrame({'x': x, 'y': y}).plot.scatter('x', 'y', c=labels, cmap='jet'); plt.clf()",
    ],
    ("groups legend", BY_CLUSTER): [
        "sns.scatterplot(x=x, y=y, hue=labels, style=labels)",
        "plt.legend(*plt.scatter(x, y, c=labels).legend_elements())",
        "dots = plt.scatter(x, y, c=labels); plt.legend(dots.legend_elements()[0], '012')",
        "from matplotlib.patches import Patch\nplt.scatter(x, y, c=list('rrggbb'))\n"
        "plt.legend(handles=[Patch(color=c, label=k) for k, c in enumerate('rgb')])",
    ],
    ("groups", "plt.scatter(a, b, c=a)"): ["sns.scatterplot(x=a, y=b, hue=a)", "plt.scatter(a, b, c=a, cmap='magma')"],
    ("points", "plt.scatter(x, y)"): [
        "plt.scatter(x.astype('float32') / 3 * 3, y); plt.plot(x, fit(x)); plt.axhline(2)",
        "sns.regplot(x=x, y=y)",
        "plt.errorbar(x, y, 1, fmt='o', capsize=3)",
        "for point in zip(x, y): plt.plot(*point, 'o-')",
        "plt.scatter(x, y); plt.xticks(x, list('abcdef'))",
    ],
    ("lines", "plt.plot(x, y, marker='o')"): [
        "for n in range(5): plt.plot(x[n : n + 2], y[n : n + 2])\nplt.axvline(3)",
        "plt.plot(x[::-1], y[::-1]); plt.scatter(4, 16); plt.hlines(2, 0, 5)",
        "sns.lineplot(x=x[::-1], y=y[::-1])",
        "plt.figure(); plt.hist(a); plt.figure(); pd.Series(y).plot()",
    ],
    ("lines", "plt.plot(x * 1000, y)"): ["plt.plot(x * 1000, y); plt.xticks(x * 1000, x)"],
    ("lines", "t = np.linspace(0, 6, 100); plt.plot(t, np.sin(t))"): [
        "t = np.linspace(0, 6, 400); plt.plot(t, np.sin(t))"
    ],
    ("lines", "plt.plot([0, 0, 0, 1, 2, 2], [0, 1, 2, 2, 2, 3])"): ["plt.step([0, 2, 2], [0, 2, 3])"],
    ("lines", "plt.semilogy(x, y)"): [
        "pd.Series(y).plot(logy=True)",
        "import seaborn.objects as so; so.Plot(x=x, y=y).add(so.Line()).scale(y='log').show()",
    ],
    ("lines", "plt.plot(x, 2 * x)"): ["plt.plot([0, 5], [0, 10])"],
    ("lines title labels legend", DRESSED): [
        "p = plt.subplots()[1]; p.plot(y, label='cost'); p.legend(); p.set(title='elbow', xlabel='k', ylabel='WCSS')",
        "pd.Series(y, name='cost').plot(legend=True, xlabel='k', ylabel='WCSS'); plt.suptitle('Elbow')",
    ],
    ("lines legend", TWO_LINES): [
        "plt.plot(x, -y); plt.plot(x, y); plt.legend(['down', 'up'], reverse=True)",
        "pd.DataFrame({'down': -y, 'up': y}).plot(style='o-')",
        "pd.Series(y, name='up').plot(legend=True); pd.Series(-y, name='down').plot(legend=True)",
        "sns.lineplot(pd.DataFrame({'up': y, 'down': -y}), palette=['k', 'k'])",
        "plt.plot(x, y, 'k', label='up'); plt.plot(x, -y, 'k', label='down'); plt.figlegend(); plt.axhline(0, c='k')",
    ],
    ("points lines", FITTED): [
        "plt.scatter(x, y); plt.plot([-1, 7], fit([-1, 7]))",
        "plt.scatter(x, y); t = np.array([3, 0.5, 4.5, 2]); plt.plot(t, fit(t), 'r--')",
        "plt.plot(x, y, 'o'); plt.axline((0, fit(0)), slope=fit[1])",
        "sns.regplot(x=x, y=y)",
    ],
    ("lines", "plt.plot(x, y); plt.axhline(y.mean())"): [
        "plt.plot(x, y); plt.hlines(y.mean(), 1, 4)",
        "plt.plot(x, y); plt.plot(x, np.full(6, y.mean()))",
    ],
    ("lines", "plt.plot(x, y); plt.hlines(y.mean(), 0, 5)"): ["plt.plot(x, y); plt.axhline(y.mean())"],
    ("data", "plt.hist(b); plt.axvline(b.mean())"): ["sns.histplot(b, bins=10); plt.vlines(b.mean(), 0, 5)"],
    ("points", "plt.hist(b, 6)"): [
        "plt.hist(b, 6, histtype='step')",
        "plt.hist(b, 6, histtype='stepfilled')",
        "plt.stairs(*np.histogram(b, 6), fill=True)",
        "n, e = np.histogram(b, 6); plt.bar(e[:-1], n, np.diff(e), align='edge'); plt.xticks(range(-2, 5))",
        "sns.histplot(b, bins=6, element='step')",
        "sns.histplot(b, bins=6, element='step', fill=False)",
        "sns.histplot(b, bins=6, kde=True, shrink=0.8)",
    ],
    ("points", "plt.hist(b, 6, log=True, orientation='horizontal')"): [
        "plt.hist(b, 6, log=True, orientation='horizontal', histtype='stepfilled')"
    ],
    ("points", "plt.hist([a, b], 5, stacked=True)"): ["plt.hist([a, b], 5, stacked=True, histtype='stepfilled')"],
    ("points", "plt.bar(x, y)"): ["pd.Series(y).plot.bar()", "plt.bar(x[::2], y[::2]); plt.bar(x[1::2], y[1::2])"],
    ("points", "plt.bar(s.index, s)"): [
        "s.plot.bar(width=1)",
        "plt.bar([10, 20, 30], s, 7, tick_label=s.index.str.upper())",
        "sns.barplot(s)",
        "sns.barplot(x=s.index, y=s, hue=s.index)",
        "sns.countplot(x=s.index.repeat(s))",
    ],
    ("points", "plt.barh(s.index, s)"): ["s.plot.barh()", "sns.barplot(y=s.index, x=s)"],
    ("points", "plt.barh(s.index, s); plt.gca().invert_yaxis()"): [
        "s[::-1].plot.barh()",
        "sns.barplot(y=s.index, x=s)",
    ],
    ("points", "pd.Series([3, 9, 4], [2, 3, 10]).plot.bar()"): [
        "plt.bar([2, 3, 10], [3, 9, 4])",
        "plt.bar(['2', '3', '10'], [3, 9, 4])",
        "sns.barplot(x=[2.0, 3, 10], y=[3, 9, 4])",
    ],
    ("groups legend", "df.plot.bar()"): [
        "df.plot.bar(width=1)",
        "t = np.arange(3); plt.bar(t, df.m, 0.4, label='m'); plt.bar(t + 0.4, df.f, 0.4, label='f')\n"
        "plt.xticks(t, df.index); plt.legend()",
        "sns.barplot(long, x='who', y='n', hue='sex')",
    ],
    ("points", "plt.bar(x - 0.2, y, 0.4); plt.bar(x + 0.2, y * 2, 0.4)"): [
        "plt.bar(x, y, 0.3); plt.bar(x + 0.3, y * 2, 0.3)",
        "pd.DataFrame({'p': y, 'q': 2 * y}).plot.bar()",
    ],
    ("points", "df.where(df > 2).plot.bar()"): ["sns.barplot(long[long.n > 2], x='who', y='n', hue='sex')"],
    ("points legend", "df.plot.bar(stacked=True)"): [
        "plt.bar(df.index, df.m, label='m'); plt.bar(df.index, df.f, bottom=df.m, label='f'); plt.legend()"
    ],
    ("lines", "t = pd.Series(a[:14], list('abcdefghijklmn')); plt.plot(t)"): [
        "pd.Series(a[:14], list('abcdefghijklmn')).plot()"
    ],
    ("lines", "pd.Series(a[:14], list('abcdefghijklmn')).plot()"): ["plt.plot(list('abcdefghijklmn'), a[:14])"],
    ("points", "plt.scatter(long.who, long.n)"): ["sns.stripplot(long, x='who', y='n')"],
    ("lines", "plt.boxplot(a)"): [
        "plt.boxplot(a, notch=True, patch_artist=True, showmeans=True, showcaps=False, sym='r+', positions=[7])",
        "pd.Series(a, name='a').plot.box()",
        "sns.boxplot(a)",
    ],
    ("points", "plt.boxplot([a, b], tick_labels=['a', 'b'])"): [
        "pd.DataFrame({'a': a, 'b': b}).boxplot()",
        "sns.boxplot(pd.DataFrame({'a': a, 'b': b}), fill=False)",
    ],
    ("data", "plt.boxplot([a, b], orientation='horizontal')"): ["sns.boxplot([a, b], orient='h')"],
    ("lines", "plt.fill_between(x, y)"): ["pd.Series(y).plot.area()", "plt.fill([0, *x, 5], [0, *y, 0])"],
    ("data legend", "pd.DataFrame({'p': y, 'q': x}).plot.area()"): [
        "plt.stackplot(x, y, x, labels='pq'); plt.legend()"
    ],
    ("points", "plt.pie(s, labels=s.index)"): [
        "s.plot.pie(autopct='%.0f%%', startangle=90, explode=[0, 0.1, 0], shadow=True)",
        "plt.pie(s[::-1] * 2); plt.legend(s.index[::-1])",
    ],
    ("data", "plt.imshow(M)"): [
        "plt.matshow(M, cmap='gray'); plt.colorbar()",
        "plt.pcolormesh(M[::-1])",
        "sns.heatmap(M)",
    ],
    ("points", HEAT): ["sns.heatmap(M, annot=True)"],
    ("data", "plt.hist2d(a, b, 4)"): [
        "n, p, q = np.histogram2d(a, b, 4); plt.imshow(n.T, origin='lower', extent=[*p[::4], *q[::4]])"
    ],
    ("points lines", PANELS): [
        "plt.subplot(122).scatter(y, x, c=x); plt.colorbar(plt.gca().collections[0]); plt.subplot(121).plot(x, y)",
        "_, (p, q, r) = plt.subplots(1, 3, width_ratios=[1, 2, 3]); p.hist(a); q.plot(x, y); r.scatter(y, x)",
    ],
    ("lines", "plt.plot(x, y); plt.figure(); plt.plot(y, x)"): [
        "plt.plot(y, x); plt.show(); plt.plot(x, y)",
        "_, (p, q) = plt.subplots(2); p.plot(x, y); q.plot(y, x)",
    ],
    ("lines labels", TWINS): ["pd.DataFrame({'p': y * y, 'q': y}).plot(secondary_y='q', xlabel='t')"],
    ("data", "plt.subplot(projection='3d').scatter(x, y, labels)"): [
        "p = plt.subplot(projection='3d'); p.view_init(5, 80); p.plot(x, y, labels, 'o')"
    ],
    ("lines", "plt.plot(dated('D')); plt.axvline(pd.Timestamp('2024-01-03'))"): [
        "dated('D').plot().axvline('2024-01-03')"
    ],
    ("lines", "plt.plot(dated('h', tz='Asia/Tokyo'))"): ["dated('h', tz='Asia/Tokyo').plot()"],
    ("points", "plt.bar(dated('ME').index, y, 20)"): ["dated('ME').plot.bar()", "dated('ME').to_period().plot.bar()"],
    ("points", "dated('D').iloc[[0, 1, 4]].plot.bar()"): ["t = dated('D').iloc[[0, 1, 4]]; plt.bar(t.index, t)"],
    ("lines", "dated('YE').plot()"): ["plt.plot(range(2024, 2030), y)"],
    ("lines", "plt.plot(range(2024, 2030), y)"): ["plt.plot(dated('YS'))"],
    ("points", "dated('QE').to_period().plot.bar()"): ["plt.bar(dated('QE').to_period().index.astype(str), y)"],
    ("lines", "pd.Series(y, pd.timedelta_range(0, periods=6, freq='h', unit='ns')).plot()"): [
        "pd.Series(y, pd.timedelta_range(0, periods=6, freq='h', unit='s')).plot()"
    ],
    ("lines", MONTHS + "t.set_axis(t.index.astype(str)).plot()"): [MONTHS + "plt.plot(t.index.astype(str), t)"],
    ("lines", MONTHS + "plt.plot(t)"): [MONTHS + "t.set_axis(t.index.strftime('%Y-%m')).plot()"],
    ("lines", "dated('MS').plot().axvspan('2024-02-01', '2024-09-01')"): [
        "plt.plot(dated('MS')); plt.axvspan(pd.Timestamp('2024-02-01'), pd.Timestamp('2024-09-01'))"
    ],
    ("data", "sns.regplot(x=a, y=b)"): ["sns.regplot(x=a[::-1], y=b[::-1], seed=5)"],
    ("lines", "sns.lineplot(tips, x='size', y='tip')"): ["sns.relplot(tips[::-1], x='size', y='tip', kind='line')"],
    ("data", "sns.barplot(tips, x='day', y='tip')"): ["sns.barplot(tips, x='day', y='tip', capsize=0.2)"],
    ("points", "sns.barplot(tips, x='day', y='tip')"): ["tips.groupby('day', sort=False).tip.mean().plot.bar()"],
    ("data", "g = tips.groupby('day', sort=False).tip; g.mean().plot.bar(yerr=g.std())"): [
        "sns.barplot(tips, x='day', y='tip', errorbar='sd', capsize=0.2)"
    ],
    ("data", "df.plot.bar(yerr=df / 5)"): ["df.plot.bar(yerr=df / 5, width=0.8)"],
    ("data", "plt.errorbar(x, y, 3, fmt='o')"): ["plt.scatter(x, y); plt.vlines(x, y - 3, y + 3)"],
    ("data", "plt.scatter(x, y); plt.vlines(x, y - 1, y + 1)"): ["plt.errorbar(x, y, 1, fmt='o')"],
    ("lines legend", "tips.pivot_table('tip', 'size', 'sex').plot()"): [
        "sns.pointplot(tips, x='size', y='tip', hue='sex')",
        "sns.lineplot(tips, x='size', y='tip', style='sex')",
    ],
    ("lines", "plt.plot(x, y); plt.axhspan(2, 6)"): ["plt.plot(x, y); plt.fill_between(x, 2, 6)"],
    ("lines", "plt.plot(x, y); plt.fill_between(x, 2, 6)"): ["plt.plot(x, y); plt.axhspan(6, 2)"],
    ("lines", "plt.plot(x, y); plt.axvspan(0, 1); plt.axvspan(4, 5)"): [
        "plt.plot(x, y); plt.fill_between(x, 0, 1, where=labels != 1, transform=plt.gca().get_xaxis_transform())"
    ],
    ("lines", "plt.plot(x, 2 * x); plt.hlines(4, 0, 5)"): ["plt.plot(x, 2 * x); plt.axhline(4)"],
    ("lines", BELL.format(100)): [BELL.format(50)],
    ("lines", "plt.fill_between(x, fit(x) - 1, fit(x) + 1)"): [
        "plt.fill_between([5, 0], fit([5, 0]) + 1, fit([5, 0]) - 1)"
    ],
    ("points", DOZEN.format("list('abcdefghijkl')") + "t.plot.bar()"): [
        DOZEN.format("list('abcdefghijkl')") + "t.plot.bar(); plt.xticks(range(0, 12, 2), t.index[::2])"
    ],
    ("points", DOZEN.format("np.arange(12) ** 2") + "plt.bar(t.index, t)"): [
        DOZEN.format("np.arange(12) ** 2") + "t.plot.bar(); plt.xticks(range(0, 12, 3), t.index[::3])"
    ],
    ("points", "plt.hist([a, b], 6)"): ["sns.histplot([a, b], bins=6, multiple='dodge')"],
    ("data", "plt.pie(b[:12] + 4, labels=list('abcdefghijkl'))"): ["plt.pie(b[:12] + 4); plt.legend('abcdefghijkl')"],
    ("data", "sns.heatmap(pd.DataFrame(M.values)[::-1])"): ["plt.imshow(M, origin='lower')"],
    (
        "points legend",
        "for k, m in enumerate('ox^'): plt.plot(x[labels == k], y[labels == k], 'k' + m)\nplt.legend('012')",
    ): ["sns.scatterplot(x=x, y=y, style=labels)"],
    ("lines legend", "sns.lineplot(tips, x='size', y='tip', hue='day', style='sex', errorbar=None)"): [
        "sns.relplot(tips, x='size', y='tip', hue='day', style='sex', style_order=['m', 'f'], kind='line')"
    ],
    ("lines legend", "plt.plot(y, label='p'); plt.twinx().plot(y * y, label='q'); plt.figlegend()"): [
        "pd.DataFrame({'p': y, 'q': y * y}).plot(secondary_y='q')"
    ],
    ("lines legend", "_, (p, q) = plt.subplots(2); p.plot(y, label='p'); q.plot(-y, label='q'); plt.figlegend()"): [
        "pd.DataFrame({'p': y, 'q': -y}).plot(subplots=True)"
    ],
    ("lines labels", "for k, p in enumerate(plt.subplots(2)[1]): p.plot(y + k); p.set_xlabel('t')"): [
        "pd.DataFrame({'p': y, 'q': y + 1}).rename_axis('t').plot(subplots=True)"
    ],
    ("lines labels", "pd.DataFrame({'p': y, 'q': y + 1}).rename_axis('t').plot(subplots=True)"): [
        "for k, p in enumerate(plt.subplots(2)[1]): p.plot(y + k)\nplt.xlabel('t')"
    ],
}
for frequency in ("ms", "5min", "D", "B", "W", "2W-WED", "ME", "MS", "QE", "QS", "YS"):
    SAME["lines", f"plt.plot(dated({frequency!r}))"] = [f"dated({frequency!r}).plot()"]
    SAME["lines", f"dated({frequency!r}).plot()"] = [f"plt.plot(dated({frequency!r}).index.to_pydatetime(), y)"]


@pytest.mark.parametrize(("parts", "solution", "answer"), [(*step, each) for step in SAME for each in SAME[step]])
def test_the_same_picture_passes(compare, parts, solution, answer):
    assert compare(parts, solution, answer).feedback == "That's right."
