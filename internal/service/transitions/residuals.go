package transitions

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// MayClose returns nil if the caller may close an open residual, or the refusal.
func MayClose(tx *service.Tx, residual *record.Residual) error {
	_, err := tx.RequireIn(residual.Environment, "close a residual", access.Reviewer)
	if err == nil && residual.Override && residual.Owner.ID == tx.Member.ID {
		return problem.New(problem.Forbidden, "You broke the glass, so another reviewer must look into it.")
	}
	if err == nil && residual.Deployment != "" && residual.Owner.ID == tx.Member.ID {
		return problem.New(problem.Forbidden, "You deployed it, so another reviewer must look into it.")
	}
	if err == nil && residual.Run != "" && !tx.Independent(residual.Owner, residual.Environment) {
		return problem.New(problem.Forbidden, "The run is yours, or you answer for it, so another reviewer must look into this.")
	}
	return err
}

func mayCloseNow(tx *service.Tx, row db.GetResidualRow) error {
	err := MayClose(tx, row.Residual)
	if err == nil && row.Resolution != nil {
		return problem.New(problem.Conflict, "%s has already closed this.", row.Resolution.By.Name)
	}
	return err
}

// Close says that a residual has been seen to.
func (o Ops) Close(ctx context.Context, caller service.Caller, in api.Comment) (api.Residual, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Residual, error) {
		row, err := tx.Q.GetResidual(ctx, tx.Key, in.ID)
		if err != nil {
			return api.Residual{}, service.Found(err, "residual", in.ID)
		}
		if err := validate.First(mayCloseNow(tx, row), validate.Text("comment", in.Comment)); err != nil {
			return api.Residual{}, err
		}
		row.Resolution = &record.Resolution{Residual: in.ID, Comment: strings.TrimSpace(in.Comment)}
		if err := tx.Append(ctx, row.Resolution); err != nil {
			return api.Residual{}, err
		}
		return oneResidualView(ctx, tx, row)
	})
}

// Residual returns a residual.
func (o Ops) Residual(ctx context.Context, caller service.Caller, in api.ByID) (api.Residual, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Residual, error) {
		row, err := tx.Q.GetResidual(ctx, tx.Key, in.ID)
		if err != nil {
			return api.Residual{}, service.Found(err, "residual", in.ID)
		}
		return oneResidualView(ctx, tx, row)
	})
}

// Residuals lists residuals, newest first.
func (o Ops) Residuals(ctx context.Context, caller service.Caller, in api.ListResiduals) (api.List[api.Residual], error) {
	return Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Residual], error) {
		if err := service.Filter("status", in.Status, api.ResidualOpen, api.ResidualClosed); err != nil {
			return api.List[api.Residual]{}, err
		}
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.ListResidualsRow, error) {
			return tx.Q.ListResiduals(ctx, db.ListResidualsParams{
				Project: tx.Key, Environment: in.Environment, Status: string(in.Status), Search: in.Search, Before: w.Before, Most: w.Most,
			})
		}, func(row db.ListResidualsRow) int64 { return row.Entry })
		if err != nil {
			return api.List[api.Residual]{}, err
		}
		items, err := residualViews(ctx, tx, service.Map(rows, func(row db.ListResidualsRow) db.GetResidualRow { return db.GetResidualRow(row) }))
		return api.List[api.Residual]{Items: items, Next: next}, err
	})
}

// FollowUpTitle says who left a residual, and by doing what. Its revision's outline must be loaded.
func FollowUpTitle(tx *service.Tx, r *record.Residual) string {
	who, change := r.Owner.Name, api.QuotedChange(tx.SubjectOf(r.Revision), r.Revision)
	switch {
	case r.Run != "":
		return fmt.Sprintf("A run of %s is quarantined in %s", who, r.Environment)
	case r.Deployment != "" && r.Failed:
		return fmt.Sprintf("%s tried to deploy %s to %s without the gate", who, change, r.Environment)
	case r.Deployment != "":
		return fmt.Sprintf("%s deployed %s to %s without the gate", who, change, r.Environment)
	case r.Rollback:
		return fmt.Sprintf("%s rolled %s back to %s", who, r.Environment, change)
	case r.Override:
		return fmt.Sprintf("%s broke the glass to release %s to %s", who, change, r.Environment)
	default:
		return fmt.Sprintf("A check was waived to release %s to %s", change, r.Environment)
	}
}

// residualViews loads the outlines of the residuals' revisions, by which they are named.
func residualViews(ctx context.Context, tx *service.Tx, rows []db.GetResidualRow) ([]api.Residual, error) {
	if err := tx.LoadOutlines(ctx, service.Map(rows, func(row db.GetResidualRow) string { return row.Residual.Revision })...); err != nil {
		return nil, err
	}
	return service.Map(rows, func(row db.GetResidualRow) api.Residual { return residualView(tx, row) }), nil
}

func oneResidualView(ctx context.Context, tx *service.Tx, row db.GetResidualRow) (api.Residual, error) {
	views, err := residualViews(ctx, tx, []db.GetResidualRow{row})
	if err != nil {
		return api.Residual{}, err
	}
	return views[0], nil
}

func residualView(tx *service.Tx, row db.GetResidualRow) api.Residual {
	r := row.Residual
	view := api.Residual{
		ID: r.ID, Owner: cmp.Or(r.Owner.Email, r.Owner.Name), Status: api.ResidualOpen, Override: r.Override, Rollback: r.Rollback, Reasons: r.Reasons,
		Environment: r.Environment, Revision: r.Revision, Subject: tx.SubjectOf(r.Revision), Transition: r.Transition, Release: r.Release, Run: r.Run, Effect: r.Effect,
		Deployment: r.Deployment, Failed: r.Failed, CanClose: service.Permit(mayCloseNow(tx, row)), URL: tx.URL("residuals", r.ID),
		Note: api.Note{Act: api.Act{By: service.Who(r.Owner), At: r.At}, Comment: r.Comment},
	}
	if row.Resolution != nil {
		view.Status, view.Closed = api.ResidualClosed, service.Note(row.Resolution, row.Resolution.Comment)
	}
	return view
}
