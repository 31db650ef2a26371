package gate

import "assent/internal/model/access"

// run is the shards of one variant that were split the same way, and arrived at a grade or above.
type run struct {
	variant string
	of      int
	grade   access.Grade
}

// shards holds, for each run, the numbers of the shards that arrived unbroken.
type shards map[run]map[int]bool

func arrivals(results []*Result) shards {
	var arrived shards
	for _, r := range results {
		if r.Shard.Of == 0 || r.CutShort || r.Void {
			continue
		}
		if arrived == nil {
			arrived = shards{}
		}
		for _, grade := range access.Grades() {
			if key := (run{r.Variant, r.Shard.Of, grade}); r.Grade.Meets(grade) {
				if arrived[key] == nil {
					arrived[key] = map[int]bool{}
				}
				arrived[key][r.Shard.Index] = true
			}
		}
	}
	return arrived
}

// all reports whether every shard of a result's run has arrived, none at a lower grade than its own.
func (s shards) all(r *Result) bool { return len(s[run{r.Variant, r.Shard.Of, r.Grade}]) == r.Shard.Of }
