title: Random Forests
section: Trees and forests
summary: Grow many different trees and combine them, so that their quirks cancel out.
difficulty: medium
steps:
  - id: many-trees
    kind: read
    title: Many opinions
    text: |
      A deep tree is jumpy: change a few training rows and you may get quite different rules. A **random forest**
      turns that to its advantage. It grows many trees, and makes them differ on purpose:

      - Each tree learns from its own **bootstrap sample**: rows drawn at random from the training set, with repeats
        allowed.
      - Each question is chosen from a random few of the features.

      Then it combines their answers. The trees tend to agree about the pattern and disagree about the noise.

      [figure]
    figure:
      code: |
        import matplotlib.pyplot as plt
        import numpy as np
        from sklearn.datasets import make_moons
        from sklearn.ensemble import RandomForestClassifier
        X, y = make_moons(200, noise=0.3, random_state=1)
        forest = RandomForestClassifier(n_estimators=100, random_state=0).fit(X, y)
        xx, yy = np.meshgrid(np.linspace(-1.8, 2.8, 150), np.linspace(-1.3, 1.8, 150))
        grid = np.c_[xx.ravel(), yy.ravel()]
        for title, model in [("One tree", forest[0]), ("Another tree", forest[1]), ("100 trees together", forest)]:
            p = model.predict_proba(grid)[:, 1].reshape(xx.shape)
            fig, ax = plt.subplots()
            ax.contourf(xx, yy, p, levels=[-0.1, 0.5, 1.1], colors=["C0", "C1"], alpha=0.15)
            ax.contour(xx, yy, p, levels=[0.5], colors="black", linewidths=0.9)
            ax.scatter(*X[y == 0].T, s=16, label="Class 0")
            ax.scatter(*X[y == 1].T, s=20, marker="^", label="Class 1")
            ax.set(title=title, xticks=[], yticks=[])
            fig.legend(loc="outside lower center", ncols=2, markerscale=1.8)
      alt: >-
        Two noisy crescents. Two single trees draw different blocky borders, with stray strips. The border of 100
        trees follows the gap between the crescents more closely.
      captions:
        - >-
          On these synthetic crescents, one tree cuts out strips to fit stray points.
        - >-
          A second tree, grown on another sample, has different quirks.
        - >-
          Together, 100 trees keep what they agree on and lose most of the strips.

  - id: bootstrap
    kind: example
    title: Draw a bootstrap sample
    text: |
      Each sample is as big as the training set, but some rows come up twice or more, and others not at all. On
      average, a little over a third are left out.

      Run this a few times to see which of ten rows three trees might get.
    code: |
      import numpy as np

      rng = np.random.default_rng()
      rows = np.arange(10)

      for tree in range(3):
          sample = np.sort(rng.choice(rows, size=10, replace=True))
          print(sample, "left out:", np.setdiff1d(rows, sample))

  - id: majority
    kind: code
    title: Hold the vote
    text: |
      Below are five made-up trees' answers for six cases: a row for each tree and a column for each case. Every
      tree gets two of the six wrong, but they go wrong in different places.

      scikit-learn's forest averages its trees' probabilities. When every leaf holds a single class, that comes to
      the same thing as this vote.
    task: |
      Make an array `majority` with one value for each case. It is 1 (or `True`) where more than half of the trees
      say 1, and 0 (or `False`) elsewhere. It must work for any odd number of trees.
    given: |
      import numpy as np

      truth = np.array([1, 1, 1, 0, 0, 0])
      votes = np.array([[0, 1, 1, 1, 0, 0],
                        [1, 0, 1, 0, 1, 0],
                        [1, 1, 0, 0, 0, 1],
                        [0, 1, 1, 0, 1, 0],
                        [1, 0, 1, 0, 0, 1]])
    starter: |
      # Combine the rows of votes into majority.
    solution: |
      majority = votes.mean(axis=0) > 0.5
    after: |
      print("one tree:", round((votes == truth).mean(), 2))
      print("the vote:", round(np.mean(majority == truth), 2))
    inspect:
      - np.array(majority, float)
    match:
      ignore_output: true
    cases:
      - {}
      - hidden: true
        vary:
          votes: np.array([[1, 0, 0, 1, 1, 0], [1, 0, 1, 0, 1, 0], [0, 1, 1, 0, 1, 0]])
        note: A forest with another number of trees.
    hints:
      - |
        The mean of a column of 0s and 1s is the share of trees that say 1.
      - |
        Which `axis` collapses the rows and leaves one value for each column?
    mistakes:
      - code: |
          majority = votes.mean(axis=0)
        message: Those are the shares of trees that say 1. Compare them with one half to get an answer.
      - code: |
          majority = votes.mean(axis=1) > 0.5
        message: That gives one value for each tree. You need one for each case, so collapse the other axis.
    explanation: |
      Each tree scores 0.67, yet the vote gets all six right. That works only because the trees' mistakes fall in
      different places.

  - id: tree-or-forest
    kind: code
    title: One tree against thirty
    text: |
      `RandomForestClassifier` is used like any other classifier. Its `n_estimators` is the number of trees, and
      `random_state` fixes its random draws. More trees give steadier answers but take longer. Like a single tree,
      it needs no scaling.

      *Data: the wine set in scikit-learn, from M. Forina and colleagues, by way of the UCI Machine Learning
      Repository.*
    task: |
      Cross-validate two models on `X` and `y`, with `cv=3`. Store the mean score of a decision tree in
      `tree_score`, and that of a forest of **30** trees in `forest_score`. Give both models `random_state=0`, leave
      their other settings alone, and do not round.
    given: |
      from sklearn.datasets import load_wine
      from sklearn.ensemble import RandomForestClassifier
      from sklearn.model_selection import cross_val_score
      from sklearn.tree import DecisionTreeClassifier

      wine = load_wine(as_frame=True).frame
      X = wine.drop(columns="target")
      y = wine["target"]
    starter: |
      # Make tree_score and forest_score.
    solution: |
      tree = DecisionTreeClassifier(random_state=0)
      forest = RandomForestClassifier(n_estimators=30, random_state=0)
      tree_score = cross_val_score(tree, X, y, cv=3).mean()
      forest_score = cross_val_score(forest, X, y, cv=3).mean()
    after: |
      print(f"tree {tree_score:.2f}, forest {forest_score:.2f}")
    inspect:
      - tree_score
      - forest_score
    match:
      ignore_output: true
    cases:
      - {}
      - hidden: true
        vary:
          wine: load_wine(as_frame=True).frame.iloc[15:165]
        note: The same task, on another selection of wines.
    hints:
      - |
        Make both models first, without fitting them.
      - |
        Each call of `cross_val_score` gives three scores, and you need their mean.
    mistakes:
      - code: |
          tree_score = DecisionTreeClassifier(random_state=0).fit(X, y).score(X, y)
          forest_score = RandomForestClassifier(30, random_state=0).fit(X, y).score(X, y)
        message: Those are training scores, and deep trees can memorise their rows. Use `cross_val_score`.
    explanation: |
      The forest is several points better, with no tuning at all. The price is that you can no longer read the model
      as one short list of rules.

  - id: importances
    kind: example
    title: What did the forest use?
    text: |
      You cannot read a hundred trees, but `feature_importances_` sums them up. It gives each feature's share of all
      the impurity that the trees' questions removed.

      Run it, and take the result as a rough guide. It says what this model leant on, not what causes what. It also
      favours features with many distinct values, and splits the credit between features that say the same thing.
    code: |
      import matplotlib.pyplot as plt
      import pandas as pd
      from sklearn.datasets import load_wine
      from sklearn.ensemble import RandomForestClassifier

      wine = load_wine(as_frame=True).frame
      X = wine.drop(columns="target")
      y = wine["target"]

      forest = RandomForestClassifier(random_state=0).fit(X, y)
      shares = pd.Series(forest.feature_importances_, X.columns)
      shares.sort_values().plot.barh()
      plt.xlabel("Importance")
      plt.tight_layout()
      plt.show()

  - id: clones
    kind: choice
    title: A forest of clones
    task: |
      Suppose that all 100 trees in a forest were exactly the same. How would it do, compared with one of those
      trees?
    options:
      - text: Exactly as well.
        correct: true
        why: Every vote would be unanimous, the wrong ones included.
      - text: Better, as there are more votes.
        why: A mistake can be outvoted only if other trees do not make it.
      - text: Worse, as the mistakes add up.
        why: The forest would give the same answers as the one tree, so it would make no extra mistakes.
    explanation: |
      Combining models helps only when they differ. That is what the random rows and random features are for.
