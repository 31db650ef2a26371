package evidence

// Summary is a file in a few numbers, as `assent evidence inspect` prints it.
type Summary struct {
	Format  Format `json:"format"`
	Passed  int    `json:"passed"`
	Failed  int    `json:"failed"`
	Skipped int    `json:"skipped"`
	// Flaky counts those of the passed cases that needed a retry.
	Flaky int `json:"flaky"`
	// Lesser counts an analyzer's findings below the level of error, which fail only a check that says so.
	Lesser  int     `json:"lesser,omitempty"`
	Verdict Verdict `json:"verdict"`
}

// Summary counts the file's cases and gives one verdict for all of it.
// A statement without cases counts as one case.
func (f *File) Summary() Summary {
	sum := f.ownSummary()
	if f.RunCutShort && sum.Verdict == Satisfies {
		sum.Verdict = Unresolved
	}
	return sum
}

func (f *File) ownSummary() Summary {
	if f.Measures != nil {
		return f.measuredSummary()
	}
	if f.Format.HasFindings() {
		return f.scanSummary()
	}
	if f.Format == InToto {
		return f.attestedSummary()
	}
	var sum Summary
	if f.topLevel != nil {
		sum = *f.topLevel
	} else {
		sum.count(f.Cases...)
	}
	sum.Format = f.Format
	violated, cutShort := f.suiteFailed, len(f.Broken) > 0
	for _, statement := range f.Statements {
		violated = violated || statement.Verdict == Violates
		cutShort = cutShort || statement.Verdict == Unresolved
		sum.count(statement.Cases...)
		if len(statement.Cases) == 0 {
			sum.count(Case{Status: statusOfVerdict[statement.Verdict]})
		}
	}
	switch {
	case violated || sum.Failed > 0:
		sum.Verdict = Violates
	case cutShort || sum.Passed == 0:
		sum.Verdict = Unresolved
	default:
		sum.Verdict = Satisfies
	}
	return sum
}

var statusOfVerdict = map[Verdict]Status{Satisfies: Passed, Violates: Failed, Unresolved: Skipped}

func (s *Summary) count(cases ...Case) {
	for _, c := range cases {
		switch c.Status {
		case Passed:
			s.Passed++
		case Failed:
			s.Failed++
		case Skipped:
			s.Skipped++
		}
		if c.Flaky {
			s.Flaky++
		}
	}
}
