package evidence

import "strings"

// goPackage is a package's tests, and its run that is under way. A stream may hold several runs of it.
type goPackage struct {
	name  string
	tests map[string]*goTest

	running, panicked, unbuilt bool
	run                        []*goTest
	output                     excerpt
}

func (p *goPackage) print(e goEvent) {
	if !p.running || strings.HasPrefix(e.Output, "=== ") {
		return
	}
	p.panicked = p.panicked || strings.HasPrefix(e.Output, "panic: ") || strings.HasPrefix(e.Output, "fatal error: ")
	if t := p.tests[e.Test]; t != nil {
		t.output.add(e.Output)
	} else {
		p.output.add(e.Output)
	}
}

type goTest struct {
	in      *goPackage
	name    string
	output  excerpt
	outcome outcome // over the runs that have ended

	// In the run under way, where -count repeats a test:
	inRun, passed, failed bool
	open                  int32 // starts without an end
}

func (t *goTest) end(action string) {
	t.open = max(t.open-1, 0)
	t.passed, t.failed = t.passed || action == "pass", t.failed || action == "fail"
	if !t.failed && t.outcome != failed {
		t.output = nil
	}
}

// settle ends a run, and reports whether the test failed in it. Only a pass in a later run is a retry.
func (t *goTest) settle(packageFailed bool) bool {
	failedNow := t.failed || t.open > 0 && packageFailed
	switch {
	case failedNow:
		t.outcome = failed
	case !t.passed || t.open > 0:
	case t.outcome == failed:
		t.outcome, t.output = flaky, nil
	case t.outcome == skipped:
		t.outcome = passed
	}
	t.inRun, t.passed, t.failed, t.open = false, false, false, 0
	return failedNow
}

// failParents keeps a test from passing by a retry of only some of its failed subtests.
func (t *goTest) failParents() {
	if t.outcome != failed {
		return
	}
	name := t.name
	for range maxDepth {
		end := strings.LastIndexByte(name, '/')
		if end < 0 {
			return
		}
		name = name[:end]
		if parent := t.in.tests[name]; parent != nil && parent.outcome == flaky {
			parent.outcome = failed
		}
	}
}
