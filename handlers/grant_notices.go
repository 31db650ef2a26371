package handlers

import (
	"fmt"

	"assent/internal/api"
)

func granted(in api.NewGrant, g api.Grant) pageResult {
	notice := fmt.Sprintf("The role of %s is granted, from now.", g.Role)
	if len(g.AlsoHeld) > 0 {
		notice += " They had that role already in another way, which stays too."
	}
	for _, caveat := range g.Caveats {
		notice += " " + caveat
	}
	return goTo(api.ProjectPath(in.Project, "grants"), notice)
}

func grantRevoked(in api.RevokeToken, g api.Grant) pageResult {
	notice := "The grant has ended. Approvals given under it alone no longer count; all else stands."
	if in.Compromised {
		notice = "The grant has ended, and the passes and classifications of its jobs no longer count."
	}
	switch {
	case g.Loss == api.LosesAccess:
		return goTo("/projects", "The grant has ended, and with it your access to "+in.Project+". Another admin can give you a role again.")
	case g.Loss == api.LosesAdmin:
		return goTo(api.ProjectPath(in.Project, "grants"), "The grant has ended, and you are no longer an admin here. Another admin can give you the role again.")
	case len(g.AlsoHeld) > 0:
		return goTo(api.ProjectPath(in.Project, "grants", g.ID), fmt.Sprintf("%s They still have the role of %s.", notice, g.Role))
	default:
		return goTo(api.ProjectPath(in.Project, "grants"), notice)
	}
}
