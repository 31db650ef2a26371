package contracts

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/service"
)

// endangered returns the live releases that are at risk on a contract's account. Where the policy
// withdraws such a release it is none of them, whether or not that has been recorded yet.
func endangered(ctx context.Context, tx *service.Tx, key string) (found []api.Endangered, err error) {
	if len(tx.Contract(key).Promises) == 0 {
		return nil, nil
	}
	withdrawing := tx.Policy.Withdrawing()
	live, err := tx.LoadLive(ctx, slices.DeleteFunc(slices.Clone(tx.Policy.Names), func(name string) bool { return slices.Contains(withdrawing, name) }))
	if err != nil {
		return nil, err
	}
	for _, l := range live {
		if risks := slices.DeleteFunc(l.Risks(tx), func(r reason.Reason) bool { return r.Contract != key }); len(risks) > 0 {
			found = append(found, api.Endangered{Release: l.ID, Environment: l.Environment, Risks: risks, URL: tx.URL("releases", l.ID)})
		}
	}
	return found, nil
}
