package jobs

import (
	"strconv"
	"testing"
	"time"
)

func TestEachProjectHasItsTurnAndNoRunVisitsTooMany(t *testing.T) {
	for count, runs := range map[int]int{0: 1, 1: 1, mostVisited: 1, mostVisited + 1: 2, 7*mostVisited - 3: 7} {
		projects := make([]string, count)
		for i := range projects {
			projects[i] = strconv.Itoa(i)
		}
		visited := map[string]bool{}
		for run := range runs {
			some := inTurn(projects, time.Unix(1_800_000_017, 0).Add(time.Duration(run)*sweepEvery), sweepEvery)
			if len(some) > mostVisited {
				t.Errorf("a run visits %d of %d projects", len(some), count)
			}
			for _, project := range some {
				visited[project] = true
			}
		}
		if len(visited) != count {
			t.Errorf("%d runs visit %d of %d projects", runs, len(visited), count)
		}
	}
}
