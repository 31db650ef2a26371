package facts

import (
	"cmp"
	"math"
	"slices"

	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// Window is the most revisions that a rule looks at under one key.
const Window = 20

// A Lead says that a revision has something under a key. Leads are stored beside the records, so
// that a rule which looks at other revisions needs only a few of them loaded, however many there are.
type Lead struct {
	Key      string
	Revision string
	// Place is the ledger entry that orders the leads of a key.
	Place int64
}

// A Want asks for the last few leads of a key that are placed before an entry.
type Want struct {
	Key    string
	Before int64
	Most   int
	// Whole asks for all their readings, and not only those that travel.
	Whole bool
}

// ever is later than every entry.
const ever = math.MaxInt64

// The kinds of lead. Stored keys begin with these words.
const (
	attested   = "attested"   // a released revision has a passing attestation of a check
	refuted    = "refuted"    // someone attested a check's failure
	controlled = "controlled" // a revision has a control for a check
)

func leadKey(kind, contract, digest string) string { return kind + " " + contract + " " + digest }

// Offers returns the leads that a new record gives rise to. Its revision must be in the set, whole,
// and locked: a report and a result offer their lead with whichever comes second.
func (p *Project) Offers(rec record.Record) []Lead {
	return withoutSnapshots(p.offers(rec))
}

// withoutSnapshots keeps uncommitted work from counting for or against any other revision.
func withoutSnapshots(leads []Lead) []Lead {
	if len(leads) > 0 && record.SnapshotOf(leads[0].Revision) != "" { // they are all of one revision
		return nil
	}
	return leads
}

func (p *Project) offers(rec record.Record) []Lead {
	switch r := rec.(type) {
	case *record.Reading:
		revision := p.Records.Revisions[r.Revision]
		return append(offers(revision, r), inputOffers(revision, []*record.Reading{r}, nil)...)
	case *record.Impact:
		return inputOffers(p.Records.Revisions[r.Revision], nil, []*record.Impact{r})
	case *record.Report:
		revision := p.Records.Revisions[r.Revision]
		return inputOffers(revision, revision.Readings, revision.Impacts)
	case *record.Release:
		revision := p.Records.Revisions[r.Revision]
		return append(offers(revision, revision.Readings...), releaseLeads(r)...)
	default:
		return nil
	}
}

// offers places what stands for later revisions by when its own was submitted, so that nothing
// later can push it out of their window. A failure bears on all, and is placed by when it came.
func offers(revision *record.Revision, readings ...*record.Reading) (leads []Lead) {
	for _, reading := range readings {
		if !travels(reading) {
			continue
		}
		for _, result := range reading.Results {
			offer := func(kind string, place int64) {
				leads = append(leads, Lead{leadKey(kind, result.Contract, result.Digest), reading.Revision, place})
			}
			switch {
			case reading.Control && len(result.Passed)+len(result.Failed) > 0:
				offer(controlled, submitted(revision))
			case reading.Attests && result.Verdict == evidence.Violates:
				offer(refuted, reading.Entry)
			case reading.Attests && result.Verdict == evidence.Satisfies && len(revision.Releases) > 0:
				offer(attested, submitted(revision))
			}
		}
	}
	return leads
}

// travels reports whether a reading is loaded with a revision to which a lead points.
func travels(reading *record.Reading) bool { return reading.Attests || reading.Control }

func submitted(revision *record.Revision) int64 { return revision.Candidates[0].Entry }

func (r *Revision) want(kind string, check Check) Want {
	if kind == refuted {
		return Want{Key: leadKey(kind, check.Contract, check.Digest), Before: ever, Most: 1}
	}
	return Want{Key: leadKey(kind, check.Contract, check.Digest), Before: submitted(r.Revision), Most: Window}
}

// takesAttestations leaves out a check that names its files: its attestations go only where those are the same.
func takesAttestations(check Check) bool {
	return check.Method == contract.Review && !check.EveryRevision && len(check.DependsOn) == 0
}

func mustTest(check Check) bool {
	return check.Method == contract.Test && check.Obligation.Strength != contract.Should
}

// Wants says what the rules read about other revisions when they are asked about this one: the
// leads to follow, and the environments whose last release it is compared with.
func (r *Revision) Wants() (wants []Want, compared []string) {
	if len(r.Candidates) == 0 {
		return nil, nil
	}
	var controls, newTests bool
	for _, name := range r.project.Policy.Names {
		controls = controls || r.project.Policy.Environment(name).NegativeControls
	}
	for _, governor := range r.Governing(r.project.Policy.Names...) {
		for _, check := range governor.Checks() {
			newTests = newTests || check.NewTest && governor.Claimed
			wants = append(wants, r.reuseWants(check)...)
			if takesAttestations(check) {
				wants = append(wants, r.want(attested, check), r.want(refuted, check))
			} else if controls && mustTest(check) {
				wants = append(wants, r.want(controlled, check))
			}
		}
	}
	for _, name := range r.project.Policy.Names {
		if newTests || r.project.Policy.Environment(name).WatchesCases() {
			compared = append(compared, name)
		}
	}
	return append(wants, r.reportWants()...), compared
}

func allOffers(revision *record.Revision) []Lead {
	return withoutSnapshots(slices.Concat(
		offers(revision, revision.Readings...), releaseLeads(revision.Releases...), inputOffers(revision, revision.Readings, revision.Impacts),
	))
}

// ReadElsewhere reports whether the rules may read this revision's records when they are asked about another.
func (r *Revision) ReadElsewhere() bool { return len(allOffers(r.Revision)) > 0 }

// leads holds the leads of every revision in the set, by key, the last first.
type leads map[string][]Lead

func (p *Project) leads() leads {
	all := leads{}
	for _, revision := range p.Records.Revisions {
		for _, lead := range allOffers(revision) {
			all[lead.Key] = append(all[lead.Key], lead)
		}
	}
	for key, some := range all {
		slices.SortFunc(some, func(a, b Lead) int { return cmp.Compare(b.Place, a.Place) })
		all[key] = slices.Compact(some)
	}
	return all
}

// follow answers a want as the store does, so that more records in the set change nothing.
func (all leads) follow(want Want) []Lead {
	some := all[want.Key]
	for len(some) > 0 && some[0].Place >= want.Before {
		some = some[1:]
	}
	return some[:min(len(some), want.Most)]
}

// lastRelease returns an environment's last release of another revision that was not withdrawn, or nil.
func (r *Revision) lastRelease(environment string) (last *record.Release) {
	for name, other := range r.project.Records.Revisions {
		for _, release := range other.Releases {
			if name != r.Name && release.Environment == environment && other.Withdrawal(release.ID) == nil && (last == nil || release.Entry > last.Entry) {
				last = release
			}
		}
	}
	return last
}

// readOfOthers lists the entries of other revisions that the revision's facts are built from.
func (r *Revision) readOfOthers() (read []int64) {
	wants, compared := r.Wants()
	all, whole := r.project.leads(), map[string]bool{}
	for _, want := range wants {
		for _, lead := range all.follow(want) {
			whole[lead.Revision] = whole[lead.Revision] || want.Whole
		}
	}
	for _, environment := range compared {
		if last := r.lastRelease(environment); last != nil {
			whole[last.Revision] = true
			for _, reuse := range last.Reused {
				whole[reuse.Revision] = true
			}
		}
	}
	delete(whole, r.Name)
	for name, everyReading := range whole {
		o := r.project.Records.Revisions[name]
		readings := slices.DeleteFunc(slices.Clone(o.Readings), func(reading *record.Reading) bool { return !everyReading && !travels(reading) })
		read = slices.Concat(read, entries(o.Candidates), entries(o.Submissions), entries(o.Strikes), entries(o.Evidence),
			entries(readings), entries(o.Classifications), entries(o.Reports), entries(o.Releases), entries(o.Withdrawals), entries(o.Restorations),
			entries(o.Impacts), entries(o.Assessments))
	}
	return read
}

func entries[R record.Record](records []R) []int64 {
	all := make([]int64, len(records))
	for i, rec := range records {
		all[i] = rec.Head().Entry
	}
	return all
}
