package transitions

import (
	"context"
	"strings"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/service/impacts"
)

type released struct {
	*record.Release
	status api.ReleaseStatus
	last   bool // of its environment
}

func releasedOf(row db.ListReleasesByIDRow) released {
	return released{row.Record, api.ReleaseStatus(row.Status), row.Last}
}

func openRelease(ctx context.Context, tx *service.Tx, id string) (released, error) {
	row, err := tx.Q.GetRelease(ctx, tx.Key, id)
	if err != nil {
		return released{}, service.Found(err, "release", id)
	}
	return released{row.Record, api.ReleaseStatus(row.Status), row.Last}, tx.LoadOutlines(ctx, row.Record.Revision)
}

func releaseView(ctx context.Context, tx *service.Tx, id string) (api.Release, error) {
	r, err := openRelease(ctx, tx, id)
	if err != nil {
		return api.Release{}, err
	}
	if r.status == api.ReleaseSuperseded { // an outline lacks the later releases, which can bar a receipt
		if err := tx.LoadRevisions(ctx, r.Revision); err != nil {
			return api.Release{}, err
		}
	}
	views, err := releaseViews(ctx, tx, r)
	if err != nil {
		return api.Release{}, err
	}
	views[0].CanGetReceipt = service.Permit(r.mayHaveReceipt(tx))
	if err := r.addRollbacks(ctx, tx, &views[0]); err != nil {
		return api.Release{}, err
	}
	views[0].Problems, err = impacts.ProblemsOf(ctx, tx, r.Release)
	if err != nil {
		return api.Release{}, err
	}
	views[0].Sources, err = r.sources(ctx, tx)
	return views[0], err
}

// Release returns a release.
func (o Ops) Release(ctx context.Context, caller service.Caller, in api.ByID) (api.Release, error) {
	return Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Release, error) { return releaseView(ctx, tx, in.ID) })
}

// Deployments lists what deployers reported of a release, oldest first.
func (o Ops) Deployments(ctx context.Context, caller service.Caller, in api.ByID) (api.List[api.Deployment], error) {
	release, err := o.Release(ctx, caller, in)
	return api.Whole(release.Deployments), err
}

// Releases lists releases, newest first.
func (o Ops) Releases(ctx context.Context, caller service.Caller, in api.ListReleases) (api.List[api.Release], error) {
	return Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Release], error) {
		if err := service.Filter("status", in.Status, api.ReleaseActive, api.ReleaseSuperseded, api.ReleaseWithdrawn); err != nil {
			return api.List[api.Release]{}, err
		}
		search := service.Among(record.KindOf(&record.Release{}), in.Search != "")
		rows, next, err := service.SearchPage(ctx, tx, in.Paging, search, func(w service.Window) ([]db.ListReleasesRow, error) {
			return tx.Q.ListReleases(ctx, db.ListReleasesParams{
				Project: tx.Key, Environment: in.Environment, Status: string(in.Status), Search: in.Search, After: w.After, Before: w.Before, Most: w.Most,
			})
		}, func(row db.ListReleasesRow) int64 { return row.Entry })
		if err != nil {
			return api.List[api.Release]{}, err
		}
		views := releaseViews
		if in.Brief && !tx.ForPage() {
			views = briefReleaseViews
		}
		items, err := views(ctx, tx, service.Map(rows, func(row db.ListReleasesRow) released {
			return released{row.Record, api.ReleaseStatus(row.Status), row.Last}
		})...)
		return api.List[api.Release]{Items: items, Next: next}, err
	})
}

func (r released) mayWithdraw(tx *service.Tx) error {
	_, err := tx.RequireIn(r.Environment, "withdraw a release", access.Deployer)
	if err == nil && r.status != api.ReleaseActive {
		return problem.New(problem.Conflict, "Only the active release can be withdrawn, and this one is %s.", r.status)
	}
	return err
}

// Withdraw takes the active release back, and cancels what could bring it back unasked. The
// promises that it brought go on standing.
func (o Ops) Withdraw(ctx context.Context, caller service.Caller, in api.Comment) (api.Release, error) {
	return o.actOnRelease(ctx, caller, in.ByID, func(tx *service.Tx, r released) error {
		if err := validate.First(r.mayWithdraw(tx), validate.Text("comment", in.Comment)); err != nil {
			return err
		}
		withdrawal := &record.Withdrawal{Comment: strings.TrimSpace(in.Comment)}
		return tellingRequesters(ctx, tx, r.Environment, withdrawal, func() error { return tx.Withdraw(ctx, tx.Member.Actor, r.Release, withdrawal) })
	})
}

func (o Ops) actOnRelease(ctx context.Context, caller service.Caller, in api.ByID, op func(*service.Tx, released) error) (api.Release, error) {
	return write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Release, error) {
		r, err := openRelease(ctx, tx, in.ID)
		if err == nil {
			err = op(tx, r)
		}
		if err != nil {
			return api.Release{}, err
		}
		return releaseView(ctx, tx, in.ID)
	})
}

func (r released) view(tx *service.Tx) api.Release {
	revision := tx.Revision(r.Revision)
	_, unrestorable := r.mayRestore(tx)
	view := api.Release{
		ID: r.ID, Candidate: r.Candidate, Revision: r.Revision, Subject: revision.Subject, Artifacts: filled(r.Artifacts),
		Environment: r.Environment, Status: r.status, Deployment: api.Cleared, Deployments: []api.Deployment{},
		Transition: r.Transition, Waivers: r.Waivers, Overridden: r.Overridden, Rollback: rolledBackView(tx, r.Release),
		CanDeploy: service.Permit(r.mayDeploy(tx)), CanWithdraw: service.Permit(r.mayWithdraw(tx)), CanRestore: service.Permit(unrestorable),
		Risks: []reason.Reason{}, URL: tx.URL("releases", r.ID), Act: service.Act(r.Release),
	}
	for _, deployment := range revision.Deployments {
		if deployment.Release == r.ID {
			attempt := DeploymentView(deployment)
			view.Deployment, view.Deployments = attempt.Outcome, append(view.Deployments, attempt)
		}
	}
	if withdrawal := revision.Withdrawal(r.ID); withdrawal != nil {
		view.Withdrawn, view.WithdrawnFor = service.Note(withdrawal, withdrawal.Comment), withdrawal.Reasons
	} else if restoration := revision.Restoration(r.ID); restoration != nil {
		view.Restored = service.Note(restoration, restoration.Comment)
	}
	return view
}
