title: "Lab: Benign or Malignant"
section: Putting it together
summary: Take a real medical data set from the first split to a fair final report.
difficulty: hard
graded: true
public: true
layout: page
steps:
  - id: brief
    kind: read
    title: The problem
    text: |
      Each of 569 rows describes a sample from a breast lump, with 30 measurements of the cell nuclei seen under a
      microscope. Your model must say whether the lump is **malignant** (1, the positive class) or **benign** (0).
      This is an exercise, and not a tool for diagnosis.

      [figure]

      The lab is worth 12 points. Each part stands alone, so you can do them in any order. You may check code as
      often as you like, but each quiz allows **two attempts**. Round nothing: the locked lines do the printing.

      *Data: the Wisconsin diagnostic breast cancer set in scikit-learn, by William Wolberg, Nick Street and Olvi
      Mangasarian. It codes malignant as 0, so the given lines flip the target.*
    figure:
      code: |
        import matplotlib.pyplot as plt
        from sklearn.datasets import load_breast_cancer
        from sklearn.model_selection import train_test_split
        table = load_breast_cancer(as_frame=True).frame
        X = table.drop(columns="target")
        y = 1 - table["target"]  # 1 is malignant, 0 is benign
        X_train, X_test, y_train, y_test = train_test_split(
            X, y, test_size=0.25, random_state=0, stratify=y
        )
        fig, ax = plt.subplots()
        for value, name in enumerate(["Benign", "Malignant"]):
            rows = X_train[y_train == value]
            ax.scatter(rows["mean radius"], rows["mean texture"], s=18, marker="o^"[value], alpha=0.75, label=name)
        ax.set(title="Two of the 30 features (training rows)", xlabel="Mean radius", ylabel="Mean texture")
        fig.legend(loc="outside lower center", ncols=2, markerscale=1.6)
      alt: >-
        Mean texture against mean radius. Malignant samples tend to have a larger radius and a higher texture value
        than benign ones, but the groups overlap.

  - id: split
    kind: code
    title: Split, and set a baseline
    points: 2
    task: |
      Split `X` and `y` into `X_train`, `X_test`, `y_train` and `y_test`, with a quarter of the rows for the test,
      `random_state=0`, and the same mix of classes in both parts.

      Store in `baseline` the test accuracy, from 0 to 1, of always predicting the training set's most common class.
    given: |
      from sklearn.datasets import load_breast_cancer
      from sklearn.model_selection import train_test_split

      table = load_breast_cancer(as_frame=True).frame
      X = table.drop(columns="target")
      y = 1 - table["target"]  # 1 is malignant, 0 is benign
    starter: |
      # Split the rows, then work out baseline.
    solution: |
      X_train, X_test, y_train, y_test = train_test_split(
          X, y, test_size=0.25, random_state=0, stratify=y
      )
      baseline = (y_test == y_train.mode()[0]).mean()
    after: |
      print(f"{len(X_test)} test rows, baseline {baseline:.2f}")
    inspect:
      - X_train.index.tolist()
      - X_test.index.tolist()
      - y_train
      - y_test
      - baseline
    match:
      ignore_output: true
    cases:
      - {}
      - hidden: true
        vary:
          table: load_breast_cancer(as_frame=True).frame.iloc[:120]
        note: In this selection, the other class is the most common.
    hints:
      - |
        One argument of `train_test_split` keeps the mix of classes.
      - |
        Work the most common class out from `y_train`, rather than typing it in.
    mistakes:
      - code: |
          X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=0)
          baseline = (y_test == y_train.mode()[0]).mean()
        message: The mix of classes is left to chance. Stratify the split by the target.

  - id: compare
    kind: code
    title: Compare three models
    points: 3
    task: |
      Make a dictionary `means` that maps each name below to that model's mean cross-validation **recall** on the
      training rows. Pass `cv=5` and `scoring="recall"` to `cross_val_score`.

      - `"neighbours"`: a pipeline that standardises, then uses 15 neighbours.
      - `"logistic"`: a pipeline that standardises, then uses a default logistic regression.
      - `"tree"`: a decision tree alone, with a depth of at most 3 and `random_state=0`.

      Store the name with the highest mean in `best`.
    given: |
      from sklearn.datasets import load_breast_cancer
      from sklearn.linear_model import LogisticRegression
      from sklearn.model_selection import cross_val_score
      from sklearn.model_selection import train_test_split
      from sklearn.neighbors import KNeighborsClassifier
      from sklearn.pipeline import make_pipeline
      from sklearn.preprocessing import StandardScaler
      from sklearn.tree import DecisionTreeClassifier

      table = load_breast_cancer(as_frame=True).frame
      X = table.drop(columns="target")
      y = 1 - table["target"]  # 1 is malignant, 0 is benign
      X_train, X_test, y_train, y_test = train_test_split(
          X, y, test_size=0.25, random_state=0, stratify=y
      )
    starter: |
      means = {}
    solution: |
      models = {
          "neighbours": make_pipeline(
              StandardScaler(), KNeighborsClassifier(n_neighbors=15)
          ),
          "logistic": make_pipeline(
              StandardScaler(), LogisticRegression()
          ),
          "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
      }
      means = {}
      for name, model in models.items():
          means[name] = cross_val_score(
              model, X_train, y_train, cv=5, scoring="recall"
          ).mean()
      best = max(means, key=means.get)
    after: |
      for name in sorted(means):
          print(f"{name}: {means[name]:.3f}")
      print("best:", best)
    inspect:
      - means
      - best
    match:
      ignore_output: true
    cases:
      - {}
      - hidden: true
        vary:
          table: load_breast_cancer(as_frame=True).frame[["mean radius", "mean texture", "target"]]
        note: With only two of the features, another model wins. Does `best` follow the scores?
    hints:
      - |
        Put the three models in a dictionary too, and one loop can score them all.
      - |
        A dictionary can be turned into a pandas Series, whose `idxmax` gives the label of the largest value.
    mistakes:
      - code: |
          models = {
              "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier(15)),
              "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
              "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
          }
          means = {name: cross_val_score(m, X_train, y_train, cv=5).mean() for name, m in models.items()}
          best = max(means, key=means.get)
        message: Those are accuracies, which is what `cross_val_score` gives unless told otherwise. Set `scoring`.

  - id: why-not-test
    kind: choice
    title: Defend the method
    task: |
      Why compare the three models by cross-validation on the training rows, and not by their test scores?
    options:
      - text: A test score that picked the winner would tend to flatter it.
        correct: true
        why: The winner may have won partly by luck on those very rows.
      - text: Cross-validation makes it impossible for a model to overfit.
        why: It can reveal overfitting, but it does not prevent it.
      - text: Recall can be worked out only on rows from the training set.
        why: Recall can be worked out on any rows whose answers are known.
    hints:
      - |
        Think about what the final score is meant to estimate.
    explanation: |
      The test set gives a fair estimate only while it has played no part in any choice.

  - id: final-test
    kind: code
    title: Open the test set
    points: 3
    text: |
      A missed cancer costs far more than a second examination. So, before seeing any test result, the team has
      agreed to flag every sample whose probability of being malignant reaches `threshold`.
    task: |
      Fit a pipeline of `StandardScaler` and a default `LogisticRegression` on the training rows. Flag each test
      sample whose probability of being malignant is **at least** `threshold`.

      Store the number of malignant samples that were not flagged in `missed`, and the number of benign samples that
      were flagged in `false_alarms`. Store the flags' precision and recall, from 0 to 1, in `precision` and
      `recall`.
    given: |
      from sklearn.datasets import load_breast_cancer
      from sklearn.linear_model import LogisticRegression
      from sklearn.metrics import precision_score, recall_score
      from sklearn.model_selection import train_test_split
      from sklearn.pipeline import make_pipeline
      from sklearn.preprocessing import StandardScaler

      table = load_breast_cancer(as_frame=True).frame
      X = table.drop(columns="target")
      y = 1 - table["target"]  # 1 is malignant, 0 is benign
      X_train, X_test, y_train, y_test = train_test_split(
          X, y, test_size=0.25, random_state=0, stratify=y
      )
      threshold = 0.2
    starter: |
      # Fit, flag, then count.
    solution: |
      model = make_pipeline(StandardScaler(), LogisticRegression())
      model.fit(X_train, y_train)
      flagged = model.predict_proba(X_test)[:, 1] >= threshold

      missed = (~flagged & (y_test == 1)).sum()
      false_alarms = (flagged & (y_test == 0)).sum()
      precision = precision_score(y_test, flagged)
      recall = recall_score(y_test, flagged)
    after: |
      print(f"{missed} missed, {false_alarms} false alarms")
      print(f"precision {precision:.2f}, recall {recall:.2f}")
    inspect:
      - missed
      - false_alarms
      - precision
      - recall
    match:
      ignore_output: true
    cases:
      - {}
      - hidden: true
        vary:
          threshold: "0.9"
        note: Another value of `threshold`.
    hints:
      - |
        The `predict` method knows nothing of your threshold. Start from the probabilities.
      - |
        Each count joins two masks, one about the flags and one about the truth.
    mistakes:
      - code: |
          flagged = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train).predict(X_test) == 1
          missed, false_alarms = (~flagged & (y_test == 1)).sum(), (flagged & (y_test == 0)).sum()
          precision, recall = precision_score(y_test, flagged), recall_score(y_test, flagged)
        message: >-
          These flags cut at 0.5, as `predict` does. Compare the probabilities from `predict_proba` with
          `threshold`.
      - code: |
          model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
          flagged = model.predict_proba(X_test)[:, 0] >= threshold
          missed, false_alarms = (~flagged & (y_test == 1)).sum(), (flagged & (y_test == 0)).sum()
          precision, recall = precision_score(y_test, flagged), recall_score(y_test, flagged)
        message: Column 0 holds the probability of being benign. Malignant is class 1.

  - id: read-a-report
    kind: blank
    title: Read another team's report
    task: |
      In a made-up trial, a model flags 60 samples, and 45 of those are malignant. It misses 5 other malignant
      samples. Fill in the gaps with whole numbers.
    template: |
      Its precision is ____ per cent, and its recall is ____ per cent.
    answers:
      - ["75", "75%", "75.0"]
      - ["90", "90%", "90.0"]
    hints:
      - |
        How many samples were malignant in all?
    explanation: |
      Precision is 45 out of the 60 flagged, or 75%. Recall is 45 out of the 50 malignant samples, or 90%.

  - id: troubleshoot
    kind: pairs
    title: Advise a colleague
    points: 2
    task: |
      Match each problem with the most direct remedy.
    pairs:
      A tree scores 1.00 in training and far less in validation: Limit the depth
      Too many malignant samples are missed: Lower the threshold
      The score jumps about from one split to the next: Average over several folds
      One feature with huge values decides who the neighbours are: Standardise the columns
      A feature records the treatment given after diagnosis: Drop that column
    hints:
      - |
        Give each problem its name first, such as overfitting or leakage.
    explanation: |
      A shallower tree overfits less. A lower threshold trades misses for false alarms. Folds average out luck.
      Scaling gives each feature a say in the distance. A column that is filled in after the diagnosis is a leak.
