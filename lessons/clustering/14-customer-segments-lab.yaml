title: "Lab: customer segments"
section: Put it to work
summary: Five graded questions that take a shop's customers from raw numbers to segments you can describe.
difficulty: hard
graded: true
public: true
layout: page
steps:
  - id: assign
    kind: code
    title: Assign the customers
    text: |
      A shop wants to sort its customers into **segments** by what they spend and how often they order. All the data
      in this lab is synthetic.

      The five questions are independent and worth one point each. Check as often as you like: your highest score is
      kept. Each answer is also tried on data that you cannot see, so work it out from the given names.

      To begin, here are six customers, already scaled, and two centres.
    task: |
      Give each customer the number of the nearest centre, by straight-line distance. Print the labels, then the
      number of customers for each centre in order, both as plain lists.

      For this data it must print:

      ```text
      Labels: [0, 0, 1, 1, 0, 1]
      Sizes: [3, 3]
      ```
    given: |
      import numpy as np
      import pandas as pd

      customers = pd.DataFrame({
          "spend": [-1.0, -0.8, 1.1, 0.9, -1.2, 1.3],
          "orders": [-0.5, -0.9, 0.8, 1.2, -0.7, 0.6],
      })
      centres = np.array([[-1.0, -1.0], [1.0, 1.0]])
    starter: |
      points = customers.to_numpy()
    solution: |
      points = customers.to_numpy()
      table = np.linalg.norm(points[:, None] - centres, axis=2)
      labels = table.argmin(axis=1)
      print("Labels:", labels.tolist())
      print("Sizes:", np.bincount(labels).tolist())
    cases:
      - expected: |
          Labels: [0, 0, 1, 1, 0, 1]
          Sizes: [3, 3]
      - hidden: true
        vary:
          customers: |
            pd.DataFrame({
                "spend": [1.2, -0.9, 0.3, -1.1, -0.4, 0.8, -1.3],
                "orders": [-0.7, 0.8, 1.5, 1.1, 0.6, -1.2, 0.2],
            })
          centres: np.array([[1.0, -1.0], [-1.0, 1.0]])
        note: Does it work for other customers and two other centres?
    hints:
      - Build a table of distances, with a row for each customer and a column for each centre.
      - "`argmin` finds where the smallest value is, and `np.bincount` counts labels."
    mistakes:
      - code: |
          labels = np.linalg.norm(customers.to_numpy()[:, None] - centres, axis=2).argmax(axis=1)
          print("Labels:", labels.tolist())
          print("Sizes:", np.bincount(labels).tolist())
        message: Each customer has gone to the farther centre. Look for the smallest distance.

  - id: move
    kind: code
    title: Move the centres
    text: |
      The same six customers now have a `cluster` column. Finish the round.

      As in the penguin project, `for label, row in table.iterrows():` goes through a table one row at a time.
    task: |
      Use `groupby` to find each cluster's new centre. For each cluster in order, print its mean spend and mean
      orders as a plain list, rounded to two decimal places.

      For this data it must print:

      ```text
      Centre 0: [-1.0, -0.7]
      Centre 1: [1.1, 0.87]
      ```
    given: |
      import numpy as np
      import pandas as pd

      customers = pd.DataFrame({
          "spend": [-1.0, -0.8, 1.1, 0.9, -1.2, 1.3],
          "orders": [-0.5, -0.9, 0.8, 1.2, -0.7, 0.6],
          "cluster": [0, 0, 1, 1, 0, 1],
      })
    starter: |
      # Find the mean of each cluster, then print the centres.
    solution: |
      centres = customers.groupby("cluster").mean().round(2)
      for cluster, row in centres.iterrows():
          print(f"Centre {cluster}: {row.tolist()}")
    require: [groupby]
    cases:
      - expected: |
          Centre 0: [-1.0, -0.7]
          Centre 1: [1.1, 0.87]
      - hidden: true
        vary:
          customers: |
            pd.DataFrame({
                "spend": [1.2, -0.9, 0.6, -1.1, -0.4, 0.8, -1.2],
                "orders": [-0.7, 0.8, -1.5, 1.1, 0.6, -1.2, 0.3],
                "cluster": [1, 0, 1, 0, 0, 1, 0],
            })
        note: Does it work for other customers in two clusters?
    hints:
      - Group by the column that holds the labels. A centre is a mean.
      - "`iterrows()` gives each row of a table with its label, and `.tolist()` makes a row a plain list."
    mistakes:
      - code: |
          for cluster, row in customers.groupby("cluster").sum().round(2).iterrows():
              print(f"Centre {cluster}: {row.tolist()}")
        message: Those are each cluster's totals. A centre is the mean.

  - id: scale
    kind: code
    title: Raw against scaled
    text: |
      Here are sixteen customers in their original units. Spend runs into thousands, while orders stop at 30.
    task: |
      Fit `KMeans` with four clusters, `n_init=10` and `random_state=0` twice: to the raw columns, and to the
      standardised columns (`ddof=0`, as `StandardScaler` does). Print each fit's cluster sizes as a plain list,
      smallest first.

      For this data it must print:

      ```text
      Raw: [3, 3, 5, 5]
      Scaled: [4, 4, 4, 4]
      ```
    given: |
      import numpy as np
      import pandas as pd
      from sklearn.cluster import KMeans
      from sklearn.preprocessing import StandardScaler

      customers = pd.DataFrame({
          "spend": [300, 650, 450, 800, 500, 900, 700, 1100,
                    2000, 2500, 2900, 2300,
                    2100, 2700, 3000, 2400],
          "orders": [3, 2, 4, 3, 24, 22, 26, 25,
                     5, 4, 6, 5, 28, 26, 30, 27],
      })
    starter: |
      # Cluster the raw data, then the standardised data.
    solution: |
      def sizes(data):
          model = KMeans(n_clusters=4, n_init=10, random_state=0)
          labels = model.fit_predict(data)
          return sorted(np.bincount(labels).tolist())

      scaled = StandardScaler().fit_transform(customers)
      print("Raw:", sizes(customers))
      print("Scaled:", sizes(scaled))
    cases:
      - expected: |
          Raw: [3, 3, 5, 5]
          Scaled: [4, 4, 4, 4]
      - hidden: true
        vary:
          customers: |
            pd.DataFrame({
                "spend": [300, 320, 350, 310, 340, 900, 930, 2600, 2630, 2610, 2650, 3200, 3230, 3210],
                "orders": [3, 2, 4, 25, 27, 3, 5, 4, 6, 28, 26, 30, 27, 29],
            })
        note: Does it work for other customers, with the sizes sorted in both lists?
    hints:
      - The same three moves serve both tables. Fit, count the labels, and sort the counts.
      - If you add the first fit's labels to `customers`, they become a third column in the second fit.
    mistakes:
      - code: |
          for name, data in (("Raw", customers), ("Scaled", StandardScaler().fit_transform(customers))):
              labels = KMeans(n_clusters=4, n_init=10, random_state=0).fit_predict(data)
              print(f"{name}:", sorted(np.bincount(labels).tolist(), reverse=True))
        message: The sizes are right, but the largest comes first. Sort them from small to large.
      - code: |
          for name in ("Raw", "Scaled"):
              labels = KMeans(n_clusters=4, n_init=10, random_state=0).fit_predict(customers)
              print(f"{name}:", sorted(np.bincount(labels).tolist()))
        message: Both fits saw the raw numbers. The scaler returns a new array, so keep it and fit the second model to that.

  - id: choose-k
    kind: code
    title: Choose k
    text: |
      Was four the right number of segments? Ask the silhouette score.
    task: |
      Standardise the columns (`ddof=0`). For each `k` from 2 to 5, fit `KMeans` with `n_init=10` and
      `random_state=0`, and print the silhouette score on the standardised data to three decimal places. Then print
      the `k` with the best score.

      For this data it must print:

      ```text
      k=2: 0.457
      k=3: 0.573
      k=4: 0.746
      k=5: 0.652
      Best k: 4
      ```
    given: |
      import numpy as np
      import pandas as pd
      from sklearn.cluster import KMeans
      from sklearn.metrics import silhouette_score
      from sklearn.preprocessing import StandardScaler

      customers = pd.DataFrame({
          "spend": [300, 650, 450, 800, 500, 900, 700, 1100,
                    2000, 2500, 2900, 2300,
                    2100, 2700, 3000, 2400],
          "orders": [3, 2, 4, 3, 24, 22, 26, 25,
                     5, 4, 6, 5, 28, 26, 30, 27],
      })
    starter: |
      # Standardise, then score each k.
    solution: |
      scaled = StandardScaler().fit_transform(customers)
      scores = {}
      for k in range(2, 6):
          model = KMeans(n_clusters=k, n_init=10, random_state=0)
          labels = model.fit_predict(scaled)
          scores[k] = silhouette_score(scaled, labels)
          print(f"k={k}: {scores[k]:.3f}")
      print("Best k:", max(scores, key=scores.get))
    cases:
      - expected: |
          k=2: 0.457
          k=3: 0.573
          k=4: 0.746
          k=5: 0.652
          Best k: 4
      - hidden: true
        vary:
          customers: |
            pd.DataFrame({
                "spend": [300, 380, 450, 820, 700, 760, 900, 840, 2600, 2730, 2980, 3150],
                "orders": [3, 2, 4, 6, 24, 22, 25, 23, 12, 13, 17, 16],
            })
        note: Does it still find the best k when that is not 4?
    hints:
      - "`silhouette_score` takes the data that was clustered, then the labels."
      - Keep each score with its `k`, so that your code can pick the winner after the loop.
    mistakes:
      - code: |
          scaled = StandardScaler().fit_transform(customers)
          scores = {}
          for k in range(2, 6):
              scores[k] = silhouette_score(customers, KMeans(k, n_init=10, random_state=0).fit_predict(scaled))
              print(f"k={k}: {scores[k]:.3f}")
          print("Best k:", max(scores, key=scores.get))
        message: You clustered the standardised data but scored the raw data. Give `silhouette_score` the table that the model saw.
      - code: |
          scaled = StandardScaler().fit_transform(customers)
          scores = {}
          for k in range(2, 6):
              scores[k] = silhouette_score(scaled, KMeans(k, n_init=10, random_state=0).fit_predict(scaled))
              print(f"k={k}: {scores[k]:.3f}")
          print("Best k:", max(scores))
        message: Your scores are right, but you picked the largest `k`. Pick the `k` with the largest score.

  - id: profile
    kind: code
    title: Describe the segments
    text: |
      Standardised numbers suit the model. The shop needs to hear about money and orders.
    task: |
      Fit four clusters to the standardised columns (`ddof=0`), with `n_init=10` and `random_state=0`. Print each
      segment's mean spend and mean orders **in the original units**, lowest spend first. Round both with
      `round(value, 2)` or `.round(2)`, and add no zeros of your own.

      For this data it must print:

      ```text
      Spend 550.0, orders 3.0
      Spend 800.0, orders 24.25
      Spend 2425.0, orders 5.0
      Spend 2550.0, orders 27.75
      ```
    given: |
      import numpy as np
      import pandas as pd
      from sklearn.cluster import KMeans
      from sklearn.preprocessing import StandardScaler

      customers = pd.DataFrame({
          "spend": [300, 650, 450, 800, 500, 900, 700, 1100,
                    2000, 2500, 2900, 2300,
                    2100, 2700, 3000, 2400],
          "orders": [3, 2, 4, 3, 24, 22, 26, 25,
                     5, 4, 6, 5, 28, 26, 30, 27],
      })
    starter: |
      # Cluster the standardised data, then describe each segment.
    solution: |
      scaled = StandardScaler().fit_transform(customers)
      model = KMeans(n_clusters=4, n_init=10, random_state=0)
      labels = model.fit_predict(scaled)
      means = customers.groupby(labels).mean().round(2)
      for _, row in means.sort_values("spend").iterrows():
          print(f"Spend {row['spend']}, orders {row['orders']}")
    cases:
      - expected: |
          Spend 550.0, orders 3.0
          Spend 800.0, orders 24.25
          Spend 2425.0, orders 5.0
          Spend 2550.0, orders 27.75
      - hidden: true
        vary:
          customers: |
            pd.DataFrame({
                "spend": [300, 340, 420, 380, 450, 900, 960, 1010, 2600, 2700, 2760, 3300, 3350, 3420, 3480],
                "orders": [3, 2, 4, 3, 5, 24, 22, 27, 5, 4, 7, 28, 26, 30, 27],
            })
        note: Does it work for other customers, whose means need rounding?
    hints:
      - The labels come from the standardised data, but they fit the rows of `customers` just as well.
      - Cluster numbers follow no order, so sort the table of means before you print it.
    mistakes:
      - code: |
          model = KMeans(4, n_init=10, random_state=0).fit(StandardScaler().fit_transform(customers))
          for spend, orders in sorted(model.cluster_centers_.round(2).tolist()):
              print(f"Spend {spend}, orders {orders}")
        message: Those centres are in standardised units. Use the labels to average the original columns.
      - code: |
          labels = KMeans(4, n_init=10, random_state=0).fit_predict(customers)
          for spend, orders in sorted(customers.groupby(labels).mean().round(2).values.tolist()):
              print(f"Spend {spend}, orders {orders}")
        message: These segments come from the raw columns, where spend drowns out orders. Fit to the standardised data.
