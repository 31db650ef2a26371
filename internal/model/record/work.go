package record

import (
	"cmp"
	"slices"
)

// Work is the records of runs and their effects. They may be added in any order, and twice.
type Work struct {
	Runs    map[string]*RunRecords
	Effects map[string]*EffectRecords
	// Decisions holds each transition's last decision, and Endings what ended it without one.
	Decisions map[string]*Decision
	Endings   map[string]*Ending
	// Resolutions is by residual.
	Resolutions map[string]*Resolution
	// Histories has, by root, a family's first effects that were not denied, oldest first. Effects need not have those.
	Histories map[string][]BriefEffect

	lastRelease map[string]*Release // by environment
	withdrawn   map[string]int64    // the entry of each release's last withdrawal
	restored    map[string]int64
}

// BriefEffect is as much of an earlier effect as a policy's rules see.
type BriefEffect struct {
	Entry     int64
	ID        string
	Operation string
	Resolved  string
	Cost      float64
}

// RunRecords is the records of one run.
type RunRecords struct {
	*Run
	Steps         []*Step
	Confirmations []*Confirmation
}

// EffectRecords is the records of one effect.
type EffectRecords struct {
	*Effect
	Lapse        *Lapse
	Dispatch     *Dispatch
	Observations []*Observation
}

// NewWork returns one that is empty.
func NewWork() *Work {
	return &Work{
		Runs: map[string]*RunRecords{}, Effects: map[string]*EffectRecords{},
		Decisions: map[string]*Decision{}, Endings: map[string]*Ending{}, Resolutions: map[string]*Resolution{},
		Histories:   map[string][]BriefEffect{},
		lastRelease: map[string]*Release{}, withdrawn: map[string]int64{}, restored: map[string]int64{},
	}
}

// Add files a record, and passes over those that say nothing about runs.
func (w *Work) Add(record Record) {
	switch r := record.(type) {
	case *Run:
		slot(w.Runs, r.ID).Run = r
	case *Step:
		insert(&slot(w.Runs, r.Run).Steps, r)
	case *Confirmation:
		insert(&slot(w.Runs, r.Run).Confirmations, r)
	case *Effect:
		slot(w.Effects, r.ID).Effect = r
	case *Lapse:
		slot(w.Effects, r.Effect).Lapse = r
	case *Dispatch:
		slot(w.Effects, r.Effect).Dispatch = r
	case *Observation:
		insert(&slot(w.Effects, r.Effect).Observations, r)
	case *Decision:
		if last := w.Decisions[r.Transition]; last == nil || last.Entry < r.Entry {
			w.Decisions[r.Transition] = r
		}
	case *Ending:
		w.Endings[r.Transition] = r
	case *Resolution:
		w.Resolutions[r.Residual] = r
	case *Release:
		if last := w.lastRelease[r.Environment]; last == nil || last.Entry < r.Entry {
			w.lastRelease[r.Environment] = r
		}
	case *Withdrawal:
		w.withdrawn[r.Release] = max(w.withdrawn[r.Release], r.Entry)
	case *Restoration:
		w.restored[r.Release] = max(w.restored[r.Release], r.Entry)
	}
}

func slot[T any](all map[string]*T, id string) *T {
	if all[id] == nil {
		all[id] = new(T)
	}
	return all[id]
}

func insert[R Record](list *[]R, record R) {
	if i, found := slices.BinarySearchFunc(*list, record, ByEntry); !found {
		*list = slices.Insert(*list, i, record)
	}
}

// ByEntry orders records as the ledger does.
func ByEntry[R Record](a, b R) int { return cmp.Compare(a.Head().Entry, b.Head().Entry) }

// Active reports whether a release is its environment's last, and is not withdrawn.
func (w *Work) Active(environment, release string) bool {
	last := w.lastRelease[environment]
	return last != nil && last.ID == release && w.withdrawn[release] <= w.restored[release]
}

// RunsWhere returns some of the runs, oldest first.
func (w *Work) RunsWhere(such func(*RunRecords) bool) []*RunRecords { return where(w.Runs, such) }

// EffectsWhere returns some of the effects, oldest first.
func (w *Work) EffectsWhere(such func(*EffectRecords) bool) []*EffectRecords {
	return where(w.Effects, such)
}

func where[R Record](all map[string]R, such func(R) bool) (found []R) {
	for _, record := range all {
		if such(record) {
			found = append(found, record)
		}
	}
	slices.SortFunc(found, ByEntry)
	return found
}
