"""What the engine itself costs, on nodes that only pass one number on."""

from harness import Bench

ROWS = 200_000
GRAPH = """
nodes:
  table:  {type: feature_table, path: numbers.csv}
  first:  {type: concat, in: table}
  second: {type: concat, in: first}
  third:  {type: concat, in: second, cache: true}
"""


def engine(bench: Bench) -> None:
    (bench.folder / "numbers.csv").write_text("path,number\n" + "".join(f"{i}.jpg,{i}\n" for i in range(ROWS)))
    for state, cold in (("cold", True), ("warm", False)):
        seconds = bench.run(GRAPH, cold=cold, threads=1).seconds
        print(f"{'A row through three idle nodes, ' + state:38} {1e6 * seconds / ROWS:5.1f} microseconds")
