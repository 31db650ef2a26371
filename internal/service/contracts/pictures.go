package contracts

import (
	"context"
	"maps"
	"slices"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

// mostPictures is how many of one build a request shows for one commitment. Its runs' pages have the rest.
const mostPictures = 4

// addPictures gives a request its newer build, and the pictures of that and of its current release, in one query.
func (b *board) addPictures(ctx context.Context, out *api.Contract) error {
	var current *api.Build
	if out.Current != nil {
		current = out.Current.Build
	}
	newest := b.buildAfter(current, out)
	if current != nil && newest != nil && b.isFor(out.Key, newest.Candidate.Revision) {
		out.NewerBuild = &newest.Candidate
	}
	ofCurrent, ofNewest := b.pictured(current), b.pictured(newest)
	ids := map[string]bool{}
	for _, byObligation := range []map[string][]facts.Pictured{ofCurrent, ofNewest} {
		for _, runs := range byObligation {
			for _, run := range runs {
				ids[run.ID] = true
			}
		}
	}
	if len(ids) == 0 {
		return nil
	}
	rows, err := b.tx.Q.ListRemarks(ctx, slices.Collect(maps.Keys(ids)))
	if err != nil {
		return err
	}
	attached := map[string][]string{}
	for _, row := range rows {
		attached[row.Evidence] = row.KeptAttachments
	}
	out.Pictures = map[string]api.Comparison{}
	for id, runs := range ofCurrent {
		out.Pictures[id] = api.Comparison{Current: b.pictures(current, runs, attached)}
	}
	for id, runs := range ofNewest {
		out.Pictures[id] = api.Comparison{Current: out.Pictures[id].Current, Newest: b.pictures(newest, runs, attached)}
	}
	return nil
}

// buildAfter returns the build to compare with the current release: the last that was made for this version or, if
// that is no later than the release, the project's last. It returns nil if there is none.
func (b *board) buildAfter(current *api.Build, out *api.Contract) *api.Build {
	if current == nil {
		return out.Build
	}
	first := func(revision string) int64 { return b.tx.Revision(revision).Candidates[0].Entry }
	released := first(current.Candidate.Revision)
	if out.Build != nil && first(out.Build.Candidate.Revision) > released {
		return out.Build
	}
	if len(b.recent) == 0 || first(b.recent[0]) <= released {
		return nil
	}
	revision := b.tx.Revision(b.recent[0])
	return &api.Build{Candidate: candidates.View(b.tx, revision.Newest()), Checks: b.checks(out.Key, revision.Name, current.Environment)}
}

// isFor reports whether a revision claims a contract, or says that it fixes one of its open problems.
func (b *board) isFor(key, name string) bool {
	revision := b.tx.Revision(name)
	return revision.Claim(key) > 0 || slices.ContainsFunc(b.tx.OpenProblems(b.tx.Contract(key)), func(p facts.ProblemState) bool {
		return slices.Contains(revision.Fixes(), p.ID)
	})
}

// pictured returns a build's pictures by obligation.
func (b *board) pictured(build *api.Build) map[string][]facts.Pictured {
	if build == nil {
		return nil
	}
	checks := map[string][]gate.CheckState{}
	for _, check := range build.Checks {
		checks[check.Obligation] = append(checks[check.Obligation], check)
	}
	revision, found := b.tx.Revision(build.Candidate.Revision), map[string][]facts.Pictured{}
	for obligation, its := range checks {
		found[obligation] = revision.Pictures(its)
	}
	maps.DeleteFunc(found, func(_ string, runs []facts.Pictured) bool { return len(runs) == 0 })
	return found
}

func (b *board) pictures(build *api.Build, runs []facts.Pictured, kept map[string][]string) *api.Pictures {
	out, room := &api.Pictures{Revision: build.Candidate.Revision, Subject: build.Candidate.Subject}, mostPictures
	for _, run := range runs {
		all := candidates.AttachmentViews(b.tx, b.tx.Revision(run.Revision), run.Evidence, kept[run.ID])
		own := lists.Map(run.Places, func(i int) api.Attachment { return all[i] })
		shown := min(len(own), room)
		room -= shown
		view := api.PictureRun{
			Evidence: run.ID, Grade: run.Grade, Environment: run.Environment, Variant: run.Variant,
			Attachments: own[:shown], More: len(own) - shown, Act: service.Act(run.Evidence),
		}
		if run.Revision != out.Revision {
			view.ReusedFrom = run.Revision
		}
		if from := run.Imported; from != nil {
			view.Act = service.Act(&record.Header{By: from.By, At: from.At})
		}
		out.Runs = append(out.Runs, view)
	}
	return out
}
