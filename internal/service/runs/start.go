// Package runs holds the operations on runs and their effects.
package runs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Ops are the operations on runs and their effects.
type Ops struct{ *service.Service }

// Every request loads its run's family.
const (
	maxFamily = 1000
	maxDepth  = 20
)

// Start starts a run, or returns the caller's one of the same session.
func (o Ops) Start(ctx context.Context, caller service.Caller, in api.NewRun) (api.Run, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Run, error) {
		run, err := Start(ctx, tx, in)
		if err != nil {
			return api.Run{}, err
		}
		return show(ctx, tx, run.ID)
	})
}

// Start is Ops.Start within a write that holds the exclusive lock. The run comes loaded.
func Start(ctx context.Context, tx *service.Tx, in api.NewRun) (*record.RunRecords, error) {
	if err := validate.First(tx.Require("start a run", actingRoles...), validRun(in)); err != nil {
		return nil, err
	}
	if run, err := ofSession(ctx, tx, in); run != nil || err != nil {
		return run, err
	}
	run := &record.Run{Allow: in.Allow, Single: in.Single, Session: in.Session, Purpose: strings.TrimSpace(in.Purpose)}
	run.ID = tx.NewID(run)
	run.Root = run.ID
	bind := onContract
	if in.Parent != "" {
		bind = onParent
	} else if in.Release != "" {
		bind = onRelease
	}
	err := bind(ctx, tx, in, run)
	if err != nil {
		return nil, err
	}
	if in.Environment != "" && in.Environment != run.Environment {
		return nil, problem.Field("environment", "this run would be in %s; leave this out", run.Environment)
	}
	if run.Rights, err = tx.RequireIn(run.Environment, "start a run", actingRoles...); err != nil {
		return nil, err
	}
	if err := tx.Make(ctx, run); err != nil {
		return nil, err
	}
	return tx.OpenRun(ctx, run.ID)
}

func validRun(in api.NewRun) error {
	given := slices.DeleteFunc([]string{in.Release, in.Contract, in.Parent}, func(id string) bool { return id == "" })
	switch {
	case len(given) != 1:
		return problem.Field("release", "give exactly one of: a release, a contract with an environment, or a parent run")
	case in.Allow != nil && len(in.Allow) == 0:
		return problem.Field("allow", "list what the run may do, or leave this out to narrow nothing")
	}
	return validate.First(
		validate.Optional("session", in.Session, validate.Line), validate.Optional("purpose", in.Purpose, validate.Line),
		validate.Each("allow", in.Allow, func(field string, p record.Permission) error { return p.Validate(field) }),
	)
}

// ofSession returns the caller's run of the same session and binding, loaded, or nil. A run that its
// owner finished is passed over. A cancelled one is not, so that the session stays stopped.
func ofSession(ctx context.Context, tx *service.Tx, in api.NewRun) (*record.RunRecords, error) {
	if in.Session == "" {
		return nil, nil
	}
	ids, err := tx.Q.ListSessionRuns(ctx, tx.Key, in.Session, tx.Member.ID)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	if err := tx.LoadRuns(ctx, ids, nil); err != nil {
		return nil, err
	}
	for _, id := range ids {
		run := tx.Records.Work.Runs[id]
		status := tx.RunStatus(run, tx.Now)
		same := run.Parent() == in.Parent && slices.Equal(run.Allow, in.Allow) && cmp.Or(in.Environment, run.Environment) == run.Environment &&
			(in.Parent != "" || run.Release == in.Release && (in.Release != "" || run.Claims[0].Contract == in.Contract))
		if same && (!status.Ended() || status == record.RunCancelled) {
			return run, nil
		}
	}
	return nil, nil
}

func onContract(ctx context.Context, tx *service.Tx, in api.NewRun, run *record.Run) error {
	if err := tx.Environment("environment", in.Environment); err != nil {
		return err
	}
	history, err := tx.OpenContract(ctx, in.Contract)
	if err != nil {
		return err
	}
	version := history.Agreed()
	switch {
	case history.Retired():
		return problem.New(problem.Conflict, "The contract %s was retired, so it permits nothing.", history.Key)
	case version == 0:
		return problem.New(problem.Conflict, "No version of %s is accepted yet, so it permits nothing. A requester can accept it at %s.", history.Key, tx.URL("contracts", history.Key))
	case !history.Definition(version).Governs(in.Environment):
		return problem.Field("environment", "version %d of %s does not govern %s", version, history.Key, in.Environment)
	}
	run.Environment, run.Claims = in.Environment, []record.Claim{{Contract: history.Key, Version: version}}
	return nil
}

func onRelease(ctx context.Context, tx *service.Tx, in api.NewRun, run *record.Run) error {
	row, err := tx.Q.GetRelease(ctx, tx.Key, in.Release)
	if err != nil {
		return service.Found(err, "release", in.Release)
	}
	if api.ReleaseStatus(row.Status) != api.ReleaseActive {
		return problem.New(problem.Conflict, "This release is %s. A run needs one that is active.", row.Status)
	}
	release := row.Record
	release.Entry = row.Entry
	if err := tx.LoadRevisions(ctx, release.Revision); err != nil {
		return err
	}
	run.Environment, run.Release, run.Claims = release.Environment, release.ID, tx.Governed(release)
	return nil
}

func onParent(ctx context.Context, tx *service.Tx, in api.NewRun, run *record.Run) error {
	parent, err := tx.OpenRun(ctx, in.Parent)
	if err != nil {
		return err
	}
	if err := mayAct(tx, parent, "start a child of it"); err != nil {
		return err
	}
	if len(parent.Ancestors) >= maxDepth || len(tx.Subtree(tx.Records.Work.Runs[parent.Root])) >= maxFamily {
		return problem.Field("parent", "a family may have at most 1,000 runs, and %d generations below its first", maxDepth)
	}
	run.Environment, run.Release, run.Claims, run.Root, run.Ancestors = parent.Environment, parent.Release, parent.Claims, parent.Root, parent.Line()
	return nil
}
