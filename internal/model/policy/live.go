package policy

import "slices"

// Response is what an environment does with a live release that is at risk.
type Response string

// The responses. Left out, it is Notify.
const (
	Notify   Response = "notify"
	Withdraw Response = "withdraw"
)

// Withdrawing lists the environments that withdraw a release which is at risk.
func (p *Policy) Withdrawing() []string {
	return slices.DeleteFunc(slices.Clone(p.Names), func(name string) bool { return p.environments[name].AtRisk != Withdraw })
}
