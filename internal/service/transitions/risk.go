package transitions

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

func releaseViews(ctx context.Context, tx *service.Tx, releases ...released) ([]api.Release, error) {
	servings, err := tx.LoadServing(ctx, lists.Map(releases, func(r released) string { return r.Environment })...)
	if err != nil {
		return nil, err
	}
	return releaseViewsIn(ctx, tx, servings, releases)
}

// briefReleaseViews leaves out what is live and at risk, which takes every standing contract to tell.
func briefReleaseViews(ctx context.Context, tx *service.Tx, releases ...released) ([]api.Release, error) {
	if err := tx.LoadOutlines(ctx, service.Map(releases, func(r released) string { return r.Revision })...); err != nil {
		return nil, err
	}
	return service.Map(releases, func(r released) api.Release { return r.view(tx) }), nil
}

func releaseViewsIn(ctx context.Context, tx *service.Tx, servings service.Servings, releases []released) ([]api.Release, error) {
	current := lists.Filter(releases, func(r released) bool { return r.status == api.ReleaseActive })
	active := lists.Map(current, func(r released) string { return r.Environment })
	live, err := tx.LoadLive(ctx, active)
	if err == nil {
		err = tx.LoadOutlines(ctx, service.Map(releases, func(r released) string { return r.Revision })...)
	}
	if err != nil {
		return nil, err
	}
	return service.Map(releases, func(r released) api.Release {
		view := r.view(tx)
		if i := slices.IndexFunc(live, func(l service.Live) bool { return l.ID == r.ID }); i >= 0 {
			view.Risks = append(view.Risks, live[i].Risks(tx)...)
		}
		serving := servings.In(r.Environment)
		view.Live = serving.Recorded() && serving.Release != nil && serving.Release.ID == r.ID
		view.AtRisk = len(view.Risks) > 0
		return view
	}), nil
}

func alertsDue(ctx context.Context, tx *service.Tx) (due []record.Record, err error) {
	live, err := tx.LoadLive(ctx, tx.Policy.Names)
	if err != nil {
		return nil, err
	}
	for _, l := range live {
		if alert := tx.Revision(l.Revision).AlertDue(l.ID, l.Risks(tx)); alert != nil {
			due = append(due, alert)
		}
	}
	return due, nil
}

// alert notes how the live releases' risks have changed. The inbox, and so the notifications, follow from that.
func alert(ctx context.Context, tx *service.Tx) (api.None, error) {
	due, err := alertsDue(ctx, tx)
	if err != nil || len(due) == 0 {
		return api.None{}, err
	}
	tx.Wake()
	return api.None{}, tx.AppendAs(ctx, access.Assent(), due...)
}
