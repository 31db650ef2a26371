package views

import (
	"fmt"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// undeployed gives an environment's deployers its active release, while that is not what runs there.
// An environment that has recorded no deployment gives them nothing.
func (s *sorter) undeployed(deployed facts.Deployed) {
	if !deployed.Recorded() || !s.tx.Serving(deployed).Undeployed() {
		return
	}
	release, revision := deployed.Active, s.tx.Revision(deployed.Active.Revision)
	item := api.InboxItem{
		Kind: api.ToDeploy, ID: release.ID, URL: s.tx.URL("releases", release.ID),
		Title:  fmt.Sprintf("Deploy to %s: %s", release.Environment, s.tx.ChangeName(release.Revision)),
		Detail: "It is released, and nobody has deployed it.",
	}
	advice := " If its job stopped waiting, run that again."
	var since record.Record = release
	switch restoration := revision.Restoration(release.ID); {
	case deployed.Failed():
		item.Detail, advice = "Its deployment failed.", " Deploy it again, or withdraw it."
	case restoration != nil:
		since, item.Detail, advice = restoration, "It was restored, and has not been deployed since.", ""
	case deployed.Succeeded != nil && deployed.Succeeded.At.After(release.At):
		since, item.Detail, advice = deployed.Succeeded, "It is the active release, but something else was deployed there since.", ""
	}
	mine := len(s.tx.Member.Rights.In(release.Environment, access.Deployer)) > 0
	if !mine {
		advice = " It waits for a deployer."
	}
	item.Detail += advice
	s.add(mine, since, item)
}
